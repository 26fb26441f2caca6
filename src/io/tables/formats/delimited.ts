import { checkLimit } from '../limits.ts';
import { cellsOf, HEAD_ROWS, type Row, type Sheet } from '../sheet.ts';
import { type Lines, linesOf, TextRow } from './text-row.ts';

// A tie goes to the earlier one, as commas also stand inside numbers.
const DELIMITERS = ['\t', ';', '|', ','];
// Very wide tables are judged by fewer rows.
const MAX_HEAD_CELLS = 100_000;
const MIN_HEAD_ROWS = 12;
// Enough characters to show how a file uses quotes.
const OPENING = 2000;
// MetaTrader's rows start like 2024.01.31. Its decimal mark is always a point, so its 147.250 is not 147,250.
const METATRADER_ROW = /^\d{4}\.\d\d\.\d\d\s/m;

const isInHead = (rows: number, cells: number) => rows < (cells < MAX_HEAD_CELLS ? HEAD_ROWS : MIN_HEAD_ROWS);

function countLines(text: string, fileName: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  checkLimit('rows', count, fileName);
  return count;
}

function readHead(rows: TextRow): Row[] {
  const head: Row[] = [];
  for (let cells = 0; isInHead(head.length, cells) && rows.next(); cells += rows.length) {
    head.push(cellsOf(rows));
  }
  return head;
}

/** How many of the first rows have the commonest width, counting only rows of two cells or more. */
function agreeingRows(rows: TextRow): number {
  const counts = new Map<number, number>();
  for (let i = 0, cells = 0; isInHead(i, cells) && rows.next(); i++, cells += rows.length) {
    if (rows.length > 1) counts.set(rows.length, (counts.get(rows.length) ?? 0) + 1);
  }
  return Math.max(0, ...counts.values());
}

/** The delimiter that gives the most rows one width, which a title or decimal commas cannot sway. Spaces come last. */
function findDelimiter(lines: Lines, lineCount: number): string {
  const scoreOf = (delimiter: string) =>
    lines.text.includes(delimiter) ? agreeingRows(new TextRow(lines, delimiter)) : 0;
  const scores = DELIMITERS.map(scoreOf);
  const best = Math.max(...scores);
  if (best <= 1 && scoreOf(' ') > Math.max(best, Math.min(lineCount, HEAD_ROWS) / 2)) return ' ';
  return best > 0 ? DELIMITERS[scores.indexOf(best)] : ',';
}

/** A spreadsheet that expects semicolons takes each line of a CSV file for one cell, and saves it in quotes. */
function withoutLineQuotes(text: string): string {
  const isWrapped = /^(?:.*\n)?"[^"\n]+,""[^"\n]*""(?:,""[^"\n]*"")+"\n/.test(text.slice(0, OPENING));
  return isWrapped ? text.replace(/^"(.*)"$/gm, (_, line: string) => line.replaceAll('""', '"')) : text;
}

/** CSV, TSV and their kin. */
export function delimitedSheet(content: string, fileName: string): Sheet {
  const unified = content.includes('\r') ? content.replace(/\r\n?/g, '\n') : content;
  const endsMidLine = !unified.endsWith('\n');
  const text = withoutLineQuotes(endsMidLine ? `${unified}\n` : unified);
  const maxRows = countLines(text, fileName);
  const lines = linesOf(text, fileName);
  const delimiter = findDelimiter(lines, maxRows);
  const opening = text.slice(0, OPENING);
  return {
    fileName,
    head: readHead(new TextRow(lines, delimiter)),
    maxRows,
    delimiter,
    favoursPoint: delimiter === ',' ? !/"[\d.]+"/.test(opening) : METATRADER_ROW.test(opening),
    endsMidLine,
    scan(start, visit, decimal) {
      const row = new TextRow(lines, delimiter, decimal);
      for (let index = 0; row.next(); index++) if (index >= start && visit(row, index)) return;
    },
  };
}
