import { InputError } from '../core/input-error.ts';

/** A part of a formula's text: from `start` up to `end`, counted from 0. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How many characters are quoted on each side of a fault. */
const CONTEXT = 50;

/** A fault in a formula. The message gives the `reason`, then quotes the text with the place marked. */
export class FormulaError extends InputError implements Span {
  readonly reason: string;
  readonly start: number;
  readonly end: number;

  constructor(reason: string, text: string, { start, end }: Span) {
    const from = Math.max(0, start - CONTEXT);
    const width = Math.max(1, Math.min(end - start, CONTEXT));
    const quoted = text.slice(from, start + width + CONTEXT).replace(/[\s\p{Cc}]/gu, ' ');
    super(`Formula, character ${start + 1}: ${reason}\n  ${quoted}\n  ${' '.repeat(start - from)}${'^'.repeat(width)}`);
    this.reason = reason;
    this.start = start;
    this.end = end;
  }
}
