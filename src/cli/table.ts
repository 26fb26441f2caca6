import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { colors, widthOf } from './terminal.ts';

const GAP = 2;
const MIN_TEXT_WIDTH = 20;

interface Column {
  /** The title, then a cell for each row. */
  readonly cells: readonly string[];
  readonly isText: boolean;
  /** Titles and text may wrap down to this width. A figure never wraps. */
  readonly minWidth: number;
  readonly width: number;
}

const longest = (texts: readonly string[]) => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 1);
const roomFor = (columns: readonly Column[], size: 'minWidth' | 'width') =>
  columns.reduce((total, column) => total + GAP + column[size], 0);

function columnOf(title: string, body: string[], isText: boolean): Column {
  const cells = [title && colors.bold(title), ...body];
  const longestWord = longest(cells.flatMap((cell) => cell.split(' ')));
  const minWidth = Math.max(longestWord, Math.min(longest(body), isText ? MIN_TEXT_WIDTH : Infinity));
  return { cells, isText, minWidth, width: longest(cells) };
}

/** Takes one character at a time from the column with the most to spare. */
function narrowed(columns: readonly Column[], room: number): Column[] {
  const fitted = columns.map((column) => ({ ...column }));
  const spare = ({ width, minWidth }: Column) => width - minWidth;
  while (roomFor(fitted, 'width') > room) {
    const loosest = fitted.reduce((best, column) => (spare(column) > spare(best) ? column : best));
    if (spare(loosest) <= 0) break;
    loosest.width--;
  }
  return fitted;
}

/** Columns that cannot fit go to a further table, beside the first column again. */
function parts([first, ...others]: readonly Column[], room: number): Column[][] {
  const tables = [[first]];
  for (const column of others) {
    const last = tables[tables.length - 1];
    if (last.length > 1 && roomFor([...last, column], 'minWidth') > room) tables.push([first, column]);
    else last.push(column);
  }
  return tables;
}

function padded(text: string, { width, isText }: Column): string {
  const padding = ' '.repeat(Math.max(0, width - stringWidth(text)));
  return ' '.repeat(GAP) + (isText ? text + padding : padding + text);
}

/** A cell that wraps makes its row taller. Titles sit at the bottom of theirs, and other cells at the top. */
function rowText(columns: readonly Column[], row: number): string {
  const cells = columns.map(({ cells: { [row]: text }, width }) =>
    (stringWidth(text) > width ? wrapAnsi(text, width) : text).split('\n'),
  );
  const height = Math.max(...cells.map(({ length }) => length));
  const lineAt = (line: number) =>
    cells.map((lines, i) => padded(lines.at(row === 0 ? line - height : line) ?? '', columns[i]));
  return Array.from({ length: height }, (_, line) => lineAt(line).join('').trimEnd()).join('\n');
}

/** Columns named in `textColumns` align left, the rest right. Cells may be coloured, so pass users' text through `plain`. */
export function table(
  head: string[],
  rows: string[][],
  textColumns: readonly number[] = [0],
  room = widthOf(process.stdout),
): string {
  const cellsOf = (column: number) => rows.map((row) => row[column]);
  const columns = head.map((title, i) => columnOf(title, cellsOf(i), textColumns.includes(i)));
  return parts(columns, room)
    .map((part) => narrowed(part, room))
    .map((part) => part[0].cells.map((_, row) => rowText(part, row)).join('\n'))
    .join('\n\n');
}
