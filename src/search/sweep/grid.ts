// The values that a sweep tries for each name, and every combination of them.

import { whole } from '../../core/format.ts';
import { InputError } from '../../core/input-error.ts';
import type { SweepConfig, SweepRange } from '../../study/sweep-options.ts';

export const MAX_CANDIDATES = 100_000;

/** A number for each name. */
export type Values = Readonly<Record<string, number>>;
/** The numbers to try for each name. */
export type Grid = Readonly<Record<string, readonly number[]>>;

const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?`;
const ITEM = new RegExp(String.raw`^(${NUMBER})(?:\s*\.\.\s*(${NUMBER})(?:\s*:\s*(${NUMBER}))?)?$`, 'i');

export const valuesInWords = (values: Values) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${value}`)
    .join(', ');

function checkCount(count: number): void {
  if (count <= MAX_CANDIDATES) return;
  throw new InputError(
    `A sweep tries at most ${whole(MAX_CANDIDATES)} combinations, and this one has ${whole(count)} or more. Use fewer values or a larger step.`,
  );
}

/** Both ends are included. */
function valuesInRange(name: string, { from, to, step }: SweepRange): number[] {
  const refuse = (cure: string) => new InputError(`The sweep of "${name}" from ${from} to ${to} ${cure}`);
  if (to < from) throw refuse('runs backwards. Put the lower end first.');
  if (step === undefined && !(Number.isInteger(from) && Number.isInteger(to)))
    throw refuse(`needs a step, as in ${from}..${to}:${Number(((to - from) / 10).toPrecision(3))}.`);
  const stride = step ?? 1;
  if (!(stride > 0)) throw refuse('needs a step above 0.');
  const count = Math.floor((to - from) / stride + 1e-9) + 1;
  checkCount(count);
  // Rounding makes three steps of 0.1 exactly 0.3.
  return Array.from({ length: count }, (_, i) => Number((from + i * stride).toFixed(12)) + 0);
}

function valuesInText(name: string, text: string): number[] {
  const values: number[] = [];
  for (const item of text.split(',').filter((item) => item.trim())) {
    const [from, to, step] = (ITEM.exec(item.trim()) ?? []).slice(1).map((part) => (part ? Number(part) : undefined));
    if (from === undefined) {
      throw new InputError(
        `The sweep of "${name}" cannot read "${item.trim()}". Write numbers, as in 5,10,20, or a range and its step, as in 5..50:5.`,
      );
    }
    for (const value of to === undefined ? [from] : valuesInRange(name, { from, to, step })) values.push(value);
    checkCount(values.length);
  }
  return values;
}

function valuesOf(name: string, given: SweepConfig[string]): number[] {
  if (typeof given === 'string') return valuesInText(name, given);
  return typeof given === 'number' || Array.isArray(given) ? [given].flat() : valuesInRange(name, given);
}

/** Lists each name's distinct values, and refuses a sweep that is too large. */
export function gridOf(config: SweepConfig): Grid {
  let count = 1;
  const entries = Object.entries(config).map(([name, given]) => {
    const values = [...new Set(valuesOf(name, given))];
    if (values.length === 0) throw new InputError(`The sweep of "${name}" has no values. Give some, as in 5,10,20.`);
    count *= values.length;
    checkCount(count);
    return [name, values];
  });
  if (entries.length === 0) throw new InputError('The sweep has no names. Give one from the rule, with its values.');
  return Object.fromEntries(entries);
}

/** The last name changes fastest. */
export function combinationsOf(grid: Grid): Values[] {
  return Object.entries(grid).reduce<Values[]>(
    (earlier, [name, values]) => earlier.flatMap((start) => values.map((value) => ({ ...start, [name]: value }))),
    [{}],
  );
}
