import { sum } from '../../../core/numeric/statistics.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import { isNumberLike } from '../../tables/numbers.ts';
import { cellText, isBlank, placeOf } from '../../tables/sheet.ts';
import { parseStamp } from '../../tables/stamps.ts';
import { DATE_ORDERS, parseTime, timeText } from '../../tables/times.ts';
import { type DatedRows, liesBetween, sampleColumns } from './dated-rows.ts';
import { type Columns, type Layout, mappedColumns, NoPricesError, withMapped } from './layout.ts';

/** With fewer rows, chance may make a close look like the open, so the evidence must be stronger. */
const MANY_ROWS = 30;

/** A volume never follows the close as nearly as an adjusted close or an average price does. */
function followsClose(values: readonly number[], closes: readonly number[]): boolean {
  const ratios = values.map((value, i) => value / closes[i]).filter(Number.isFinite);
  return ratios.length > 1 && Math.max(...ratios) < 1.1 * Math.min(...ratios) && ratios[0] < 1.01;
}

/** An average price stays within each bar, and strays to both sides of the close. An adjusted close keeps to one. */
function isAveragePrice(values: readonly number[], [, highs, lows, closes]: readonly number[][]): boolean {
  const lean = (side: number) => values.some((value, i) => Math.sign(value - closes[i]) === side);
  return liesBetween(lows, values, highs) && lean(1) && lean(-1);
}

function isNewestFirst({ rows, date }: DatedRows): boolean {
  const texts = rows.map((row) => timeText(row[date]));
  const order = DATE_ORDERS.find((order) => texts.every((text) => !Number.isNaN(parseTime(text, order))));
  const times = texts.map((text) => parseStamp(text) || parseTime(text, order));
  return sum(times.slice(1).map((time, i) => Math.sign(time - times[i]) || 0)) < 0;
}

/**
 * Which of four columns are the open, high, low and close. Most files have that order, but exchanges of coins each have
 * their own. The high and the low enclose the rest, and the open is the one that follows on from the bar before.
 */
function barOrder(four: readonly number[][], isReversed: boolean): number[] | undefined {
  const encloses = (low: number, high: number) => four.every((middle) => liesBetween(four[low], middle, four[high]));
  const pairs = [1, 2, 0, 3].flatMap((high) => [2, 0, 1, 3].map((low) => [high, low]));
  const [high, low] = pairs.find(([high, low]) => high !== low && encloses(low, high)) ?? [];
  if (high === undefined) return undefined;
  const [first, second] = [0, 1, 2, 3].filter((column) => column !== high && column !== low);
  const gaps = (open: number, close: number) =>
    sum(four[open].map((price, i) => Math.abs(price - four[close][isReversed ? i + 1 : i - 1]) || 0));
  const isUsual = high === 1 && low === 2;
  const isNearer = (open: number, close: number) =>
    four[0].length > 2 && gaps(open, close) * (four[0].length < MANY_ROWS ? 10 : 2) < gaps(close, open);
  if (isNearer(second, first)) return [second, high, low, first];
  return isUsual || isNearer(first, second) ? [first, high, low, second] : undefined;
}

/** Four prices, then perhaps an adjusted close or an average price, then the volume. A turnover may stand before them. */
function inferPriceColumns(data: DatedRows, numeric: readonly number[], options: ReadOptions): Columns | undefined {
  if (numeric.length === 1) return { close: numeric[0] };
  for (const skipped of numeric.length > 5 ? [0, 1] : [0]) {
    const columns = numeric.slice(skipped);
    const samples = sampleColumns(data, columns.slice(0, 5), options);
    const order = columns.length >= 4 && barOrder(samples.slice(0, 4), isNewestFirst(data));
    if (!order) continue;
    const [open, high, low, close] = order.map((position) => columns[position]);
    const [fifth, sixth] = columns.slice(4);
    const prices = order.map((position) => samples[position]);
    if (samples[4] && isAveragePrice(samples[4], prices)) return { open, high, low, close, volume: sixth };
    const rest =
      samples[4] && followsClose(samples[4], prices[3]) ? { adjClose: fifth, volume: sixth } : { volume: fifth };
    return { open, high, low, close, ...rest };
  }
  return undefined;
}

function inferColumns(data: DatedRows, options: ReadOptions): Columns | undefined {
  const { date, rows } = data;
  const [first] = rows;
  const next = first[date + 1];
  const isCompactClock =
    /^\d{8}$/.test(cellText(first[date])) && rows.every((row) => /^[0-2]\d[0-5]\d00$/.test(cellText(row[date + 1])));
  const time = next instanceof Date || /^\d\d?:\d\d/.test(cellText(next)) || isCompactClock ? date + 1 : undefined;
  const symbol = date > 0 && !isNumberLike(first[0]) && !isBlank(first[0]) ? 0 : undefined;
  const numeric = data.numeric.filter((column) => column > (time ?? date));
  const prices = options.columns?.close ? {} : inferPriceColumns(data, numeric, options);
  return prices && { date, time, symbol, ...prices };
}

export function findHeaderlessLayout(data: DatedRows, options: ReadOptions): Layout | undefined {
  const { sheet, start, rows } = data;
  const length = Math.max(...rows.map((row) => row.length));
  const header = Array.from({ length }, (_, column) => `column ${column + 1}`);
  const mapped = mappedColumns(header, options);
  if (!mapped) return undefined;
  const usual = inferColumns(data, options);
  if (usual) return { sheet, header, start, series: [{ columns: withMapped(usual, mapped) }] };
  throw new NoPricesError(
    `${placeOf(sheet, start)}: there is no header, and the columns are not date, open, high, low, close. ` +
      'Add a header row, or give positions from 1, such as `data.columns.close: 5`.',
  );
}
