import { range, sharedArray } from '../../core/numeric/arrays.ts';
import type { Grid } from '../../core/numeric/grid.ts';
import { crossEntropy } from '../../core/numeric/softmax.ts';
import type { TrainingSet } from '../definition.ts';
import { BLOCK_ROWS } from '../linalg/blocks.ts';
import { pickTrainingRows, sliceWeightedRows, type WeightedRows, weightedRows } from '../training-set.ts';
import { layersOf, type Network, propagationOf } from './layers.ts';

const MAX_SHARDS = 8;

/**
 * The memory in which threads train one network. Each batch is cut into shards, whose number does not depend on the
 * threads and whose sums are added in order, so neither does the result.
 */
export type NetworkWorkspace = ReturnType<typeof newWorkspace>;

export function newWorkspace(network: Network, data: TrainingSet, batchSize: number) {
  const shardCount = Math.min(MAX_SHARDS, Math.ceil(Math.min(batchSize, data.y.length) / BLOCK_ROWS));
  return {
    network,
    isRegression: data.classCount === 0,
    /** A view of the rows in the order of the current epoch. */
    epoch: weightedRows(pickTrainingRows(data, range(0, data.y.length))),
    /** Where in it the current batch starts and ends. */
    batch: sharedArray(Int32Array, 2),
    /** By shard: the gradient of its loss, and last the loss itself. */
    shardSums: Array.from({ length: shardCount }, () => sharedArray(Float64Array, network.parameters.length + 1)),
  };
}

/** Half the weighted squared error. As `crossEntropy`, it overwrites the scores with the gradient. */
function squaredError({ values, rowCount }: Grid, { y, weights }: WeightedRows, start: number): number {
  let loss = 0;
  for (let row = 0; row < rowCount; row++) {
    const error = values[row] - y[start + row];
    values[row] = weights[start + row] * error;
    loss += (values[row] * error) / 2;
  }
  return loss;
}

/** One thread's buffers, and its part in each batch. */
export function newTrainer({ network, isRegression, epoch, batch, shardSums }: NetworkWorkspace) {
  const propagation = propagationOf(network);
  const shardGradients = shardSums.map((sums) => layersOf(network.sizes, sums));
  const lossOf = isRegression ? squaredError : crossEntropy;

  /** The weighted loss on the rows. Its gradient is added to `gradients`, if given. */
  function lossOn(rows: WeightedRows, gradients?: readonly Grid[]): number {
    let loss = 0;
    propagation.forEachScored(rows.x, (scores, start) => {
      loss += lossOf(scores, rows, start);
      if (gradients) propagation.backward(scores, gradients);
    });
    return loss;
  }

  function work(shard: number): void {
    const startOf = (i: number) => batch[0] + Math.floor((i * (batch[1] - batch[0])) / shardSums.length);
    const rows = sliceWeightedRows(epoch, startOf(shard), startOf(shard + 1));
    const sums = shardSums[shard].fill(0);
    sums[sums.length - 1] = lossOn(rows, shardGradients[shard]);
  }
  return { lossOn, work };
}
