import { once } from './lazy.ts';

/** What stands for a figure that does not exist. */
const ABSENT = '–';

type Figure = number | null | undefined;

function formatter(options: Intl.NumberFormatOptions): (value: Figure) => string {
  const format = once(() => new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options }));
  return (value) => (Number.isFinite(value) ? format().format(value as number) : ABSENT);
}

const digits = (count: number) => ({ minimumFractionDigits: count, maximumFractionDigits: count });

export const percent = formatter({ style: 'percent', ...digits(1) });
export const wholePercent = formatter({ style: 'percent', ...digits(0) });
export const signedPercent = formatter({ style: 'percent', signDisplay: 'exceptZero', ...digits(2) });
export const whole = formatter(digits(0));
export const twoPlaces = formatter(digits(2));
export const threePlaces = formatter(digits(3));
/** For errors and the like, whose size is not known in advance. */
export const significant = formatter({ maximumSignificantDigits: 5 });

const smallPrice = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 8 });
/** With its cents, and more places only where they matter. */
export function price(value: Figure): string {
  return value && Math.abs(value) < 10 ? smallPrice(Number(value.toPrecision(5))) : twoPlaces(value);
}
