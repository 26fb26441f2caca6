import { InputError } from '../../input/input-error.ts';
import { barLength, calendarOf, daysOf } from '../../market/calendar.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { NO_EVENT, type ValueColumn, valueColumns } from '../../market/rows.ts';
import { formatTime, isIntraday } from '../../market/time.ts';
import { groupBy } from '../../numeric/groups.ts';
import { checkLimit } from '../tables/limits.ts';
import type { PriceReading } from './build-history.ts';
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

/** One column of all the parts, whose rows stand at `places` among the times. */
function mergeColumn(field: ValueColumn, parts: readonly Part[], places: readonly Int32Array[], time: Float64Array) {
  const merged = new Float64Array(time.length).fill(NO_EVENT[field] ?? Number.NaN);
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
  return merged;
}

function mergeParts(parts: readonly Part[]): PriceHistory {
  for (const part of parts.slice(1)) checkAlike(parts[0], part);
  const histories = parts.map(({ history }) => history);
  const time = calendarOf(histories.map((history) => history.time));
  const places = histories.map((history) => daysOf(history.time, time));
  const fields = valueColumns.filter((field) => histories.some((history) => history[field]));
  const columns = Object.fromEntries(fields.map((field) => [field, mergeColumn(field, parts, places, time)]));
  return Object.assign({}, ...histories, { time }, columns);
}

/** One history for each symbol. Parts from several files are joined where they agree, and refused where they do not. */
export function mergeReadings(readings: readonly SourcedReading[]): PriceReading {
  const allParts = readings.flatMap(({ source, histories }) => histories.map((history) => ({ source, history })));
  const bySymbol = groupBy(allParts, ({ history }) => history.symbol);
  checkLimit('symbols', bySymbol.size, `The prices as far as ${readings.at(-1)?.source}`);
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
