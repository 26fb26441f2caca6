import { InputError } from '../../core/input-error.ts';
import { quantiles } from '../../core/numeric/statistics.ts';
import { DAY } from '../../core/time.ts';
import { ColumnReader } from './column-readers.ts';
import { TextRow } from './formats/text-row.ts';
import { mayRepeat } from './repeated-hour.ts';
import { type Cell, cellText, placeOf, quote, type RowView } from './sheet.ts';
import { parseStamp, stampReader } from './stamps.ts';
import {
  DATE_ORDERS,
  type DateOrder,
  isInCalendar,
  isMarkedUtc,
  offsetIn,
  parseClock,
  parseTime,
  readIsoTime,
  timeText,
} from './times.ts';

// A spreadsheet's fraction of a day lands a hair off the second.
const wholeSeconds = (date: Date) => Math.round(date.getTime() / 1000) * 1000;

export class TimeReader extends ColumnReader {
  values = new Float64Array(this.sheet.maxRows);
  /** Every time is an epoch, or is marked as UTC. */
  isUtc = true;
  /** The written offsets from UTC, noted only in the hours that a change of the clocks may repeat. */
  offsets?: Float64Array;
  /** Asked only when a date needs it, as the answer may take a search of the file. */
  findOrder: () => DateOrder = () => 'ymd';
  private order?: DateOrder;
  private stamps?: Float64Array;
  private readonly typedDays = new Set<number>();
  private last = { text: '', time: NaN };

  read(row: RowView, at: number, index: number): void {
    const { column } = this;
    const isText = row instanceof TextRow && column < row.length;
    this.values[at] = isText ? readIsoTime(row.text, row.starts[column], row.ends[column]) : NaN;
    if (Number.isNaN(this.values[at])) this.readCell(this.digitsIn(row) || row.at(column), at, index);
    else this.isUtc &&= isMarkedUtc(cellText(row.at(column)));
    const mayHaveClock = !isText || row.ends[column] - row.starts[column] > 'yyyy-mm-dd'.length;
    if (mayHaveClock && mayRepeat(this.values[at])) this.noteOffset(offsetIn(cellText(row.at(column))), at);
  }

  private noteOffset(offset: number, at: number): void {
    if (Number.isNaN(offset)) return;
    this.offsets ??= new Float64Array(this.values.length).fill(NaN);
    this.offsets[at] = offset;
  }

  override finish(indexes: Int32Array): void {
    this.values = this.values.subarray(0, indexes.length);
    this.checkHalfConverted();
    if (!this.stamps) return;
    // Neither a stray cell nor the years around 1970 can move the upper quartile.
    const [typical] = quantiles(this.stamps.map(Math.abs), [0.75]);
    const { read, isUtc } = stampReader(typical);
    this.stamps.forEach((stamp, at) => {
      if (Number.isNaN(stamp)) return;
      this.values[at] = read(stamp);
      if (Number.isNaN(this.values[at])) this.reject(stamp, indexes[at]);
      else this.isUtc &&= isUtc;
    });
  }

  /** A spreadsheet set to the other order swaps the dates that it can, and leaves the rest as text. */
  private checkHalfConverted(): void {
    if (!this.order || this.typedDays.size === 0 || Math.max(...this.typedDays) > 12) return;
    throw new InputError(
      `${placeOf(this.sheet)}: only dates up to the 12th were converted by the spreadsheet, which has likely swapped ` +
        'their days and months. Read the original CSV file instead.',
    );
  }

  private readCell(cell: Cell, at: number, index: number): void {
    if (cell instanceof Date) {
      this.values[at] = isInCalendar(cell.getTime()) ? wholeSeconds(cell) : NaN;
      this.isUtc = false;
      this.typedDays.add(cell.getUTCDate());
      return;
    }
    const text = typeof cell === 'number' ? '' : timeText(cell);
    const stamp = typeof cell === 'number' ? cell : parseStamp(text);
    if (!Number.isNaN(stamp)) {
      this.stamps ??= new Float64Array(this.values.length).fill(NaN);
      this.stamps[at] = stamp;
      return;
    }
    if (text !== this.last.text) this.last = { text, time: this.parse(text, index) };
    this.values[at] = this.last.time;
    if (Number.isNaN(this.last.time)) this.reject(cell, index);
    else this.isUtc &&= isMarkedUtc(text);
  }

  private parse(text: string, index: number): number {
    const time = parseTime(text, this.order);
    if (!Number.isNaN(time) || DATE_ORDERS.every((order) => Number.isNaN(parseTime(text, order)))) return time;
    if (this.order) {
      throw new InputError(
        `${placeOf(this.sheet, index)}: ${quote(text)} does not fit the date order ${this.order} of the file. ` +
          'Write all its dates one way, or check `data.dateOrder`.',
      );
    }
    this.order = this.findOrder();
    return this.parse(text, index);
  }
}

/** The time of day, where it has a column of its own: 09:30, 093000, 930 or a spreadsheet's fraction of a day. */
export class ClockReader extends ColumnReader {
  readonly values = new Float64Array(this.sheet.maxRows);
  private digits?: Float64Array;

  read(row: RowView, at: number, index: number): void {
    const cell = row.at(this.column);
    const text = timeText(cell);
    const stamp = parseStamp(text);
    if (cell instanceof Date) this.values[at] = ((wholeSeconds(cell) % DAY) + DAY) % DAY;
    else if (stamp >= 0 && stamp < 1) this.values[at] = Math.round(stamp * 86_400) * 1000;
    else if (stamp >= 1) {
      this.digits ??= new Float64Array(this.values.length);
      this.digits[at] = stamp;
    } else this.values[at] = text === '' ? 0 : parseClock(text);
    if (Number.isNaN(this.values[at])) this.reject(cell, index);
  }

  override finish(indexes: Int32Array): void {
    const scale = this.digits?.some((digits) => digits > 2400) ? 1 : 100;
    this.digits?.forEach((digits, at) => {
      if (digits === 0) return;
      const padded = String(digits * scale).padStart(6, '0');
      this.values[at] = parseClock(padded.replace(/^(\d\d)(\d\d)/, '$1:$2:'));
      if (Number.isNaN(this.values[at])) this.reject(digits, indexes[at]);
    });
  }
}
