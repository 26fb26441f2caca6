import { InputError } from '../../input/input-error.ts';
import { type OwnColumn, symbolKey } from '../../market/extras.ts';
import { pick } from '../../numeric/arrays.ts';
import { groupBy } from '../../numeric/groups.ts';
import { names } from '../tables/headers.ts';
import type { StyleOptions } from '../tables/read-columns.ts';
import { readTable, symbolColumn } from '../tables/read-table.ts';

/** Never the end of the period that a figure describes, which comes weeks before anyone knows it. */
const publicationHeaders = names(`
  publication date, publish date, published at, filed, filing date, filling date, date filed, accepted date,
  release date, released, announced, announcement date, ann date, reported date, datekey, rdq, available, known,
  date, datetime, timestamp, datum, fecha, data, 公告日期, 日期`);

/** Every numeric column of a table, for each symbol in it or, where it has none, for all stocks. */
export async function readOwnColumns(path: string, style: StyleOptions): Promise<OwnColumn[]> {
  const { columns, others, place } = await readTable(
    path,
    { published: { type: 'time', aliases: publicationHeaders }, symbol: { ...symbolColumn, optional: true } },
    { ...style, otherNumbers: true },
  );
  if (Object.keys(others).length === 0) {
    throw new InputError(`${path}: no column holds numbers. Put your figures beside the dates, with a header each.`);
  }
  const symbols = columns.symbol?.map(symbolKey);
  const empty = { date: columns.published.findIndex(Number.isNaN), symbol: symbols?.indexOf('') ?? -1 };
  for (const [name, row] of Object.entries(empty)) {
    if (row >= 0) throw new InputError(`${place(row)}: the ${name} is missing. Fill it in, or remove the row.`);
  }
  return [...groupBy(columns.published.keys(), (row) => symbols?.[row])].flatMap(([symbol, rows]) => {
    rows.sort((a, b) => columns.published[a] - columns.published[b]);
    const time = pick(columns.published, rows);
    const repeat = symbol === undefined ? time.findIndex((at, i) => at === time[i - 1]) : -1;
    if (repeat >= 0) {
      throw new InputError(`${place(rows[repeat])}: this date has two rows. Add a column called symbol, or keep one.`);
    }
    return Object.entries(others).map(([name, values]) => ({ name, symbol, time, values: pick(values, rows) }));
  });
}
