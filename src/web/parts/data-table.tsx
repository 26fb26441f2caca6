import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { whole } from '../../core/format.ts';
import { exists } from '../../report/cells.ts';
import type { MaybeNumber } from '../../report/document.ts';
import { Button, Empty } from './layout.tsx';
import { Term } from './term.tsx';

/** A table of up to this many rows shows whole. */
const MAX_UNPAGED = 30;
const PAGE_ROWS = 15;
/** A title with more letters may wrap. */
const LONG_TITLE = 16;

export interface TableColumn<Row> {
  readonly title: string;
  readonly help?: string;
  readonly look?: 'number' | 'words' | 'prose';
  /** What it sorts and searches by, and shows unless there is a `draw`. */
  readonly value: (row: Row) => string | MaybeNumber;
  readonly draw?: (row: Row) => ComponentChildren;
}

interface Props<Row> {
  readonly columns: readonly TableColumn<Row>[];
  readonly rows: readonly Row[];
  /** Shown beside the search box, which is then always there. */
  readonly tools?: ComponentChildren;
}

interface Order {
  readonly column: number;
  readonly sign: number;
}

const collator = new Intl.Collator('en', { numeric: true });

/** What is missing comes last either way. */
function compare(a: string | MaybeNumber, b: string | MaybeNumber, sign: number): number {
  if (typeof a === 'string' && typeof b === 'string') return sign * collator.compare(a, b);
  return exists(a) && exists(b) ? sign * (a - b) : Number(exists(b)) - Number(exists(a));
}

function arrange<Row>({ columns, rows }: Props<Row>, search: string, order?: Order): readonly Row[] {
  const wanted = search.trim().toLowerCase();
  const holds = (text: string | MaybeNumber) => typeof text === 'string' && text.toLowerCase().includes(wanted);
  const found = wanted ? rows.filter((row) => columns.some(({ value }) => holds(value(row)))) : rows;
  if (order) {
    const { value } = columns[order.column];
    return found.toSorted((a, b) => compare(value(a), value(b), order.sign));
  }
  // The stock called T should come before every row that has a t in it.
  const isExact = (row: Row) => Number(String(columns[0].value(row)).toLowerCase() === wanted);
  return wanted ? found.toSorted((a, b) => isExact(b) - isExact(a)) : found;
}

function Pager({ start, total, onMove }: { start: number; total: number; onMove: (start: number) => void }) {
  const end = Math.min(total, start + PAGE_ROWS);
  return (
    <div class="pager">
      <span role="status">
        {whole(start + 1)} to {whole(end)} of {whole(total)}
      </span>
      <Button disabled={start === 0} onClick={() => onMove(start - PAGE_ROWS)}>
        Previous
      </Button>
      <Button disabled={end === total} onClick={() => onMove(end)}>
        Next
      </Button>
    </div>
  );
}

export function DataTable<Row>(props: Props<Row>) {
  const { columns, rows, tools } = props;
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState<Order>();
  const [place, setPlace] = useState({ start: 0, within: '' });
  const arranged = useMemo(() => arrange(props, search, order), [rows, search, order]);
  const arrangement = JSON.stringify([rows.length, search, order]);
  const start = place.within === arrangement ? place.start : 0;
  const isPaged = arranged.length > MAX_UNPAGED;
  const sortBy = (column: number) => {
    const usual = columns[column].look === 'number' ? -1 : 1;
    setOrder({ column, sign: order?.column === column ? -order.sign : usual });
  };
  const direction = order?.sign === 1 ? 'ascending' : 'descending';
  return (
    <>
      {(tools || rows.length > MAX_UNPAGED) && (
        <div class="row toolbar">
          {tools}
          <input
            type="search"
            placeholder="Search"
            aria-label="Search the table"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        </div>
      )}
      <div class="scroller">
        <table>
          <thead>
            <tr>
              {columns.map(({ title, help, look }, i) => (
                <th
                  key={i}
                  scope="col"
                  class={`${look ?? ''} ${title.length > LONG_TITLE ? 'long' : ''}`}
                  aria-sort={order?.column === i ? direction : undefined}
                >
                  {title && <Term name={title} help={help} onClick={() => sortBy(i)} />}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(isPaged ? arranged.slice(start, start + PAGE_ROWS) : arranged).map((row, i) => (
              <tr key={i}>
                {columns.map(({ look, value, draw = value }, k) => (
                  <td key={k} class={look}>
                    {draw(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {arranged.length === 0 && <Empty>{search ? 'No row matches that search.' : 'There are none.'}</Empty>}
      {isPaged && (
        <Pager start={start} total={arranged.length} onMove={(to) => setPlace({ start: to, within: arrangement })} />
      )}
    </>
  );
}
