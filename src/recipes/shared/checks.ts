import { someOf } from '../../core/words.ts';
import { barLength } from '../../market/calendar.ts';
import type { Market } from '../../market/market.ts';

// Each gives a sentence on what is wrong, or nothing, so that a recipe's `check` can chain them with `??`.

export function unlessDaily({ calendar }: Market): string | undefined {
  const { name } = barLength(calendar);
  return name === 'daily' ? undefined : `These bars are ${name}.`;
}

export function unlessBars({ stocks }: Market, minBars: number): string | undefined {
  const longest = Math.max(...stocks.map(({ time }) => time.length));
  return longest >= minBars ? undefined : `The longest history here has ${longest} bars, and it takes ${minBars}.`;
}

export function unlessRanges({ stocks }: Market): string | undefined {
  return stocks.some(({ has }) => has.range) ? undefined : 'These prices have no highs and lows.';
}

export function unlessPresent({ stocks }: Market, symbols: readonly string[]): string | undefined {
  const present = stocks.map(({ symbol }) => symbol);
  const missing = symbols.filter((symbol) => !present.includes(symbol));
  return missing.length === 0 ? undefined : `There are no prices for ${someOf(missing)}, only for ${someOf(present)}.`;
}

/** A test that starts on `day` needs bars to learn from, and an outcome to score. */
export function unlessTestable({ calendar }: Market, day: number, minBefore: number): string | undefined {
  const hasRoom = day >= minBefore && day < calendar.length - 2;
  return hasRoom ? undefined : `testFrom must leave ${minBefore} bars before it, and some after.`;
}
