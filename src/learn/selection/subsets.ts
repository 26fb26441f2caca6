import { InputError } from '../../core/input-error.ts';
import { argMax } from '../../core/numeric/arrays.ts';
import { Random } from '../../core/numeric/random.ts';
import { ascending, highest, leadersAfter } from '../tuning/ranking.ts';
import type { SubsetScorer } from '../tuning/validation-score.ts';
import { subsetOrder } from './subset-order.ts';

/** Enough to keep a large cluster busy. It never changes the result. */
const BATCH_SIZE = 8192;
/** The paper's subsets hold at least 10 of its 24 features. */
const DEFAULT_MIN_FRACTION = 10 / 24;
/** In a short search the best hundred would be most of those tried, and say nothing. */
const MAX_LEADER_FRACTION = 0.25;

export interface SubsetOptions {
  /** How many subsets to try; all of them if there are no more. */
  readonly trials: number;
  readonly seed: number;
  /** The fewest columns in a subset. Default: 10 in 24 of them. */
  readonly least?: number;
  /** Default: all. */
  readonly most?: number;
}

export interface SubsetSearch {
  readonly tried: number;
  readonly possible: number;
  /** The best hundred, or the best quarter if that is fewer; best first. */
  readonly leaders: readonly { readonly columns: readonly number[]; readonly score: number }[];
  /** For each size from 0, how many leaders have it. */
  readonly sizes: readonly number[];
  /** For each column, how many leaders hold it. */
  readonly membership: readonly number[];
  /** The paper's choice: the commonest members, as many as the commonest size. */
  readonly columns: readonly number[];
}

/** The subsets that a search tries. */
export function planSubsets(columnCount: number, options: SubsetOptions) {
  const maxSize = Math.min(columnCount, options.most ?? columnCount);
  const minSize = options.least ?? Math.min(maxSize, Math.max(1, Math.round(DEFAULT_MIN_FRACTION * columnCount)));
  if (minSize > maxSize)
    throw new InputError(
      `No subset has at least ${minSize} and at most ${maxSize} of ${columnCount} features. Lower "least".`,
    );
  const order = subsetOrder(columnCount, minSize, maxSize, new Random(options.seed));
  return { ...order, count: Math.min(options.trials, order.total) };
}

export async function searchSubsets(
  columnCount: number,
  scoreSubsets: SubsetScorer,
  options: SubsetOptions,
): Promise<SubsetSearch> {
  const { at, count, total } = planSubsets(columnCount, options);
  let best: SubsetSearch['leaders'] = [];
  for (let first = 0; first < count; first += BATCH_SIZE) {
    const subsets = Array.from({ length: Math.min(BATCH_SIZE, count - first) }, (_, i) => at(first + i));
    const scores = await scoreSubsets(subsets);
    const round = subsets.map((columns, i) => ({ columns, score: scores[i] }));
    best = leadersAfter(best, round);
  }
  const leaders = best.slice(0, Math.ceil(MAX_LEADER_FRACTION * count));
  const sizes = Array<number>(columnCount + 1).fill(0);
  const membership = Array<number>(columnCount).fill(0);
  for (const { columns } of leaders) {
    sizes[columns.length]++;
    for (const column of columns) membership[column]++;
  }
  return { tried: count, possible: total, leaders, sizes, membership, columns: highest(membership, argMax(sizes)) };
}

export interface ForwardSelection {
  /** In the order added. */
  readonly columns: readonly number[];
  /** The score after each was added. */
  readonly scores: readonly number[];
}

/** Adds whichever of `candidates` raises the score most, until none raises it or there are `most`. */
export async function forwardSelection(
  candidates: Iterable<number>,
  scoreSubsets: SubsetScorer,
  maxCount = Infinity,
): Promise<ForwardSelection> {
  const unused = [...candidates];
  const columns: number[] = [];
  const scores: number[] = [];
  while (columns.length < maxCount && unused.length > 0) {
    const tried = await scoreSubsets(unused.map((column) => ascending([...columns, column])));
    const [best] = highest(tried, 1);
    if (!(tried[best] > (scores.at(-1) ?? -Infinity))) break;
    columns.push(...unused.splice(best, 1));
    scores.push(tried[best]);
  }
  return { columns, scores };
}
