// What is wrong with a formula as it is being typed, and which of its names are left for a sweep.

import { InputError } from '../../../core/input-error.ts';
import { formulaIn, isFormula } from '../../../dataset/features/formula-features.ts';
import { FormulaError, type Span } from '../../../formula/error.ts';
import { type FormulaOptions, parseFormula } from '../../../formula/parse.ts';
import { gridOf } from '../../../search/sweep/grid.ts';

export interface Fault extends Span {
  readonly reason: string;
  /** What was probably meant in its place. */
  readonly fix?: string;
  /** A name that could be swept, if it is no slip. */
  readonly freeName?: string;
}

/** What was typed for each free name, which is in lower case. */
export type SweepTexts = Readonly<Record<string, string>>;

/** Stands in for a name that has no values yet, so that the rest of the formula can be checked. */
const STAND_IN = 10;

export const replaced = (text: string, { start, end }: Span, part: string) =>
  text.slice(0, start) + part + text.slice(end);

function faultIn(text: string, options: FormulaOptions): Fault | undefined {
  try {
    parseFormula(text, options);
    return undefined;
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    const { start, end } = error;
    const word = text.slice(start, end);
    const reason = error.reason.replace(/(?<=^No function.*)Choose from: .*/, 'Look for it under Functions.');
    const fix = reason.includes(`"${word}"`) ? /Did you mean "?(.+?)"?\?$/.exec(reason)?.[1] : undefined;
    const isFree = reason.startsWith('Nothing is called') && /^[a-z_]\w*$/i.test(word);
    return { start, end, reason, fix, freeName: isFree ? word.toLowerCase() : undefined };
  }
}

/** `clsoe` is a slip for `close`. In `sma(close, slow)`, `slow` is none for `low`, which could not stand there. */
function isSlip(text: string, fault: Fault, options: FormulaOptions): boolean {
  if (fault.fix === undefined) return !fault.reason.includes('Choose from');
  const next = faultIn(replaced(text, fault, fault.fix), options);
  return !next || next.start >= fault.start + fault.fix.length || next.end <= fault.start;
}

/** The numbers typed for a name, or why they cannot be read. */
export function sweepValues(name: string, typed = ''): { values: readonly number[]; problem?: string } {
  if (typed.trim() === '') return { values: [] };
  try {
    return { values: gridOf({ [name]: typed })[name] };
  } catch (error) {
    if (error instanceof InputError) return { values: [], problem: error.message };
    throw error;
  }
}

/** A rule's free names, and its first fault once each has its first value. */
export function readRule(text: string, sweep: SweepTexts, columns?: readonly string[]) {
  const firstValue = (name: string) =>
    Object.hasOwn(sweep, name) ? sweepValues(name, sweep[name]).values[0] : undefined;
  const names: string[] = [];
  const options = () => ({
    columns,
    parameters: Object.fromEntries(names.map((name) => [name, firstValue(name) ?? STAND_IN])),
  });
  let fault = text.trim() === '' ? undefined : faultIn(text, options());
  while (fault?.freeName && (Object.hasOwn(sweep, fault.freeName) || !isSlip(text, fault, options()))) {
    names.push(fault.freeName);
    fault = faultIn(text, options());
  }
  if (!fault) return { names };
  const wordsIn = (part: string): string[] => part.toLowerCase().match(/\w+/g) ?? [];
  const atFault = wordsIn(text.slice(fault.start, fault.end));
  const isStandInToBlame = names.some((name) => atFault.includes(name) && firstValue(name) === undefined);
  // Their fields stay while a slip hides them from the parser.
  const hidden = Object.keys(sweep).filter((name) => wordsIn(text).includes(name));
  return { names: [...new Set([...names, ...hidden])], fault: isStandInToBlame ? undefined : fault };
}

/** The entries of a list of features. Outside brackets, a comma or a new line ends one. */
export function entriesIn(text: string): { entry: string; end: number }[] {
  const entries = [];
  let [start, depth] = [0, 0];
  for (const { 0: sign, index } of text.matchAll(/[(),\n]|$/g)) {
    depth += Number(sign === '(') - Number(sign === ')');
    if (sign === '(' || sign === ')' || (sign !== '' && depth > 0)) continue;
    const part = text.slice(start, index).trimEnd();
    if (part !== '') entries.push({ entry: part.trimStart(), end: start + part.length });
    start = index + 1;
  }
  return entries;
}

/** The first fault among a list's formulas. Whether a lone word names a feature is for the server to say. */
export function faultInFeatures(text: string, columns: readonly string[] = []): Fault | undefined {
  for (const { entry, end } of entriesIn(text)) {
    const { formula } = formulaIn(entry);
    const fault = isFormula(entry, columns) && faultIn(formula, { columns });
    const offset = end - formula.length;
    if (fault) return { ...fault, start: fault.start + offset, end: fault.end + offset };
  }
  return undefined;
}
