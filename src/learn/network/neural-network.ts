import * as z from 'zod';
import type { Executor, Task } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { dot } from '../../core/numeric/grid.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import { softmaxRows } from '../../core/numeric/softmax.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { defineLearner, learnerSchema, type TrainingSet } from '../definition.ts';
import { spreadRows } from '../parallel-rows.ts';
import { amongAllClasses, presentClasses, renumbered } from '../targets.ts';
import { holdOut, weightedRows } from '../training-set.ts';
import { blankNetwork, type Network, propagationOf } from './layers.ts';
import { networkTask, type Trained, trainNetwork } from './train.ts';

export interface NetworkState extends Network, Trained {
  /** Those that had rows; none for a regression. */
  readonly classes: Int32Array;
  /** A regression learns standard scores, so that returns and prices need the same settings. */
  readonly target: { readonly mean: number; readonly deviation: number };
}

const schema = learnerSchema('neural-network', {
  hiddenLayers: z.array(z.int().min(1).max(4096)).max(16).default([100]).describe('The units of each hidden layer.'),
  activation: z.enum(['relu', 'tanh', 'logistic']).default('relu').describe('What hidden units do to their sums.'),
  strength: z.number().min(0).default(1e-4).describe("How hard weights are pulled to 0: scikit-learn's alpha."),
  learningRate: z.number().positive().max(1).default(1e-3).describe("The size of Adam's steps."),
  batchSize: z.int().min(1).default(200).describe('The rows that each step learns from.'),
  maxEpochs: z.int().min(1).default(200).describe('The most passes over the rows.'),
  earlyStopping: z.boolean().default(false).describe('Watch the loss on held-out rows, and keep the best epoch.'),
  validationShare: z.number().gt(0).lt(1).default(0.1).describe('The share of rows held out for early stopping.'),
  patience: z.int().min(1).default(10).describe('Stop after more than this many epochs without progress.'),
  tolerance: z.number().min(0).default(1e-4).describe('The fall in loss that counts as progress.'),
});

export type NetworkOptions = z.output<typeof schema> & { seed: number };

async function fitNetwork(data: TrainingSet, options: NetworkOptions, executor: Executor) {
  const sizes = [data.x.columnCount, ...options.hiddenLayers, data.classCount || 1];
  const split = options.earlyStopping ? holdOut(data, options.validationShare, options.seed) : undefined;
  const network = blankNetwork(sizes, options.activation);
  const trained = await trainNetwork(network, split ?? { train: data }, options, executor);
  if (trained.parameters.every(Number.isFinite)) return { ...network, ...trained };
  throw new InputError('neural-network: training diverged. Scale the columns, or lower learningRate.');
}

function targetScaling(data: TrainingSet): NetworkState['target'] {
  const { y, weights } = weightedRows(data);
  const average = (values: Float64Array) => dot(values, weights) / sum(weights);
  const mean = y[0] + average(y.map((value) => value - y[0]));
  return { mean, deviation: Math.sqrt(average(y.map((value) => (value - mean) ** 2))) };
}

const networkScoresTask: Task<{ model: Network; x: Matrix }, Float64Array> = {
  name: 'network-scores',
  run({ model, x }) {
    const width = model.sizes[model.sizes.length - 1];
    const scores = new Float64Array(x.rowCount * width);
    propagationOf(model).forEachScored(x, ({ values, rowCount }, start) =>
      scores.set(values.subarray(0, rowCount * width), start * width),
    );
    return scores;
  },
};

export const neuralNetwork = defineLearner({
  schema,
  title: 'Neural network',
  description: 'Layers of weighted sums, trained step by step.',
  tasks: ['classification', 'regression'],
  needsComplete: true,
  needsScaled: true,
  spreadsFit: true,
  workerTasks: [networkTask, networkScoresTask],
  async fit(data, options, { executor }): Promise<NetworkState> {
    if (data.classCount > 0) {
      const { classes } = presentClasses(data);
      return {
        ...(await fitNetwork(renumbered(data, classes), options, executor)),
        classes,
        target: { mean: 0, deviation: 1 },
      };
    }
    const target = targetScaling(data);
    const y = data.y.map((value) => (value - target.mean) / (target.deviation || 1));
    return { ...(await fitNetwork({ ...data, y }, options, executor)), classes: new Int32Array(), target };
  },
  async outputs({ state, classCount }, x, { executor }) {
    const { classes, target, sizes } = state;
    const rowCost = sum(Array.from(sizes, (size, layer) => size * (sizes[layer + 1] ?? 0)));
    const scores = await spreadRows(executor, networkScoresTask, { model: state, x }, rowCost);
    if (classCount === 0) return scores.map((score) => target.mean + target.deviation * score);
    return amongAllClasses(softmaxRows(scores, classes.length), classes, classCount);
  },
});
