import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import { exists, formatted, holdsNumbers, isEstimate, plainValue } from '../../report/cells.ts';
import type { Cell, Format, TableBlock } from '../../report/document.ts';
import { readableTimes } from '../../report/run-words.ts';
import { DataTable, type TableColumn } from '../parts/data-table.tsx';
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

export function TableView({ columns, rows }: Pick<TableBlock, 'columns' | 'rows'>) {
  const drawn = columns.map(({ title, help, format }, i): TableColumn<readonly Cell[]> => {
    const value = (row: readonly Cell[]) => plainValue(row[i] ?? null);
    return {
      title,
      help,
      value,
      look: holdsNumbers({ columns, rows }, i) ? 'number' : textLook(rows.map((row) => String(value(row)))),
      draw: (row) => <CellView cell={row[i] ?? null} format={format} />,
    };
  });
  const table = <DataTable columns={drawn} rows={rows} />;
  const maxUnfolded = useContext(MaxUnfoldedRows);
  if (rows.length <= maxUnfolded) return table;
  return (
    <details>
      <summary>{counted(rows.length, 'row')}</summary>
      <div class="stack">{table}</div>
    </details>
  );
}
