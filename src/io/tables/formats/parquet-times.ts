import type { FileMetaData, SchemaElement } from 'hyparquet';
import { DAY, HOUR, MINUTE } from '../../../core/time.ts';
import { isTimeZone } from '../../../market/zones.ts';
import { jsonOrNothing } from '../../files.ts';

interface PandasColumn {
  readonly field_name?: string;
  readonly numpy_type?: string;
  readonly metadata?: { readonly timezone?: string } | null;
}

/** What writers note beside the columns, as Parquet's own types have no place for it. */
export interface TimeNotes {
  readonly timeZone?: string;
  /** In place of a zone, how far local time is ahead of UTC. */
  readonly offset?: number;
  /** Its times are instants. */
  readonly isZoned: boolean;
  readonly pandasColumns: readonly PandasColumn[];
}

const OFFSET = /^(?:UTC)?([+-])(\d\d):(\d\d)$/;
const UNITS_IN_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };
const TIMEDELTA_UNITS: Readonly<Record<string, number>> = { s: 1e-3, ms: 1, us: 1e3, ns: 1e6 };
const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];

/** Arrow's schema is a FlatBuffer, in which each string follows its length and ends in a zero. */
function stringsIn(base64 = ''): string[] {
  const found = Buffer.from(base64, 'base64')
    .toString('latin1')
    .matchAll(/([^\0])\0\0\0([A-Z+-][\w/+:-]{2,40})(?=\0)/g);
  return [...found].filter(([, length, text]) => length.charCodeAt(0) === text.length).map(([, , text]) => text);
}

export function timeNotesOf({ key_value_metadata: notes = [], schema }: FileMetaData): TimeNotes {
  const note = (name: string) => notes.find(({ key }) => key === name)?.value;
  const listed = jsonOrNothing<{ columns?: PandasColumn[] } | null>(note('pandas') ?? '')?.columns;
  const pandasColumns = Array.isArray(listed) ? listed : [];
  // A column may be named like a zone: EST and MET are tickers.
  const columnNames = new Set(schema.map(({ name }) => name));
  const zone = [
    ...pandasColumns.map(({ metadata }) => metadata?.timezone),
    ...stringsIn(note('ARROW:schema')).filter((text) => !columnNames.has(text)),
  ].find((name) => name && (OFFSET.test(name) || isTimeZone(name)));
  const [, sign, hours, minutes] = OFFSET.exec(zone ?? '') ?? [];
  const isUtc = /^(Etc\/)?(UTC|GMT)$|00:00$/.test(zone ?? '');
  return {
    timeZone: sign || isUtc ? undefined : zone,
    offset: sign && !isUtc ? Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE) : undefined,
    isZoned: zone !== undefined || notes.some(({ key }) => key.startsWith('org.apache.spark')),
    pandasColumns,
  };
}

const lastDayOfMonth = (month: number) => Date.UTC(1970, month + 1, 0);

/** pandas counts periods from 1970. One longer than a day is dated at its end, when its close is known. */
function periodReader(frequency: string): ((ordinal: number) => number) | undefined {
  const [unit, anchor] = frequency.replace(/^\d+/, '').split('-');
  const lastMonth = MONTHS.indexOf(anchor);
  const units: Record<string, number> = { D: DAY, h: HOUR, H: HOUR, min: MINUTE, T: MINUTE, s: 1000, S: 1000 };
  if (Object.hasOwn(units, unit)) return (ordinal) => ordinal * units[unit];
  // 1 January 1970 was a Thursday, in week 1.
  if (unit === 'B') return (ordinal) => (ordinal + 2 * Math.floor((ordinal + 3) / 5)) * DAY;
  if (unit === 'W') return (ordinal) => (7 * ordinal + WEEKDAYS.indexOf(anchor) - 4) * DAY;
  if (unit === 'M') return lastDayOfMonth;
  if (unit === 'Q') return (ordinal) => lastDayOfMonth(3 * ordinal + lastMonth - 9);
  return unit === 'Y' || unit === 'A' ? (ordinal) => lastDayOfMonth(12 * ordinal + lastMonth) : undefined;
}

/** How a column's stored numbers become times on the local clock, where they are neither dates nor instants. */
export function localTimeReader(element: SchemaElement, notes: TimeNotes): ((stored: number) => number) | undefined {
  const { name, logical_type: type, converted_type: converted } = element;
  if (type?.type === 'TIME') return (stored) => stored / UNITS_IN_MILLISECOND[type.unit];
  if (converted === 'TIME_MILLIS' || converted === 'TIME_MICROS')
    return (stored) => stored / (converted === 'TIME_MILLIS' ? 1 : 1e3);
  const { offset } = notes;
  if (offset !== undefined && holdsInstants(element, notes)) return (stored) => stored + offset;
  const pandasType = notes.pandasColumns.find((column) => column.field_name === name)?.numpy_type ?? '';
  const [, unit] = /^timedelta64\[(\w+)\]$/.exec(pandasType) ?? [];
  if (unit) return (stored) => stored / (TIMEDELTA_UNITS[unit] ?? 1);
  const [, frequency] = /^period\[(.+)\]$/.exec(pandasType) ?? [];
  return frequency ? periodReader(frequency) : undefined;
}

/** The old INT96 type does not say whether it is in UTC. It is if the writer noted a zone, and always from Spark. */
export function holdsInstants({ type, logical_type: logical }: SchemaElement, notes: TimeNotes): boolean {
  if (type === 'INT96') return notes.isZoned;
  return logical?.type === 'TIMESTAMP' && logical.isAdjustedToUTC;
}
