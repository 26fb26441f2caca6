import type { Cell } from './sheet.ts';
import { calendarDay, DATE_ORDERS, isInCalendar, parseTime, timeText } from './times.ts';

const SERIAL_OF_1970 = 25_569;

/** A number in a column of times, whose meaning only the whole column can tell. Otherwise NaN. */
export const parseStamp = (text: string): number =>
  /^-?\d+([.,]\d+)?(e\+?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : NaN;

const inRange = (time: number) => (isInCalendar(time) ? Math.floor(time / 1000) * 1000 : NaN);

function fromSerial(days: number): number {
  return days < 1000 ? NaN : inRange(Math.round((days - SERIAL_OF_1970) * 86_400) * 1000);
}

function fromCompactDate(digits: number): number {
  if (!Number.isInteger(digits)) return NaN;
  return calendarDay(Math.floor(digits / 10_000), Math.floor(digits / 100) % 100, digits % 100);
}

/** Binance went from milliseconds to microseconds in 2025, so one column may hold both. */
function fromFineEpoch(stamp: number): number {
  const size = Math.abs(stamp);
  if (size < 1e13) return inRange(stamp);
  return inRange(stamp / (size < 1e16 ? 1e3 : 1e6));
}

const fromCompactTime = (digits: number) => parseTime(String(digits));

/** What numbers mean as times, by their typical size: spreadsheet days, digits such as 202401310930, or epochs. */
const STAMP_KINDS = [
  { below: 1e5, read: fromSerial, isUtc: false },
  { below: 1e8, read: fromCompactDate, isUtc: false },
  { below: 1e10, read: (seconds: number) => inRange(seconds * 1000), isUtc: true },
  { below: 1.9e11, read: fromFineEpoch, isUtc: true },
  { below: 2.1e11, read: fromCompactTime, isUtc: false },
  { below: 1.9e13, read: fromFineEpoch, isUtc: true },
  { below: 2.1e13, read: fromCompactTime, isUtc: false },
  { below: 1.9e16, read: fromFineEpoch, isUtc: true },
  { below: 2.1e16, read: fromCompactTime, isUtc: false },
];

export function stampReader(typical: number): { read(stamp: number): number; isUtc: boolean } {
  return STAMP_KINDS.find(({ below }) => typical < below) ?? { read: fromFineEpoch, isUtc: true };
}

export function isTimeLike(cell: Cell): boolean {
  if (cell instanceof Date) return true;
  const text = timeText(cell);
  const stamp = parseStamp(text);
  if (Number.isNaN(stamp)) return DATE_ORDERS.some((order) => !Number.isNaN(parseTime(text, order)));
  return Math.abs(stamp) >= 1e4 && !Number.isNaN(stampReader(Math.abs(stamp)).read(stamp));
}

/** A time that could not also be a price or a numbered ticker. */
export const isWrittenTime = (cell: Cell): boolean => isTimeLike(cell) && Number.isNaN(parseStamp(timeText(cell)));
