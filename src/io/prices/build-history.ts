import { InputError } from '../../input/input-error.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { NO_EVENT, type ValueColumn, valueColumns } from '../../market/rows.ts';
import { formatTime } from '../../market/time.ts';
import { pick, positionsWhere } from '../../numeric/arrays.ts';
import { counted } from '../../ui/run-words.ts';
import { barTimes } from './bar-times.ts';

export interface PriceReading {
  readonly histories: PriceHistory[];
  readonly warnings: DataWarning[];
}

/** One symbol's rows among a sheet's columns, in the order of the file. */
export interface RawSeries extends Pick<PriceHistory, 'symbol' | 'timeZone' | 'currency'> {
  readonly place: string;
  readonly rows: Int32Array;
  readonly time: Float64Array;
  readonly isUtc: boolean;
  /** It shares its rows with other symbols. */
  readonly isWide: boolean;
  readonly values: Partial<Record<ValueColumn, Float64Array>> & { readonly close: Float64Array };
}

const FEWEST_TO_REFUSE = 5;
const MOVED_ON =
  'The weekdays show that each bar is stamped on the evening before its date, so the dates were moved on a day. Set --time-zone to be sure.';

interface Note {
  readonly at: number;
  readonly message: string;
}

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
function describeGaps({ rows, time, values, isWide }: RawSeries, times: Float64Array): Note[] {
  if (times.length === rows.length) return [];
  const isListed = (at: number) => (isWide ? at > times[0] && at < times[times.length - 1] : !Number.isNaN(at));
  const gaps = rows.filter((row) => Number.isNaN(values.close[row]) && isListed(time[row]));
  if (gaps.length === 0) return [];
  const at = gaps.reduce((earliest, row) => Math.min(earliest, time[row]), Infinity);
  return [{ at, message: `Dropped ${counted(gaps.length, 'row')} with an empty or null close; this is the first.` }];
}

function describeRepeats({ place, symbol, values }: RawSeries, rows: Int32Array, times: Float64Array): Note {
  const repeats = positionsWhere(times.length - 1, (i) => times[i] === times[i + 1]);
  const clashes = repeats.filter((i) => values.close[rows[i]] !== values.close[rows[i + 1]]);
  if (clashes.length >= FEWEST_TO_REFUSE && clashes.length > rows.length / 4) {
    throw new InputError(
      `${place}: ${symbol} has several different closes on each of many dates, first ${formatTime(times[clashes[0]])}. ` +
        'Name the column that tells them apart, with --column symbol=HEADER or --column time=HEADER.',
    );
  }
  const detail =
    clashes.length > 0 ? `; in ${clashes.length} the close differs, and the busier or later row was kept` : '';
  return {
    at: times[clashes[0] ?? repeats[0]],
    message: `Dropped ${counted(repeats.length, 'duplicate row')}${detail}.`,
  };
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
  const columns: Partial<Record<ValueColumn, Float64Array>> = {};
  for (const field of valueColumns) {
    const values = raw.values[field] && take(raw.values[field]);
    if (!values || values.every(Number.isNaN)) continue;
    const none = NO_EVENT[field];
    columns[field] = none === undefined ? values : values.map((value) => value || none);
  }
  return columns as RawSeries['values'];
}

/** Keeps the rows that have a time and a close: oldest first, one for each time. */
export function buildHistory(raw: RawSeries): PriceReading {
  const { symbol, timeZone, currency } = raw;
  const usable = rowsWithBars(raw);
  if (usable.length === 0) {
    const message = `Left out: no row of ${raw.place} has its date and close.`;
    return { histories: [], warnings: [{ symbol, date: null, message }] };
  }
  const written = inOrder(usable, takerOf(raw, usable)(raw.time));
  const bars = barTimes(written.times, raw.isUtc, timeZone);
  // In order once more, as a zone's clock goes back an hour each year.
  const { rows, times, notes: repeats } = withoutRepeats(raw, inOrder(written.rows, bars.time));
  const moved = bars.isInferred ? [{ at: times[0], message: MOVED_ON }] : [];
  const history: PriceHistory = {
    symbol,
    time: times,
    ...pickValues(raw, rows),
    ...(bars.isUtc && { isUtc: true }),
    ...(timeZone && { timeZone }),
    ...(currency && { currency }),
  };
  const notes = [...describeGaps(raw, written.times), ...repeats, ...moved];
  return {
    histories: [history],
    warnings: notes.map(({ at, message }) => ({ symbol, date: formatTime(at), message })),
  };
}

export const joinReadings = (readings: readonly PriceReading[]): PriceReading => ({
  histories: readings.flatMap(({ histories }) => histories),
  warnings: readings.flatMap(({ warnings }) => warnings),
});
