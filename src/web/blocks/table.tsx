import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import { exists, formatted, holdsNumbers, isEstimate, plainValue, savedValue } from '../../report/cells.ts';
import type { Cell, Format, TableBlock } from '../../report/document.ts';
import { readableTimes } from '../../report/run-words.ts';
import { DataTable, type TableColumn } from '../parts/data-table.tsx';
import { Button } from '../parts/layout.tsx';
import { Term } from '../parts/term.tsx';

/** A column with longer text than this wraps. */
const LONG_TEXT = 40;
/** On a phone, so does one with longer text than a date and a time. */
const LONG_ON_A_PHONE = 19;

/** A table with more rows starts folded, on a page that is long enough without it. */
export const MaxUnfoldedRows = createContext(Infinity);

export function CellView({ cell, format }: { cell: Cell; format?: Format }) {
  if (typeof cell === 'string') return <Term name={readableTimes(cell)} />;
  if (typeof cell !== 'object' || cell === null) return <>{formatted(cell, format)}</>;
  if (!isEstimate(cell)) {
    return (
      <span class={cell.tone}>
        <CellView cell={cell.value} format={cell.format ?? format} />
      </span>
    );
  }
  return (
    <>
      {formatted(cell.estimate, format)}
      {exists(cell.low) && (
        <small class="interval">
          {formatted(cell.low, format)} to {formatted(cell.high, format)}
        </small>
      )}
    </>
  );
}

function textLook(texts: readonly string[]) {
  if (texts.some(({ length }) => length > LONG_TEXT)) return 'prose';
  return texts.some(({ length }) => length > LONG_ON_A_PHONE) ? 'words' : undefined;
}

type Row = readonly Cell[];

/** An interval takes two more columns. */
function savedColumns(rows: readonly Row[], column: number, format?: Format): TableColumn<Row>['saved'] {
  const end = (side: 'low' | 'high') => (row: Row) => {
    const cell = row[column] ?? null;
    return isEstimate(cell) ? savedValue(cell[side], format) : null;
  };
  const hasIntervals = rows.some((row) => exists(end('low')(row)));
  return {
    '': (row) => savedValue(row[column] ?? null, format),
    ...(hasIntervals && { ' low': end('low'), ' high': end('high') }),
  };
}

interface Props extends Pick<TableBlock, 'columns' | 'rows' | 'pageRows'> {
  /** Makes one column's cells buttons, which give their row's position. */
  readonly pick?: { readonly column: string; readonly label: string; readonly onPick: (position: number) => void };
}

export function TableView({ columns, rows, pageRows, pick }: Props) {
  const drawn = columns.map(({ title, help, format }, i): TableColumn<Row> => {
    const value = (row: Row) => plainValue(row[i] ?? null);
    const show = (row: Row) => <CellView cell={row[i] ?? null} format={format} />;
    const offer = (row: Row) => (
      <Button look="link" label={`${value(row)}: ${pick?.label}`} onClick={() => pick?.onPick(rows.indexOf(row))}>
        {show(row)}
      </Button>
    );
    return {
      title,
      help,
      value,
      look: holdsNumbers({ columns, rows }, i) ? 'number' : textLook(rows.map((row) => String(value(row)))),
      draw: title === pick?.column ? offer : show,
      saved: savedColumns(rows, i, format),
    };
  });
  const table = <DataTable columns={drawn} rows={rows} pageRows={pageRows} />;
  const maxUnfolded = useContext(MaxUnfoldedRows);
  if (pageRows || rows.length <= maxUnfolded) return table;
  return (
    <details>
      <summary>{counted(rows.length, 'row')}</summary>
      <div class="stack">{table}</div>
    </details>
  );
}
