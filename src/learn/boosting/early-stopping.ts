import type { TrainingSet } from '../definition.ts';
import { totalLoss } from '../targets.ts';
import { type Ensemble, links } from '../tree/ensemble.ts';
import { addLeafValues } from '../tree/predict.ts';
import type { Tree } from '../tree/tree.ts';

/** Follows the log loss, or squared error, on held-out rows. Give it each round's trees; it returns the best count of rounds. */
export function watchLoss(held: TrainingSet, { base, link }: Pick<Ensemble, 'base' | 'link'>) {
  const { x, y } = held;
  const margins = new Float64Array(y.length * base.length).map((_, cell) => base[cell % base.length]);
  let best = { rounds: 0, loss: Infinity };
  let rounds = 0;
  return (trees: readonly Tree[]): number => {
    addLeafValues(trees, [...trees.keys()], x, margins);
    const loss = totalLoss(links[link](margins, base.length), held);
    rounds++;
    if (loss < best.loss) best = { rounds, loss };
    return best.rounds;
  };
}
