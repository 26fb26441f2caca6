import type { ComponentChildren } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { whole } from '../../core/format.ts';
import { usePageState } from './hooks.ts';
import { Button, Empty, Heading } from './layout.tsx';
import { saveCsv } from './save-file.ts';
import { arrange, type Order, tableCsv, type ValueColumn } from './table-rows.ts';
import { Term } from './term.tsx';

/** A table of up to this many rows shows whole. */
const MAX_UNPAGED = 30;
const PAGE_ROWS = 15;
/** A title with more letters may wrap. */
const LONG_TITLE = 16;

export interface TableColumn<Row> extends ValueColumn<Row> {
  readonly help?: string;
  readonly look?: 'number' | 'words' | 'prose';
  /** Default: its `value`. */
  readonly draw?: (row: Row) => ComponentChildren;
}

interface Props<Row> {
  readonly columns: readonly TableColumn<Row>[];
  readonly rows: readonly Row[];
  /** Shown beside the search box, which is then always there. */
  readonly tools?: ComponentChildren;
  readonly pageRows?: number;
}

interface View {
  readonly search: string;
  readonly order?: Order;
  /** The first row on show, which holds only `within` the arrangement that it was chosen in. */
  readonly start: number;
  readonly within?: string;
}

function Pager({
  start,
  size,
  total,
  onMove,
}: Record<'start' | 'size' | 'total', number> & { onMove: (start: number) => void }) {
  const end = Math.min(total, start + size);
  return (
    <>
      <span role="status">
        {whole(start + 1)} to {whole(end)} of {whole(total)}
      </span>
      <Button disabled={start === 0} onClick={() => onMove(start - size)}>
        Previous
      </Button>
      <Button disabled={end === total} onClick={() => onMove(end)}>
        Next
      </Button>
    </>
  );
}

export function DataTable<Row>({ columns, rows, tools, pageRows }: Props<Row>) {
  const heading = useContext(Heading);
  const [view, change] = usePageState<View>(`${heading}: ${columns.map(({ title }) => title)}`, {
    search: '',
    start: 0,
  });
  const isSearchable = Boolean(tools) || (rows.length > MAX_UNPAGED && !pageRows);
  const search = isSearchable ? view.search : '';
  const order = view.order && columns[view.order.column] ? view.order : undefined;
  const arranged = useMemo(() => arrange(columns, rows, search, order), [rows, search, order]);
  const arrangement = JSON.stringify([rows.length, search, order]);
  const start = view.within === arrangement ? view.start : 0;
  const isPaged = arranged.length > (pageRows ?? MAX_UNPAGED);
  const size = pageRows ?? PAGE_ROWS;
  const sortBy = (column: number) => {
    const usual = columns[column].look === 'number' ? -1 : 1;
    change({ order: { column, sign: order?.column === column ? -order.sign : usual } });
  };
  const save = () => saveCsv(heading.toLowerCase().replace(/[^\p{L}\d]+/gu, '-'), tableCsv(columns, arranged));
  const direction = order?.sign === 1 ? 'ascending' : 'descending';
  return (
    <>
      {isSearchable && (
        <div class="row toolbar">
          {tools}
          <input
            type="search"
            placeholder="Search"
            aria-label="Search the table"
            value={search}
            onInput={(event) => change({ search: event.currentTarget.value })}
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
            {(isPaged ? arranged.slice(start, start + size) : arranged).map((row, i) => (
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
      {(isSearchable ? arranged.length > 0 : rows.length > 1) && (
        <div class="pager">
          {isPaged && (
            <Pager
              start={start}
              size={size}
              total={arranged.length}
              onMove={(to) => change({ start: to, within: arrangement })}
            />
          )}
          <Button look="link" onClick={save}>
            Save table
          </Button>
        </div>
      )}
    </>
  );
}
