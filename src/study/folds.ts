// A study's folds: those of the splitters, narrowed to labelled rows and to the stocks on each side.

import { InputError } from '../core/input-error.ts';
import { leak, type Notice } from '../core/notice.ts';
import { positionsWhere } from '../core/numeric/arrays.ts';
import { deriveSeed, Random, stratifiedSample } from '../core/numeric/random.ts';
import { suggest } from '../core/words.ts';
import { type OutcomeRows, type Targets, timelineOf } from '../dataset/dataset.ts';
import type { Fold } from '../validation/fold.ts';
import type { Validation } from '../validation/options.ts';
import { leakOf, splitRows } from '../validation/splitters.ts';

const DEALS_ROWS: readonly Validation['kind'][] = ['k-fold', 'shuffled', 'in-sample'];

/** The rows, with as many of each class: pruned to the rarest class's count, or that many drawn with replacement. */
function balancedRows(
  rows: Int32Array,
  target: Float64Array,
  method: 'prune' | 'resample',
  random: Random,
): Int32Array {
  const classes = [...new Set(Array.from(rows, (row) => target[row]))].sort();
  const byClass = classes.map((label) => rows.filter((row) => target[row] === label));
  const count = Math.min(...byClass.map(({ length }) => length));
  return stratifiedSample(byClass, count, random, method === 'resample');
}

/** Why the results of this validation could not have been traded; empty if they could. */
export function leaksOf({ kind, balance }: Validation): Notice[] {
  const reason = leakOf(kind);
  return [
    ...(reason ? [leak('split', reason)] : []),
    ...(balance === 'none'
      ? []
      : [leak('balancing', 'Test rows were chosen by their outcomes, to balance the classes.')]),
  ];
}

function testedStocks({ market }: OutcomeRows, testSymbols: readonly string[]): boolean[] {
  const symbols = market.stocks.map(({ symbol }) => symbol);
  const unknown = testSymbols.find((symbol) => !symbols.includes(symbol));
  if (unknown)
    throw new InputError(`validation.testSymbols: there are no prices for "${unknown}". ${suggest(unknown, symbols)}`);
  return symbols.map((symbol) => testSymbols.includes(symbol));
}

export function planFolds(
  options: Validation,
  dataset: OutcomeRows & Targets,
  firstTestDay: number,
  seed: number,
): Fold[] {
  const { balance, testSymbols, kind } = options;
  if (balance !== 'none' && dataset.classCount === 0)
    throw new InputError('validation.balance needs a label with classes. Remove it.');
  const isTested = testedStocks(dataset, testSymbols);
  const isLabelled = (row: number) => !Number.isNaN(dataset.target[row]);
  const balanced = (rows: Int32Array, key: number) =>
    balance === 'none'
      ? rows
      : balancedRows(keep(rows, isLabelled), dataset.target, balance, new Random(deriveSeed(seed, key)));
  const rows = () => balanced(positionsWhere(dataset.day.length, isLabelled), 0);
  // Splitters that deal rows balance before they deal, as the published studies did; the others balance each side.
  const balancedSide = DEALS_ROWS.includes(kind) ? (side: Int32Array) => side : balanced;

  const isTraining = (row: number) => !isTested[dataset.stock[row]] && isLabelled(row);
  const isTest = (row: number) =>
    dataset.day[row] >= firstTestDay && (testSymbols.length === 0 || isTested[dataset.stock[row]]);
  return splitRows(options, { timeline: timelineOf(dataset), firstTestDay, random: new Random(seed), rows }).map(
    (fold) => ({
      ...fold,
      train: () => balancedSide(keep(fold.train(), isTraining), fold.key),
      test: () => withoutRepeats(balancedSide(keep(fold.test(), isTest), fold.key)),
    }),
  );
}

/** `filter`, without its detour through a plain array, and with no copy if all pass. */
function keep(rows: Int32Array, passes: (row: number, i: number) => boolean): Int32Array {
  let count = 0;
  while (count < rows.length && passes(rows[count], count)) count++;
  if (count === rows.length) return rows;
  const kept = rows.slice();
  for (let i = count + 1; i < rows.length; i++) if (passes(rows[i], i)) kept[count++] = rows[i];
  return kept.subarray(0, count);
}

/** Resampling repeats rows, but a row is forecast once. */
const withoutRepeats = (rows: Int32Array) => keep(rows, (row, i) => i === 0 || row !== rows[i - 1]);
