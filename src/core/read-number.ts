// Numbers as people type them into a form or a flag.

/** A fraction is a return or a rate, where 0.05 is 5%. A proportion is a part of a whole, where a bare 1 is all of it. */
export type Unit = 'fraction' | 'proportion' | 'basis-points' | 'money' | 'shares' | 'multiple';

/** What a number stands for, in the terms of JSON Schema. */
export interface Quantity {
  readonly type?: string;
  readonly unit?: Unit;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
}

export interface NumberReading {
  /** Absent if there is a problem. */
  readonly value?: number;
  readonly problem?: string;
  /** What may have been meant, each written so that it reads one way only. */
  readonly choices?: readonly string[];
}

interface Notation {
  readonly name: string;
  readonly example: string;
  /** The marks that may follow the digits, each with the power of ten that it multiplies them by. */
  readonly marks: Readonly<Record<string, number>>;
}

const AS_FRACTION = { name: 'a percentage or a fraction', example: '5% or 0.05', marks: { '%': -2, bps: -4 } };
const NOTATIONS: Readonly<Record<Unit | 'integer' | 'number', Notation>> = {
  fraction: AS_FRACTION,
  proportion: AS_FRACTION,
  'basis-points': { name: 'basis points or a percentage', example: '10 or 0.1%', marks: { '%': 2, bps: 0 } },
  money: { name: 'a sum of money', example: '5 or 10,000', marks: { k: 3, m: 6 } },
  shares: { name: 'a number of shares', example: '100', marks: { k: 3 } },
  multiple: { name: 'a multiple', example: '2.5', marks: { x: 0 } },
  integer: { name: 'a whole number', example: '20', marks: { k: 3, m: 6 } },
  number: { name: 'a number', example: '1.5', marks: { '%': -2, x: 0 } },
};

/** Fewer basis points than this were more likely meant as a percentage or a fraction. */
const MIN_PLAIN_BPS = 0.5;
const MAX_FRACTION_AS_BPS = 0.01;
const CURRENCY = /(?:us|[ac]|hk|r)?\p{Sc}|usd|eur|gbp|chf|jpy|cad|aud|inr|cny|hkd/u;
const PARTS = /^([+-]?) ?([\d.,](?:[\d.,'’_ ]*[\d.])?)(?:e([+-]?\d{1,3}))? ?([a-z% ]*)$/;
const SPELLINGS = [
  [/^(percent|pct)$/, '%'],
  [/^(bp|basis points?)$/, 'bps'],
] as const;

/** The readings of digits and separators, each with a decimal point. Only a form such as 10.000 or 10,000 has two. */
function spellingsOf(digits: string): string[] {
  return [
    /^(\d*|[1-9]\d{0,2}(?:[,'’_ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/,
    /^(\d*|[1-9]\d{0,2}(?:[.'’_ ]\d{3})+)(?:,(\d+))?$/,
  ].flatMap((grouped) => {
    const [, whole, decimals = ''] = grouped.exec(digits) ?? [];
    return whole || decimals ? `${whole.replace(/\D/g, '')}.${decimals}0` : [];
  });
}

/** Moves the decimal point, since multiplying would turn 0.55 into 55.00000000000001. */
function shifted(value: number, places: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) + places}`);
}

function isInRange(value: number, quantity: Quantity): boolean {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum: above, exclusiveMaximum: below } = quantity;
  return value >= minimum && value <= maximum && value > (above ?? -Infinity) && value < (below ?? Infinity);
}

const isFraction = ({ unit }: Quantity) => unit === 'fraction' || unit === 'proportion';

/** The text that `readNumber` reads back as this value, with no question. */
export function writeNumber(value: number, quantity: Quantity): string {
  if (isFraction(quantity)) return `${shifted(value, 2)}%`;
  if (quantity.unit === 'basis-points' && value > 0 && value < MIN_PLAIN_BPS) return `${value}bps`;
  if (quantity.unit === 'money' && Number.isInteger(value)) return value.toLocaleString('en-US');
  return /^-?[1-9]\d{0,2}\.\d{3}$/.test(String(value)) ? `${value}0` : String(value);
}

const ask = (choices: readonly string[]) => ({ problem: `Did you mean ${choices.join(' or ')}?`, choices });

/** A number without a mark, whose size suggests that its unit was mistaken. */
function doubtAbout(value: number, quantity: Quantity): NumberReading | undefined {
  const { unit } = quantity;
  if (isFraction(quantity) && Math.abs(value) >= 1 && !(unit === 'proportion' && value === 1))
    return ask([`${value}%`, ...(isInRange(value, quantity) ? [writeNumber(value, quantity)] : [])]);
  if (unit !== 'basis-points' || value <= 0 || value >= MIN_PLAIN_BPS) return undefined;
  return ask([...(value < MAX_FRACTION_AS_BPS ? [`${shifted(value, 2)}%`] : []), `${value}%`, `${value}bps`]);
}

/** Reads a number in its quantity's unit, or asks which of several was meant. Its range is left to the schema. */
export function readNumber(typed: string, quantity: Quantity = {}): NumberReading {
  const { unit, type } = quantity;
  const { name, example, marks } = NOTATIONS[unit ?? (type === 'integer' ? type : 'number')];
  const text = typed.normalize('NFKC').toLowerCase().replace(/[−–]/, '-');
  const [, sign, digits = '', exponent = '0', written = ''] =
    PARTS.exec((unit === 'money' ? text.replace(CURRENCY, '') : text).trim()) ?? [];
  const mark = SPELLINGS.find(([spelling]) => spelling.test(written))?.[1] ?? written;
  const places = Number(exponent) + (mark ? marks[mark] : 0);
  const values = [...new Set(spellingsOf(digits).map((plain) => Number(`${sign}${plain}e${places}`)))];
  if (values.length === 0 || !values.every(Number.isFinite)) return { problem: `Give ${name}, such as ${example}.` };

  // The pages write 10,000 for ten thousand and 2.125% for a small percentage, so only the reverse of each is in doubt.
  const isSmall = mark !== '' || isFraction(quantity);
  const isUsual = digits.includes(isSmall ? '.' : ',');
  const possible = isUsual ? values.slice(0, 1) : values.filter((value) => isInRange(value, quantity));
  if (possible.length > 1) return ask(possible.map((value) => writeNumber(value, quantity)));
  const [value = values[0]] = possible;
  return (mark === '' && doubtAbout(value, quantity)) || { value };
}

/** How a number was understood, where its text leaves room for surprise. */
export function inWords(value: number, quantity: Quantity): string {
  if (quantity.unit === 'basis-points') return `${value} basis points, or ${shifted(value, -2)}%`;
  return isFraction(quantity)
    ? writeNumber(value, quantity)
    : value.toLocaleString('en-US', { maximumFractionDigits: 20 });
}
