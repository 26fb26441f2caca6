import { InputError } from '../../core/input-error.ts';
import { DAY, formatTime } from '../../core/time.ts';
import { parseNumber } from './numbers.ts';
import { type Cell, cellsOf, type DecimalMark, placeOf, quote, type Sheet } from './sheet.ts';
import { DATE_ORDERS, type DateOrder, isShortMonth, parseTime, timeText } from './times.ts';

const ENOUGH_DATES = 5000;
const MONTHS_IN_YEAR = 12;
const LONGEST_MONTH = 31 * DAY;

/** The only mark under which the cell is a number, or `either` when each gives a different one. */
function markShownBy(cell: Cell): DecimalMark | 'either' | undefined {
  if (typeof cell !== 'string' || !/[.,]/.test(cell)) return undefined;
  const withPoint = parseNumber(cell, 'point');
  const withComma = parseNumber(cell, 'comma');
  if (Number.isNaN(withPoint)) return Number.isNaN(withComma) ? undefined : 'comma';
  if (Number.isNaN(withComma)) return 'point';
  return withPoint === withComma ? undefined : 'either';
}

/** From the number columns if any cell of theirs tells, and else from the file's other columns. */
export function findDecimalMark(sheet: Sheet, start: number, columns: readonly number[]): DecimalMark {
  let shown: DecimalMark | undefined;
  let shownElsewhere: DecimalMark | undefined;
  let doubt: { cell: string; index: number } | undefined;
  let hasUngroupedThousands = false;
  sheet.scan(start, (row, index) => {
    for (const column of columns) {
      const mark = markShownBy(row.at(column));
      if (mark === 'either') doubt ??= { cell: String(row.at(column)), index };
      else shown ??= mark;
      hasUngroupedThousands ||= /^\d{4,}$/.test(String(row.at(column)));
    }
    if (doubt)
      shownElsewhere ??= cellsOf(row)
        .map(markShownBy)
        .find((mark) => mark === 'point' || mark === 'comma');
    return shown;
  });
  if (shown || shownElsewhere || !doubt) return shown ?? shownElsewhere ?? 'point';
  if (doubt.cell.includes('.') && (sheet.favoursPoint || hasUngroupedThousands)) return 'point';
  throw new InputError(
    `${placeOf(sheet, doubt.index)}: the mark in ${quote(doubt.cell)} could stand for decimals or for thousands, ` +
      'and no other number tells which. Set `data.decimal: point` or `data.decimal: comma`.',
  );
}

function distanceWalked(times: readonly number[]): number {
  return times.reduce((sum, time, i) => sum + Math.abs(time - (times[i - 1] ?? time)), 0);
}

const isMonthByMonth = (times: readonly number[]) => distanceWalked(times) <= LONGEST_MONTH * (times.length - 1);

/** Narrows the orders under which every date exists, by what no calendar of real records would do. */
function plausibleOrders(orders: readonly DateOrder[], texts: readonly string[]): readonly DateOrder[] {
  const timesIn = (order: DateOrder) => texts.map((text) => parseTime(text, order));
  let left = orders;
  const prefer = (passes: (order: DateOrder) => boolean) => {
    if (left.some(passes)) left = left.filter(passes);
  };
  // A day mistaken for a two-digit year leaps a year on every row.
  if (left.includes('ymd')) {
    const yearFirst = distanceWalked(timesIn('ymd'));
    const others = left.filter((order) => order !== 'ymd');
    const yearLast = Math.max(...others.map((order) => distanceWalked(timesIn(order))));
    if (yearFirst > 3 * yearLast) prefer((order) => order !== 'ymd');
    if (yearLast > 3 * yearFirst) prefer((order) => order === 'ymd');
  }
  // One date in each month, where the other order would crowd them into the first days of a year.
  const isMonthly = (order: DateOrder) => {
    const times = timesIn(order);
    const distinct = (length: number) => new Set(times.map((time) => formatTime(time).slice(0, length))).size;
    const crossesNewYear = distinct('yyyy'.length) > 1 && isMonthByMonth(times);
    return distinct('yyyy-mm'.length) === texts.length && (texts.length > MONTHS_IN_YEAR || crossesNewYear);
  };
  prefer(isMonthly);
  // Nobody who writes dates with points puts the month first.
  if (/^\d+\. ?\d+\./.test(texts[0])) prefer((order) => order !== 'mdy');
  // Nor does 16-Jan-24 open with its year, unless the run of dates has shown that it does.
  if (/\p{L}/u.test(texts[0])) prefer((order) => order !== 'ymd');
  return left;
}

/** For a file with dates such as 01/02/03, from all of its columns of times. */
export function findDateOrder(sheet: Sheet, start: number, columns: readonly number[]): DateOrder {
  let orders = DATE_ORDERS;
  let firstIndex: number | undefined;
  const dates = new Set<string>();
  sheet.scan(start, (row, index) => {
    for (const column of columns) {
      const text = timeText(row.at(column)).replace(/[\sT,]+\d\d?:.*/, '');
      if (dates.has(text) || !Number.isNaN(parseTime(text))) continue;
      const possible = orders.filter((order) => !Number.isNaN(parseTime(text, order)));
      if (possible.length === 0) continue;
      orders = possible;
      firstIndex ??= index;
      dates.add(text);
    }
    return orders.length === 1 || dates.size > ENOUGH_DATES;
  });
  const texts = [...dates];
  if (texts.some(isShortMonth) && !isMonthByMonth(texts.map((text) => parseTime(text, orders[0])))) {
    throw new InputError(
      `${placeOf(sheet, firstIndex)}: dates such as ${quote(texts.find(isShortMonth))} have no year. Write them like 2024-01-31.`,
    );
  }
  if (orders.length > 1) orders = plausibleOrders(orders, texts);
  const differs = (text: string) => orders.some((order) => parseTime(text, order) !== parseTime(text, orders[0]));
  if (!texts.some(differs)) return orders[0];
  throw new InputError(
    `${placeOf(sheet, firstIndex)}: the order of day and month is ambiguous in dates such as ${quote(texts.find(differs))}, ` +
      `and no other date settles it. Set ${orders.map((order) => `\`data.dateOrder: ${order}\``).join(' or ')}.`,
  );
}
