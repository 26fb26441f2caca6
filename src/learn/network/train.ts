import type { Executor } from '../../core/executor.ts';
import { pick, range } from '../../core/numeric/arrays.ts';
import { addScaled, dot } from '../../core/numeric/grid.ts';
import { Random } from '../../core/numeric/random.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { runTeam, teamTask } from '../../core/thread-team.ts';
import type { TrainingSet } from '../definition.ts';
import { type WeightedRows, weightedRows } from '../training-set.ts';
import { layersOf, type Network, randomise } from './layers.ts';
import type { NetworkOptions } from './neural-network.ts';
import { type NetworkWorkspace, newTrainer, newWorkspace } from './workspace.ts';

/** In rows times parameters. A smaller batch takes less time than threads need to meet over it. */
const BATCH_WORTH_SHARING = 100_000;

interface Job {
  readonly workspace: NetworkWorkspace;
  readonly validation?: WeightedRows;
  readonly options: NetworkOptions;
}

export interface Trained {
  readonly parameters: Float64Array;
  /** The epoch whose parameters these are. */
  readonly epochs: number;
}

/** Returns the function that learns from all rows once, in a new order, and gives their mean loss. */
function epochRunner({ workspace, options }: Job, computeGradients: () => void, random: Random): () => number {
  const { network, epoch, batch, shardSums } = workspace;
  const { strength, learningRate, batchSize } = options;
  const step = adam(network.parameters, learningRate);
  const total = shardSums[0];
  const gradients = layersOf(network.sizes, total);
  const withoutBiases = layersOf(network.sizes, network.parameters).map(({ values, columnCount }) =>
    values.subarray(0, -columnCount),
  );

  function trainBatch(start: number, end: number): number {
    batch.set([start, end]);
    computeGradients();
    for (const sums of shardSums.slice(1)) addScaled(total, sums);
    let loss = total[total.length - 1];
    withoutBiases.forEach((weights, layer) => {
      addScaled(gradients[layer].values.subarray(0, weights.length), weights, strength);
      loss += (strength * dot(weights, weights)) / 2;
    });
    const weight = sum(epoch.weights.subarray(start, end));
    if (weight > 0) step(total, 1 / weight);
    return loss;
  }

  const byRow = [epoch.x.storedRows as Int32Array, epoch.y, epoch.weights];
  const unshuffled = byRow.map((values) => values.slice());
  return () => {
    const rowCount = epoch.y.length;
    const order = random.shuffle(range(0, rowCount));
    for (const [i, values] of byRow.entries()) values.set(pick(unshuffled[i], order));
    let loss = 0;
    for (let start = 0; start < rowCount; start += batchSize)
      loss += trainBatch(start, Math.min(rowCount, start + batchSize));
    return loss / sum(epoch.weights);
  };
}

/** Trains until the loss stalls. With `validation` it watches that loss, and returns the best epoch's parameters. */
function leadTraining(job: Job, step: () => void, trainer: ReturnType<typeof newTrainer>): Trained {
  const { workspace, validation, options } = job;
  const { parameters } = workspace.network;
  const random = new Random(options.seed);
  randomise(workspace.network, random);
  const runEpoch = epochRunner(job, step, random);
  let best = { parameters, epochs: 0 };
  let lowestLoss = Infinity;
  for (let epochs = 1, stalled = 0; epochs <= options.maxEpochs && stalled <= options.patience; epochs++) {
    const trainingLoss = runEpoch();
    const loss = validation ? trainer.lossOn(validation) / sum(validation.weights) : trainingLoss;
    stalled = loss < lowestLoss - options.tolerance ? 0 : stalled + 1;
    if (loss < lowestLoss || !validation) best = { parameters: parameters.slice(), epochs };
    lowestLoss = Math.min(loss, lowestLoss);
  }
  return best;
}

export const networkTask = teamTask('train-network', (job: Job) => newTrainer(job.workspace), leadTraining);

export function trainNetwork(
  network: Network,
  { train, validation }: { train: TrainingSet; validation?: TrainingSet },
  options: NetworkOptions,
  executor: Executor,
): Promise<Trained> {
  const workspace = newWorkspace(network, train, options.batchSize);
  const isShared = executor.sharesMemory && options.batchSize * network.parameters.length >= BATCH_WORTH_SHARING;
  const threads = isShared ? Math.min(executor.slots, workspace.shardSums.length) : 1;
  const job = { workspace, validation: validation && weightedRows(validation), options };
  return runTeam(executor, networkTask, job, { shardCount: workspace.shardSums.length, threads });
}

/** Adam (Kingma and Ba, 2015) with its usual constants. Returns the function that takes one step, in place. */
function adam(parameters: Float64Array, learningRate: number): (gradient: Float64Array, scale: number) => void {
  const means = new Float64Array(parameters.length);
  const squares = new Float64Array(parameters.length);
  let steps = 0;
  return (gradient, scale) => {
    steps++;
    const rate = (learningRate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
    for (let i = 0; i < parameters.length; i++) {
      const scaledGradient = gradient[i] * scale;
      means[i] = 0.9 * means[i] + 0.1 * scaledGradient;
      squares[i] = 0.999 * squares[i] + 0.001 * scaledGradient * scaledGradient;
      parameters[i] -= (rate * means[i]) / (Math.sqrt(squares[i]) + 1e-8);
    }
  };
}
