import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import { pick, positionsWhere } from '../../core/numeric/arrays.ts';
import { formatTime, HOUR, isIntraday } from '../../core/time.ts';
import { counted } from '../../core/words.ts';
import { exchangeOf } from '../../market/exchanges.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { NO_EVENT, type ValueColumn } from '../../market/rows.ts';
import { separateRepeatedHour } from '../tables/repeated-hour.ts';
import { barTimes, withoutRepeatedPeriod } from './bar-times.ts';
import { type NumberColumn, numberColumns, type PriceReading, type ReadHistory } from './layouts/layout.ts';

/** One symbol's rows among a sheet's columns, in the order of the file. */
export interface RawSeries extends Pick<ReadHistory, 'symbol' | 'timeZone' | 'currency' | 'securityId'> {
  readonly place: string;
  readonly rows: Int32Array;
  readonly time: Float64Array;
  readonly isUtc: boolean;
  /** How far each written time is ahead of UTC, where the file says. */
  readonly offsets?: Float64Array;
  /** It shares its rows with other symbols. */
  readonly isWide: boolean;
  readonly values: Partial<Record<NumberColumn, Float64Array>> & { readonly close: Float64Array };
}

const MIN_TO_REFUSE = 5;
const MOVED_ON =
  'The weekdays show that each bar is stamped on the evening before its date, so the dates were moved on a day. Set `data.timeZone` to be sure.';

const REPEATED_HOUR =
  'The clocks went back. The bars of the repeated hour are kept, and stamped within the last minute of that hour.';

function rowsWithBars({ rows, time, values: { close } }: RawSeries): Int32Array {
  const bars = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (!Number.isNaN(time[rows[i]] + close[rows[i]])) bars[count++] = rows[i];
  return bars.subarray(0, count);
}

function isEveryRow(rows: Int32Array, rowCount: number): boolean {
  for (let i = 0; i < rows.length; i++) if (rows[i] !== i) return false;
  return rows.length === rowCount;
}

/** Takes those rows of a column. A clean file of one symbol needs no copy. */
function takerOf({ time, isWide }: RawSeries, rows: Int32Array): (column: Float64Array) => Float64Array {
  return !isWide && isEveryRow(rows, time.length) ? (column) => column : (column) => pick(column, rows);
}

function risesStrictly(times: Float64Array): boolean {
  for (let i = 1; i < times.length; i++) if (times[i] <= times[i - 1]) return false;
  return true;
}

/** Positions, oldest first. Those of one time keep the order of the file, which is from the bottom if it is newest first. */
function oldestFirst(times: Float64Array): Int32Array {
  const positions = [...times.keys()];
  if (times[0] > times[times.length - 1]) positions.reverse();
  return Int32Array.from(positions.sort((a, b) => times[a] - times[b]));
}

function inOrder(rows: Int32Array, times: Float64Array): { rows: Int32Array; times: Float64Array } {
  if (risesStrictly(times)) return { rows, times };
  const order = oldestFirst(times);
  return { rows: pick(rows, order), times: pick(times, order) };
}

/** In a wide table, blanks before a listing or after a delisting are no news. */
function describeGaps({ symbol, rows, time, values, isWide }: RawSeries, times: Float64Array): DataWarning[] {
  if (times.length === rows.length) return [];
  const isListed = (at: number) => (isWide ? at > times[0] && at < times[times.length - 1] : !Number.isNaN(at));
  const gaps = rows.filter((row) => Number.isNaN(values.close[row]) && isListed(time[row]));
  if (gaps.length === 0) return [];
  const at = gaps.reduce((earliest, row) => Math.min(earliest, time[row]), Infinity);
  const message = `Dropped ${counted(gaps.length, 'row')} with an empty or null close; this is the first.`;
  return [dataWarning('no-close', 'low', message, symbol, at)];
}

function describeRepeats({ place, symbol, values }: RawSeries, rows: Int32Array, times: Float64Array): DataWarning {
  const repeats = positionsWhere(times.length - 1, (i) => times[i] === times[i + 1]);
  const clashes = repeats.filter((i) => values.close[rows[i]] !== values.close[rows[i + 1]]);
  if (clashes.length >= MIN_TO_REFUSE && clashes.length > rows.length / 4) {
    throw new InputError(
      `${place}: ${symbol} has several different closes on each of many dates, first ${formatTime(times[clashes[0]])}. ` +
        'Name the column that tells them apart, with `data.columns.symbol: HEADER` or `data.columns.time: HEADER`.',
    );
  }
  const detail =
    clashes.length > 0 ? `; in ${clashes.length} the close differs, and the busier or later row was kept` : '';
  const message = `Dropped ${counted(repeats.length, 'duplicate row')}${detail}.`;
  return dataWarning('duplicate-rows', 'low', message, symbol, times[clashes[0] ?? repeats[0]]);
}

