import { ascending, highest } from '../tuning/ranking.ts';
import type { SubsetScorer } from '../tuning/validation-score.ts';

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
