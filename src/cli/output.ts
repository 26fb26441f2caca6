import { reword, rewording } from '../core/notice.ts';
import type { DataWarning } from '../market/market.ts';
import { colorsFor, widthOf, wrapped } from './terminal.ts';
import { asFlag } from './wording.ts';

const WARNINGS_SHOWN = 5;
const WEIGHTS = { high: 2, medium: 1, low: 0 };

/** ISO dates or times. */
interface Period {
  readonly from?: string;
  readonly to?: string;
}

/** A symbol or file name must not be able to send commands to the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '?');
}

export function print(text: string): void {
  console.log(wrapped(reword(text, asFlag), widthOf(process.stdout)));
}

/** NaN prints as null: a figure that does not exist. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, rewording(asFlag), 2));
}

export function warn(message: string): void {
  console.error(colorsFor(process.stderr).yellow(wrapped(plain(reword(message, asFlag)), widthOf(process.stderr))));
}

export function warningText({ symbol, date, message }: DataWarning): string {
  const place = [symbol, date].filter(Boolean).join(' ');
  return place ? `${place}: ${message}` : message;
}

/** Those about all the stocks; then those in the tested period; within each, the most serious and then the latest. */
export function mostSeriousFirst(
  warnings: readonly DataWarning[],
  { from = '', to = '9' }: Period = {},
): DataWarning[] {
  const isTested = ({ date }: DataWarning) => date === null || (date >= from.slice(0, 10) && date.slice(0, 10) <= to);
  return warnings.toSorted(
    (a, b) =>
      Number(b.symbol === '') - Number(a.symbol === '') ||
      Number(isTested(b)) - Number(isTested(a)) ||
      WEIGHTS[b.severity] - WEIGHTS[a.severity] ||
      (b.date ?? '9').localeCompare(a.date ?? '9'),
  );
}

export function printDataWarnings(warnings: readonly DataWarning[], tested?: Period): void {
  const inOrder = mostSeriousFirst(warnings, tested);
  for (const warning of inOrder.slice(0, WARNINGS_SHOWN)) warn(warningText(warning));
  const hidden = warnings.length - WARNINGS_SHOWN;
  if (hidden > 0) warn(`…and ${hidden} more about the prices; "treecast inspect" lists them all.`);
}
