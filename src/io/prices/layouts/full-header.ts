import { isBlank, type Sheet } from '../../tables/sheet.ts';
import { isTimeLike } from '../../tables/stamps.ts';
import { priceHeaders } from './price-headers.ts';

/** Mends a header that is one cell short of every row. R leaves out the first name, and some brokers the last. */
export function withFullHeader(sheet: Sheet, index: number): Sheet {
  const { head, delimiter } = sheet;
  const header = head[index];
  const rows = head.slice(index + 1).filter((row) => row.length > 1);
  const isShort = rows.every((row) => row.length === header.length + 1) && rows.some((row) => !isBlank(row.at(-1)));
  if (!delimiter || !isShort) return sheet;
  const date = priceHeaders.locate(header).date?.[0] ?? -1;
  const [first] = rows;
  if (isTimeLike(first[date + 1]) && !isTimeLike(first[date]))
    return { ...sheet, head: head.with(index, ['', ...header]) };
  // A comma or a space may have cut a number in two, or a clock from its date.
  const mayBeCut = delimiter === ',' || delimiter === ' ' || /^\d\d?:/.test(String(first[date + 1]));
  return mayBeCut ? sheet : { ...sheet, head: head.with(index, [...header, '']) };
}
