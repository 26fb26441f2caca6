import type { DataWarning } from '../market/market.ts';
import { colorsFor, widthOf, wrapped } from './terminal.ts';

const WARNINGS_SHOWN = 5;

/** A symbol or file name must not be able to send commands to the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '?');
}

export function print(text: string): void {
  console.log(wrapped(text, widthOf(process.stdout)));
}

/** NaN prints as null: a figure that does not exist. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

export function warn(message: string): void {
  console.error(colorsFor(process.stderr).yellow(wrapped(plain(message), widthOf(process.stderr))));
}

export function warningText({ symbol, date, message }: DataWarning): string {
  const place = [symbol, date].filter(Boolean).join(' ');
  return place ? `${place}: ${message}` : message;
}

export function printDataWarnings(warnings: readonly DataWarning[]): void {
  // Those about all the stocks come first, or stray rows would crowd them out.
  const inOrder = warnings.toSorted((a, b) => Number(a.symbol !== '') - Number(b.symbol !== ''));
  for (const warning of inOrder.slice(0, WARNINGS_SHOWN)) warn(warningText(warning));
  const hidden = warnings.length - WARNINGS_SHOWN;
  if (hidden > 0) warn(`…and ${hidden} more about the prices; "treecast inspect" lists them all.`);
}
