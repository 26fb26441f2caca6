import { InputError } from '../../core/input-error.ts';
import { groupBy, pick } from '../../core/numeric/arrays.ts';
import { type OwnColumn, symbolKey } from '../../market/extras.ts';
import type { StyleOptions } from '../../market/read-options.ts';
import { names } from '../tables/headers.ts';
import { optionalTime, readTable, symbolColumn } from '../tables/read-table.ts';

/** `filing` gives `filing date`, `filing dt`, `filing at` and the like, and `date filing`. */
const datesOf = (events: string) =>
  names(events).flatMap((event) => [
    ...names('date, datetime, dt, timestamp, at, on').map((suffix) => `${event} ${suffix}`),
    `date ${event}`,
    `date of ${event}`,
  ]);

/** Kinds of date that a row may have. Its figures are known only when the latest of them has come. */
const DATES = {
  published: optionalTime([
    ...datesOf('publication, publish, published, pub, available, availability, known, public'),
    ...names('available, known, datekey, veröffentlichung, veröffentlicht, date de publication, 发布日期'),
  ]),
  filed: optionalTime([
    ...datesOf(
      'filing, filling, filed, file, accepted, acceptance, sec filing, f ann, disclosure, disclosed, submission',
    ),
    ...names('fdate, 披露日期, 開示日'),
  ]),
  announced: optionalTime([
    ...datesOf(`earnings, earnings announcement, earnings release, earnings report, earnings call, announcement, announced,
      announce, ann, release, released, reported, notice`),
    ...names('released, rdq, anndats, 公告日期'),
  ]),
  // To some vendors this is the day of the report, and to others the end of its period, so it never stands alone.
  'report date': optionalTime(datesOf('report, reporting')),
  date: optionalTime(names('datetime, timestamp, datum, fecha, data, 日期')),
};

/** The latest of each row's dates. NaN where the date of publication is empty, as the period's end cannot stand in. */
function publicationTimes(dates: Record<keyof typeof DATES, Float64Array | undefined>): Float64Array {
  const present = (...columns: (Float64Array | undefined)[]) => columns.filter((column) => column !== undefined);
  const events = present(dates.published, dates.filed, dates.announced);
  const needed = events.length > 0 ? events : present(dates['report date'] ?? dates.date);
  const all = present(...Object.values(dates));
  return all[0].map((_, row) => {
    const timesIn = (columns: Float64Array[]) => columns.map((column) => column[row]).filter(Number.isFinite);
    return timesIn(needed).length > 0 ? Math.max(...timesIn(all)) : NaN;
  });
}

/** Every numeric column of a table, for each symbol in it or, where it has none, for all stocks. */
export async function readOwnColumns(path: string, style: StyleOptions): Promise<OwnColumn[]> {
  const { columns, others, place } = await readTable(
    path,
    { ...DATES, symbol: { ...symbolColumn, optional: true } },
    { ...style, otherNumbers: true, needsOneOf: ['published', 'filed', 'announced', 'date'] },
  );
  if (Object.keys(others).length === 0) {
    throw new InputError(`${path}: no column holds numbers. Put your figures beside the dates, with a header each.`);
  }
  const { symbol: written, ...dates } = columns;
  const published = publicationTimes(dates);
  const symbols = written?.map(symbolKey);
  const empty = { date: published.findIndex(Number.isNaN), symbol: symbols?.indexOf('') ?? -1 };
  for (const [name, row] of Object.entries(empty)) {
    if (row >= 0) throw new InputError(`${place(row)}: the ${name} is missing. Fill it in, or remove the row.`);
  }
  // Of two periods that were published together, the later one holds.
  const period = dates.date ?? published;
  return [...groupBy(published.keys(), (row) => symbols?.[row])].flatMap(([symbol, rows]) => {
    rows.sort((a, b) => published[a] - published[b] || period[a] - period[b]);
    const time = pick(published, rows);
    const isRepeat = (at: number, i: number) => at === time[i - 1] && !(period[rows[i]] > period[rows[i - 1]]);
    const repeat = symbol === undefined ? time.findIndex(isRepeat) : -1;
    if (repeat >= 0) {
      throw new InputError(`${place(rows[repeat])}: this date has two rows. Add a column called symbol, or keep one.`);
    }
    return Object.entries(others).map(([name, values]) => ({ name, symbol, time, values: pick(values, rows) }));
  });
}
