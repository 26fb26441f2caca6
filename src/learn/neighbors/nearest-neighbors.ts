import * as z from 'zod';
import type { Task } from '../../core/executor.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import { defineLearner, type Fitted, learnerSchema } from '../definition.ts';
import { spreadRows } from '../parallel-rows.ts';
import { rowLimitOption, rowsWithinLimit, weightedRows } from '../training-set.ts';
import { logCounts } from '../tuning/space.ts';
import { buildKdTree, isWide, type KdTree } from './kd-tree.ts';
import { searchTree } from './search.ts';
import { searchWide } from './wide-search.ts';

export interface NeighborsState {
  readonly tree: KdTree;
  readonly y: Float64Array;
  readonly weights: Float64Array;
  readonly neighbors: number;
  readonly byDistance: boolean;
}

/** 1 / distance. Neighbours at distance 0, if there are any, take all the weight. */
function inverseDistance(squares: Float64Array, place: number): number {
  return squares[0] === 0 ? Number(squares[place] === 0) : 1 / Math.sqrt(squares[place]);
}

const neighborsTask: Task<{ model: Fitted<NeighborsState>; x: Matrix }, Float64Array> = {
  name: 'nearest-neighbors',
  run({ model: { state, classCount }, x }) {
    const { tree, y, weights, neighbors, byDistance } = state;
    const width = classCount || 1;
    const outputs = new Float64Array(x.rowCount * width);
    const search = isWide(x) ? searchWide : searchTree;
    search(tree, neighbors, x, (row, found) => {
      let total = 0;
      for (let place = 0; place < neighbors; place++) {
        const neighbor = found.rows[place];
        const vote = weights[neighbor] * (byDistance ? inverseDistance(found.squares, place) : 1);
        if (classCount === 0) outputs[row] += vote * y[neighbor];
        else outputs[row * width + y[neighbor]] += vote;
        total += vote;
      }
      for (let output = 0; output < width; output++) outputs[row * width + output] /= total;
    });
    return outputs;
  },
};

export const nearestNeighbors = defineLearner({
  schema: learnerSchema('nearest-neighbors', {
    neighbors: z.int().min(1).default(5).describe('How many of the nearest training rows have a say.'),
    weighting: z.enum(['uniform', 'distance']).default('uniform').describe('"distance" gives nearer rows more say.'),
    rowLimit: rowLimitOption(100_000),
  }),
  title: 'Nearest neighbours',
  description: 'Looks at what followed the most similar days in the past.',
  tasks: ['classification', 'regression'],
  needsComplete: true,
  needsScaled: true,
  workerTasks: [neighborsTask],
  defaultSpace: { neighbors: logCounts(3, 100) },
  fit(data, options): NeighborsState {
    const { x, y, weights } = weightedRows(rowsWithinLimit(data, options));
    const neighbors = Math.min(options.neighbors, x.rowCount);
    return { tree: buildKdTree(x), y, weights, neighbors, byDistance: options.weighting === 'distance' };
  },
  outputs: (model, x, { executor }) =>
    spreadRows(executor, neighborsTask, { model, x }, model.state.tree.points.length / 8),
});
