import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import { formatTime, isIntraday } from '../../core/time.ts';
import { barLength, calendarOf, daysOf } from '../../market/calendar.ts';
import type { DataWarning } from '../../market/market.ts';
import { NO_EVENT, type ValueColumn } from '../../market/rows.ts';
import { checkLimit } from '../tables/limits.ts';
import { withAdjustedClose } from './adjustment-factors.ts';
import { joinReadings } from './build-history.ts';
import { type NumberColumn, numberColumns, type PriceReading, type ReadHistory } from './layouts/layout.ts';
import { findSecurities, type Part } from './securities.ts';
import { differInCurrency } from './stated-currency.ts';

export interface SourcedReading extends PriceReading<ReadHistory> {
  readonly source: string;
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
function mergeColumn(field: NumberColumn, parts: readonly Part[], places: readonly Int32Array[], time: Float64Array) {
  const merged = new Float64Array(time.length).fill(NO_EVENT[field as ValueColumn] ?? NaN);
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

function mergeParts(parts: readonly Part[]): ReadHistory {
  for (const part of parts.slice(1)) checkAlike(parts[0], part);
  const histories = parts.map(({ history }) => history);
  const time = calendarOf(histories.map((history) => history.time));
  const places = histories.map((history) => daysOf(history.time, time));
  const fields = numberColumns.filter((field) => histories.some((history) => history[field]));
  const columns = Object.fromEntries(fields.map((field) => [field, mergeColumn(field, parts, places, time)]));
  return Object.assign({}, ...histories, { time }, columns);
}

/** One history for each security. Parts from several files are joined where they agree, and refused where they do not. */
export function mergeReadings(readings: readonly SourcedReading[]): PriceReading {
  const allParts = readings.flatMap(({ source, histories }) => histories.map((history) => ({ source, history })));
  const { securities, warnings } = findSecurities(allParts);
  checkLimit('symbols', securities.length, `The prices as far as ${readings.at(-1)?.source}`);
  const notes = securities.flatMap(({ symbol, parts }): DataWarning[] => {
    const [first, second, ...others] = new Set(parts.map(({ source }) => source));
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    return second ? [dataWarning('files-joined', 'medium', `Joined from ${first}, ${second}${more}.`, symbol)] : [];
  });
  const adjusted = joinReadings(
    securities.map(({ symbol, parts }) => {
      const { securityId, ...history } = parts.length > 1 ? mergeParts(parts) : parts[0].history;
      return withAdjustedClose({ ...history, symbol });
    }),
  );
  return {
    histories: adjusted.histories,
    warnings: [...readings.flatMap((reading) => reading.warnings), ...notes, ...warnings, ...adjusted.warnings],
  };
}
