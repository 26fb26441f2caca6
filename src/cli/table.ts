import { stripVTControlCharacters } from 'node:util';
import Table from 'cli-table3';
import wrapAnsi from 'wrap-ansi';
import { colors, widthOf } from './terminal.ts';

const GAP = 2;
const MIN_TEXT_WIDTH = 20;
const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle'
    .split(' ')
    .map((part) => [part, '']),
);

interface Column {
  /** The title, then a cell for each row. */
  readonly cells: readonly string[];
  readonly isText: boolean;
  /** Titles and text may wrap down to this width. A figure never wraps. */
  readonly minWidth: number;
  readonly width: number;
}

const longest = (texts: readonly string[]) =>
  texts.reduce((most, text) => Math.max(most, stripVTControlCharacters(text).length), 1);
const roomFor = (columns: readonly Column[], size: 'minWidth' | 'width') =>
  columns.reduce((total, column) => total + GAP + column[size], 0);

function columnOf(title: string, body: string[], isText: boolean): Column {
  const cells = [colors.bold(title), ...body];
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

function drawn(columns: readonly Column[]): string {
  const grid = new Table({
    chars: NO_BORDERS,
    colAligns: columns.map(({ isText }) => (isText ? 'left' : 'right')),
    style: { head: [], border: [], 'padding-left': GAP, 'padding-right': 0 },
  });
  const cellAt = (row: number, { cells, width }: Column) => ({
    content: longest([cells[row]]) > width ? wrapAnsi(cells[row], width) : cells[row],
    vAlign: row === 0 ? ('bottom' as const) : ('top' as const),
  });
  for (const row of columns[0].cells.keys()) grid.push(columns.map((column) => cellAt(row, column)));
  return grid.toString().replace(/ +$/gm, '');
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
    .map((part) => drawn(narrowed(part, room)))
    .join('\n\n');
}
