import { lead, runCrew, takePart } from '../../../compute/crew.ts';
import type { Executor, Task } from '../../../compute/executor.ts';
import { pick, range } from '../../../numeric/arrays.ts';
import { addScaled, dot } from '../../../numeric/grid.ts';
import { Random } from '../../../numeric/random.ts';
import { sum } from '../../../numeric/statistics.ts';
import type { TrainingSet } from '../../definition.ts';
import { type WeightedRows, weightedRows } from '../weighted-rows.ts';
import { adam } from './adam.ts';
import { layersOf, type Network, randomise } from './layers.ts';
import { newWorkspace, Trainer, type Workspace } from './workspace.ts';

/** In rows times parameters. A smaller batch takes less time than threads need to meet over it. */
const BATCH_WORTH_SHARING = 100_000;

interface TrainingOptions {
  readonly strength: number;
  readonly learningRate: number;
  readonly batchSize: number;
  readonly maxEpochs: number;
  readonly patience: number;
  readonly tolerance: number;
  readonly seed: number;
}

interface Job {
  readonly workspace: Workspace;
  readonly held?: WeightedRows;
  readonly options: TrainingOptions;
}

export interface Trained {
  readonly parameters: Float64Array;
  /** The epoch whose parameters these are. */
  readonly epochs: number;
}

/** Returns the function that learns from all rows once, in a new order, and gives their mean loss. */
function epochLearner({ workspace, options }: Job, trainer: Trainer, random: Random): () => number {
  const { network, epoch, batch, shardSums, signals } = workspace;
  const { strength, learningRate, batchSize } = options;
  const step = adam(network.parameters, learningRate);
  const total = shardSums[0];
  const gradients = layersOf(network.sizes, total);
  const withoutBiases = layersOf(network.sizes, network.parameters).map(({ values, columnCount }) =>
    values.subarray(0, -columnCount),
  );

  function learnBatch(start: number, end: number): number {
    batch.set([start, end]);
    lead(signals, trainer);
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
      loss += learnBatch(start, Math.min(rowCount, start + batchSize));
    return loss / sum(epoch.weights);
  };
}

/** Trains until the loss stalls: that on `held` if given, and then the best epoch's parameters are returned. */
function leadTraining(job: Job, trainer: Trainer): Trained {
  const { workspace, held, options } = job;
  const { parameters } = workspace.network;
  const random = new Random(options.seed);
  randomise(workspace.network, random);
  const learnEpoch = epochLearner(job, trainer, random);
  let best = { parameters, epochs: 0 };
  let lowestLoss = Infinity;
  for (let epochs = 1, stalled = 0; epochs <= options.maxEpochs && stalled <= options.patience; epochs++) {
    const trainingLoss = learnEpoch();
    const loss = held ? trainer.lossOn(held) / sum(held.weights) : trainingLoss;
    stalled = loss < lowestLoss - options.tolerance ? 0 : stalled + 1;
    if (loss < lowestLoss || !held) best = { parameters: parameters.slice(), epochs };
    lowestLoss = Math.min(loss, lowestLoss);
  }
  return best;
}

export const networkTask: Task<Job, Trained | undefined> = {
  name: 'train-network',
  run: (job) =>
    takePart(
      job.workspace.signals,
      () => new Trainer(job.workspace),
      (trainer) => leadTraining(job, trainer),
    ),
};

export function train(
  network: Network,
  { kept, held }: { kept: TrainingSet; held?: TrainingSet },
  options: TrainingOptions,
  executor: Executor,
): Promise<Trained> {
  const workspace = newWorkspace(network, kept, options.batchSize);
  const isShared = executor.sharesMemory && options.batchSize * network.parameters.length >= BATCH_WORTH_SHARING;
  const threads = isShared ? Math.min(executor.slots, workspace.shardSums.length) : 1;
  const job = { workspace, held: held && weightedRows(held), options };
  return runCrew(executor, networkTask, job, { signals: workspace.signals, threads });
}
