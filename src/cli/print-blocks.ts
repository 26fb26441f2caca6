import { join } from 'node:path';
import { whole } from '../core/format.ts';
import { reword } from '../core/notice.ts';
import { formatted, holdsNumbers } from '../report/cells.ts';
import type {
  Block,
  Cell,
  Document,
  FactsBlock,
  Format,
  HeatMapBlock,
  MaybeNumber,
  Section,
  TableBlock,
  Tone,
} from '../report/document.ts';
import { SHORT_MEANINGS } from '../report/glossary.ts';
import { thinned } from '../report/heat-map.ts';
import { type Answer, answersOf, leakBlocks } from '../report/verdict-blocks.ts';
import { plain, print } from './output.ts';
import { table } from './table.ts';
import { colors } from './terminal.ts';
import { asFlag } from './wording.ts';

const DEFAULT_MAX_ROWS = 15;
/** What fits in 80 columns. */
const HEAT_MAP_SIZE = { rows: 15, columns: 9 };
const TONES = { good: colors.green, bad: colors.red, warning: colors.yellow, muted: colors.dim };

const toned = (text: string, tone?: Tone) => (tone ? TONES[tone](plain(text)) : plain(text));
const indented = (text: string) => text.replace(/^/gm, '  ');
const lines = (...texts: (string | undefined)[]) => texts.filter(Boolean).join('\n');

function cellText(cell: Cell, format?: Format): string {
  const write = (value: MaybeNumber) => formatted(value, format);
  // Options are worded before a cell is measured and wrapped.
  if (typeof cell === 'string') return plain(reword(cell, asFlag));
  if (cell === null || typeof cell === 'number') return write(cell);
  if ('value' in cell) return toned(cellText(cell.value, cell.format ?? format), cell.tone);
  const interval = Number.isFinite(cell.low) ? colors.dim(` (${write(cell.low)} to ${write(cell.high)})`) : '';
  return write(cell.estimate) + interval;
}

function tableText(block: TableBlock, maxRows: number): string {
  const { columns, rows } = block;
  const drawn = table(
    columns.map(({ title }) => plain(title)),
    rows.slice(0, maxRows).map((row) => row.map((cell, i) => cellText(cell, columns[i].format))),
    [...columns.keys()].filter((i) => !holdsNumbers(block, i)),
  );
  return rows.length > maxRows ? `${drawn}\n  …and ${whole(rows.length - maxRows)} more in the report.` : drawn;
}

/** In two columns, read downwards. */
function factsText({ facts }: FactsBlock): string {
  const pairs = facts.map(([title, value, format]) => [plain(title), formatted(value, format)]);
  const half = Math.ceil(pairs.length / 2);
  const rows = pairs.slice(0, half).map((pair, i) => [...pair, '', ...(pairs[half + i] ?? ['', ''])]);
  return table(['', '', '', '', ''], rows, [0, 3]).replace(/^\n/, '');
}

function heatMapText(block: HeatMapBlock): string {
  const { rows, columns, cells, format, reference, marked } = thinned(block, HEAT_MAP_SIZE);
  const cellAt = (value: MaybeNumber, row: number, column: number) =>
    toned(
      `${row === marked.row && column === marked.column ? '*' : ''}${formatted(value, format)}`,
      Number(value ?? NaN) > (reference.value ?? 0) ? 'good' : 'muted',
    );
  const drawn = table(
    [plain(`${rows.title} \\ ${columns.title}`), ...columns.values.map(String)],
    cells.map((line, row) => [String(rows.values[row]), ...line.map((value, column) => cellAt(value, row, column))]),
    [0],
  );
  const isThinned = cells.flat().length < block.cells.flat().length;
  const key = `* ${marked.label}. ${reference.label}: ${formatted(reference.value, format)}.`;
  return lines(drawn, indented(plain(isThinned ? `${key} The report has more rows and columns.` : key)));
}

const answerText = ({ title, answer, tone, summary, interval, measure }: Answer) =>
  lines(`  ${title}: ${toned(answer, tone)}`, `    ${summary}`, interval && colors.dim(`    ${interval}: ${measure}`));

/** Empty for a chart, which is left to the report page. */
function bodyOf(block: Block, maxRows: number): string {
  if (block.kind === 'table') return tableText(block, maxRows);
  if (block.kind === 'heat-map') return heatMapText(block);
  if (block.kind === 'facts') return factsText(block);
  if (block.kind === 'verdict') return lines(...answersOf(block.findings).map(answerText));
  if (block.kind === 'code') return indented(plain(block.code.trimEnd()));
  if (block.kind !== 'text') return '';
  const { text, tone } = block;
  return indented(toned(typeof text === 'string' ? text : lines(...text.map((item) => `• ${item}`)), tone));
}

/** The meanings of the block's terms that are still in `unexplained`, which they then leave. */
function termsText(block: Block, unexplained: Set<string>): string {
  const titles = block.kind === 'table' ? block.columns.map(({ title }) => title) : [];
  const terms = block.kind === 'facts' ? block.facts.map(([title]) => title) : titles;
  return terms.flatMap((term) => (unexplained.delete(term) ? `${term}: ${SHORT_MEANINGS.get(term)}.` : [])).join(' ');
}

interface PrintOptions {
  readonly leaks?: readonly string[];
  /** The folder that has a report page to point to. */
  readonly folder?: string;
  /** Of each table. Default: all. */
  readonly maxRows?: number;
}

/** The one way in which results reach a terminal. A section without a title is just its blocks. */
export function printSections(
  sections: readonly Section[],
  { leaks = [], folder, maxRows = Infinity }: PrintOptions = {},
): void {
  const unexplained = new Set(SHORT_MEANINGS.keys());
  function blockText(block: Block): string {
    const body = bodyOf(block, maxRows);
    const title = block.title && indented(colors.underline(plain(block.title)));
    const notes = lines(block.note, termsText(block, unexplained));
    return body && lines(title, body, notes && indented(toned(notes, 'muted')));
  }
  function sectionText({ title, text, blocks }: Section): string {
    const bodies = blocks.map(blockText).filter(Boolean);
    if (bodies.length === 0 && blocks.length > 0) return '';
    return lines(
      title && colors.bold(plain(title)),
      [...(text ? [indented(plain(text))] : []), ...bodies].join('\n\n'),
    );
  }
  const parts = [...leakBlocks(leaks).map(blockText), ...sections.map(sectionText)];
  if (folder !== undefined) parts.push(`Report: ${plain(join(folder, 'report.html'))}`);
  print(parts.filter(Boolean).join('\n\n'));
}

export const printBlocks = (blocks: readonly Block[]) => printSections([{ title: '', blocks }]);

export function printDocument(
  { title, lead, leaks, sections }: Document,
  folder?: string,
  maxRows = DEFAULT_MAX_ROWS,
): void {
  printSections([{ title, text: lead, blocks: [] }, ...sections], { leaks, folder, maxRows });
}
