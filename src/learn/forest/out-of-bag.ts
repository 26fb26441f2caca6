import type { Executor, Task } from '../../core/executor.ts';
import { argMax, chunks, concatenated, positionsWhere } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { Random } from '../../core/numeric/random.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { RowSampler } from '../tree/grow/row-sampler.ts';
import type { TreeConfig } from '../tree/grow/splitter.ts';
import { addLeafValues } from '../tree/predict.ts';
import type { Tree } from '../tree/tree.ts';

export interface OutOfBag {
  /** Each training row's outputs from the trees that did not draw it; NaN if all of them did. */
  readonly outputs: Float64Array;
  /** Over the rows that have outputs: accuracy for classes, R² for regression. */
  readonly score: number;
}

interface GrownForest {
  readonly config: TreeConfig;
  readonly seeds: readonly number[];
  readonly trees: readonly Tree[];
}

export const outOfBagTask: Task<GrownForest & { start: number; end: number }, Float64Array> = {
  name: 'out-of-bag',
  run({ config, seeds, trees, start, end }) {
    const { width } = trees[0];
    const x = Matrix.sliceRows(config.x, start, end);
    const draw = new RowSampler(config);
    const sums = new Float64Array(x.rowCount * width);
    const votes = new Int32Array(x.rowCount);
    const lastDrawnBy = new Int32Array(config.y.length).fill(-1);
    for (const [index, tree] of trees.entries()) {
      for (const row of draw.next(new Random(seeds[index]))) lastDrawnBy[row] = index;
      const unseen = positionsWhere(x.rowCount, (row) => lastDrawnBy[start + row] !== index);
      const values = new Float64Array(unseen.length * width);
      addLeafValues([tree], [0], Matrix.pickRows(x, unseen), values);
      for (let i = 0; i < unseen.length; i++) {
        votes[unseen[i]]++;
        for (let k = 0; k < width; k++) sums[unseen[i] * width + k] += values[i * width + k];
      }
    }
    return sums.map((sum, i) => sum / votes[Math.floor(i / width)]);
  },
};

function scoreOf(outputs: Float64Array, { y, classCount }: TreeConfig): number {
  const rows = positionsWhere(y.length, (row) => !Number.isNaN(outputs[row * Math.max(1, classCount)]));
  const meanOver = (value: (row: number) => number) => mean(Float64Array.from(rows, value));
  if (classCount > 0) return meanOver((row) => +(argMax(outputs, row * classCount, (row + 1) * classCount) === y[row]));
  const centre = meanOver((row) => y[row]);
  return 1 - meanOver((row) => (y[row] - outputs[row]) ** 2) / meanOver((row) => (y[row] - centre) ** 2);
}

export async function outOfBag(grown: GrownForest, executor: Executor): Promise<OutOfBag> {
  const parts = chunks(grown.config.y.length, executor.slots);
  const outputs = concatenated(
    await Promise.all(parts.map((part) => executor.run(outOfBagTask, { ...grown, ...part }))),
  );
  return { outputs, score: scoreOf(outputs, grown.config) };
}