/** Keeps the row with the most volume, or else the later: a block deal or a snapshot at noon has less than the day. */
function withoutRepeats(raw: RawSeries, { rows, times }: ReturnType<typeof inOrder>) {
  if (risesStrictly(times)) return { rows, times, notes: [] };
  const volumeAt = (i: number) => raw.values.volume?.[rows[i]] || 0;
  const kept: number[] = [];
  for (let i = 0; i < rows.length; i++) {
    if (times[i] !== times[i - 1]) kept.push(i);
    else if (volumeAt(i) >= volumeAt(kept[kept.length - 1])) kept[kept.length - 1] = i;
  }
  return { rows: pick(rows, kept), times: pick(times, kept), notes: [describeRepeats(raw, rows, times)] };
}

function pickValues(raw: RawSeries, rows: Int32Array): RawSeries['values'] {
  const take = takerOf(raw, rows);
  const columns: Partial<Record<NumberColumn, Float64Array>> = {};
  for (const field of numberColumns) {
    const values = raw.values[field] && take(raw.values[field]);
    if (!values || values.every(Number.isNaN)) continue;
    const none = NO_EVENT[field as ValueColumn];
    columns[field] = none === undefined ? values : values.map((value) => value || none);
  }
  return columns as RawSeries['values'];
}

/**
 * Offsets for times that have none. A second, different bar for a time, further down the file, is taken to be an hour
 * later; `separateRepeatedHour` heeds that only on a night when the clocks may go back.
 */
function impliedOffsets({ values: { close } }: RawSeries, { rows, times }: ReturnType<typeof inOrder>): Float64Array {
  return times.map((time, i) => (time === times[i - 1] && close[rows[i]] !== close[rows[i - 1]] ? -HOUR : 0));
}

/** The bars' local times, with those of a repeated hour told apart. */
function onOneClock(raw: RawSeries, written: ReturnType<typeof inOrder>, local: Float64Array) {
  if (risesStrictly(local) || (raw.isUtc && !raw.timeZone)) return { times: local, notes: [] };
  const stated = raw.isUtc
    ? local.map((time, i) => time - written.times[i])
    : raw.offsets && pick(raw.offsets, written.rows);
  const times = isIntraday(local) ? separateRepeatedHour(local, stated ?? impliedOffsets(raw, written)) : local;
  const first = times.findIndex((time, i) => time !== local[i]);
  if (first < 0) return { times, notes: [] };
  return { times, notes: [dataWarning('repeated-hour', 'low', REPEATED_HOUR, raw.symbol, local[first])] };
}

/** Keeps the rows that have a time and a close: oldest first, one for each time. */
export function buildHistory(raw: RawSeries): PriceReading<ReadHistory> {
  const { symbol, timeZone, currency, securityId } = raw;
  const usable = rowsWithBars(raw);
  if (usable.length === 0) {
    const message = `Left out: no row of ${raw.place} has its date and close.`;
    return { histories: [], warnings: [dataWarning('no-usable-prices', 'medium', message, symbol)] };
  }
  const written = inOrder(usable, takerOf(raw, usable)(raw.time));
  const bars = barTimes(written.times, raw.isUtc, timeZone, exchangeOf({ symbol })?.timeZone);
  const clock = onOneClock(raw, written, bars.time);
  const { rows, times, notes: repeats } = withoutRepeats(raw, inOrder(written.rows, clock.times));
  const moved = bars.isInferred ? [dataWarning('dates-moved', 'low', MOVED_ON, symbol, times[0])] : [];
  const whole: ReadHistory = {
    symbol,
    time: times,
    ...pickValues(raw, rows),
    ...(bars.isUtc && { isUtc: true }),
    ...(timeZone && { timeZone }),
    ...(currency && { currency }),
    ...(securityId && { securityId }),
  };
  const { history, warnings: joined = [] } = withoutRepeatedPeriod(whole);
  const gaps = describeGaps(raw, written.times);
  return { histories: [history], warnings: [...gaps, ...repeats, ...moved, ...clock.notes, ...joined] };
}

export const joinReadings = <History extends PriceHistory>(
  readings: readonly PriceReading<History>[],
): PriceReading<History> => ({
  histories: readings.flatMap(({ histories }) => histories),
  warnings: readings.flatMap(({ warnings }) => warnings),
});
