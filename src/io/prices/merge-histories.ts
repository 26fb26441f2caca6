import { InputError } from '../../input/input-error.ts';
import { barLength } from '../../market/calendar.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { formatTime, isIntraday } from '../../market/time.ts';
import { countBelow, pick, positionsWhere } from '../../numeric/arrays.ts';
import { sharedArray } from '../../numeric/shared-array.ts';
import { checkLimit } from '../tables/limits.ts';
import type { PriceReading } from './build-history.ts';
import { type ValueField, valueFields } from './price-headers.ts';
import { differInCurrency } from './stated-currency.ts';

export interface SourcedReading extends PriceReading {
  readonly source: string;
}

interface Part {
  readonly source: string;
  readonly history: PriceHistory;
}

// Vendors round differently.
const TOLERANCE = 1e-4;
const WHEN_ABSENT: Partial<Record<ValueField, number>> = { split: 1, dividend: 0 };

function refuse(first: Part, second: Part, problem: string): never {
  throw new InputError(
    `${first.history.symbol} is in both ${first.source} and ${second.source}, and ${problem}. Remove one, or give it another symbol.`,
  );
}

function checkAlike(first: Part, other: Part): void {
  const [a, b] = [first.history, other.history];
  const lengths = [a, b].filter(({ time }) => time.length > 5).map(({ time }) => barLength(time).lasts);
  if (isIntraday(a.time) !== isIntraday(b.time) || Math.max(...lengths) > 2 * Math.min(...lengths)) {
    refuse(first, other, 'their bars differ in length');
  }
  if (a.isUtc !== b.isUtc) refuse(first, other, 'only one is in UTC');
  if (differInCurrency([a, b])) refuse(first, other, 'their currencies differ');
}

function unitedTimes(parts: readonly Part[]): Float64Array {
  const all = new Float64Array(parts.reduce((sum, { history }) => sum + history.time.length, 0));
  parts.reduce((offset, { history: { time } }) => {
    all.set(time, offset);
    return offset + time.length;
  }, 0);
  all.sort();
  return pick(
    all,
    positionsWhere(all.length, (i) => all[i] !== all[i + 1]),
  );
}

function mergeParts(parts: readonly Part[]): PriceHistory {
  for (const part of parts.slice(1)) checkAlike(parts[0], part);
  const time = unitedTimes(parts);
  const places = parts.map(({ history }) => Int32Array.from(history.time, (at) => countBelow(time, at)));
  const mergeField = (field: ValueField) => {
    const merged = sharedArray(Float64Array, time.length).fill(Number.NaN);
    // Adjusted closes from two downloads differ once a dividend has fallen between them.
    const mustAgree = field === 'close' || field === 'adjClose';
    parts.forEach((part, p) => {
      part.history[field]?.forEach((value, i) => {
        const at = places[p][i];
        if (mustAgree && Math.abs(merged[at] - value) > TOLERANCE * Math.abs(value)) {
          const earlier = parts.find((_, q) => places[q].includes(at)) ?? part;
          refuse(earlier, part, `they disagree on its ${field} of ${formatTime(time[at])}`);
        }
        if (!Number.isNaN(value)) merged[at] = value;
      });
    });
    const absent = WHEN_ABSENT[field];
    for (let i = 0; absent !== undefined && i < merged.length; i++) if (Number.isNaN(merged[i])) merged[i] = absent;
    return [field, merged];
  };
  const fields = valueFields.filter((field) => parts.some(({ history }) => history[field]));
  return Object.assign(
    {},
    ...parts.map(({ history }) => history),
    { time },
    Object.fromEntries(fields.map(mergeField)),
  );
}

/** One history for each symbol. Parts from several files are joined where they agree, and refused where they do not. */
export function mergeReadings(readings: readonly SourcedReading[]): PriceReading {
  const bySymbol = new Map<string, Part[]>();
  for (const { source, histories } of readings) {
    for (const history of histories) {
      if (!bySymbol.has(history.symbol)) checkLimit('symbols', bySymbol.set(history.symbol, []).size, source);
      bySymbol.get(history.symbol)?.push({ source, history });
    }
  }
  const joined = [...bySymbol].filter(([, parts]) => parts.length > 1);
  const notes = joined.map(([symbol, parts]): DataWarning => {
    const more = parts.length > 2 ? ` and ${parts.length - 2} more` : '';
    return { symbol, date: null, message: `Joined from ${parts[0].source}, ${parts[1].source}${more}.` };
  });
  return {
    histories: [...bySymbol.values()].map((parts) => (parts.length > 1 ? mergeParts(parts) : parts[0].history)),
    warnings: [...readings.flatMap(({ warnings }) => warnings), ...notes],
  };
}
