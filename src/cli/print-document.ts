import { join } from 'node:path';
import { whole } from '../core/format.ts';
import type {
  Block,
  Cell,
  Document,
  Figure,
  Format,
  Section,
  TableBlock,
  TextBlock,
  Tone,
} from '../report/document.ts';
import { formatted } from '../report/figures.ts';
import { plain, print } from './output.ts';
import { table } from './table.ts';
import { colors } from './terminal.ts';

const ROWS_SHOWN = 15;
const TONES = { good: colors.green, bad: colors.red, warning: colors.yellow, muted: colors.dim };

export const toned = (text: string, tone?: Tone) => (tone ? TONES[tone](plain(text)) : plain(text));
const indented = (text: string) => text.replace(/^/gm, '  ');

function cellText(cell: Cell, format?: Format): string {
  const write = (value: Figure) => formatted(value, format);
  if (typeof cell === 'string') return plain(cell);
  if (cell === null || typeof cell === 'number') return write(cell);
  if ('value' in cell) return toned(cellText(cell.value, cell.format ?? format), cell.tone);
  const interval = Number.isFinite(cell.low) ? colors.dim(` (${write(cell.low)} to ${write(cell.high)})`) : '';
  return write(cell.estimate) + interval;
}

function tableText({ columns, rows }: TableBlock, most: number): string {
  const drawn = table(
    columns.map(({ title }) => plain(title)),
    rows.slice(0, most).map((row) => row.map((cell, i) => cellText(cell, columns[i].format))),
    columns.flatMap(({ format }, i) => (format ? [] : i)),
  );
  return rows.length > most ? `${drawn}\n  …and ${whole(rows.length - most)} more in the report.` : drawn;
}

function paragraph({ text, tone }: TextBlock): string {
  return indented(toned(typeof text === 'string' ? text : text.map((item) => `• ${item}`).join('\n'), tone));
}

/** Plots are left to the report page. */
function bodyOf(block: Block, most: number): string | undefined {
  if (block.kind === 'text') return paragraph(block);
  if (block.kind === 'code') return indented(plain(block.code.trimEnd()));
  return block.kind === 'table' ? tableText(block, most) : undefined;
}

function blockText(block: Block, most: number, heading: (title: string) => string): string[] {
  const { title, note } = block;
  const body = bodyOf(block, most);
  if (body === undefined) return [];
  return [[title && heading(plain(title)), body, note && indented(toned(note, 'muted'))].filter(Boolean).join('\n')];
}

/** Blocks that stand alone, whole. */
export function blocksText(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => blockText(block, Infinity, colors.bold)).join('\n\n');
}

function sectionText({ title, text, blocks }: Section, most: number): string[] {
  const bodies = blocks.flatMap((block) => blockText(block, most, (name) => indented(colors.underline(name))));
  if (bodies.length === 0 && blocks.length > 0) return [];
  return [`${colors.bold(plain(title))}\n${[...(text ? [indented(plain(text))] : []), ...bodies].join('\n\n')}`];
}

/** Prints a document's text and the first `most` rows of its tables, then where its page is. */
export function printDocument({ title, lead, leaks, sections }: Document, folder?: string, most = ROWS_SHOWN): void {
  const parts = [
    ...leaks.map((leak) => toned(`LEAKS THE FUTURE: ${leak}`, 'bad')),
    `${colors.bold(plain(title))}\n${indented(plain(lead))}`,
    ...sections.flatMap((section) => sectionText(section, most)),
    ...(folder === undefined ? [] : [`Report: ${plain(join(folder, 'report.html'))}`]),
  ];
  print(parts.join('\n\n'));
}
