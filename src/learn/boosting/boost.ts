import { range } from '../../core/numeric/arrays.ts';
import { deriveSeed } from '../../core/numeric/random.ts';
import { normalised, sum } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { constantForecast, MIN_PROBABILITY, totalLoss } from '../targets.ts';
import { type Ensemble, links } from '../tree/ensemble.ts';
import { addLeafValues } from '../tree/predict.ts';
import type { Tree } from '../tree/tree.ts';
import { type BoostedTree, histogramGrower, treeParamsFactory } from './grower.ts';
import { type BoostingOptions, sharesTrees } from './options.ts';
import type { RunStep } from './steps.ts';
import type { BoostingWorkspace } from './workspace.ts';

/** The forecast before any tree. A class that has no rows still needs a logarithm. */
function priorOf(data: TrainingSet): Float64Array {
  const forecast = constantForecast(data);
  return data.classCount === 0 ? forecast : forecast.map((probability) => Math.max(probability, MIN_PROBABILITY));
}

function startOf(prior: Float64Array, classCount: number): Pick<Ensemble, 'base' | 'link'> {
  if (classCount === 0) return { base: prior, link: 'identity' };
  if (classCount === 2) return { base: Float64Array.of(Math.log(prior[1] / prior[0])), link: 'logistic' };
  return { base: prior.map(Math.log), link: 'softmax' };
}

function gainImportances(grown: readonly BoostedTree[]): Float64Array {
  return normalised(grown[0].gains.map((_, column) => sum(grown.map((tree) => tree.gains[column]))));
}

export function boost(
  workspace: BoostingWorkspace,
  validation: TrainingSet | undefined,
  options: BoostingOptions,
  run: RunStep,
): Ensemble {
  const { rounds, rowShare, patience = Infinity, seed } = options;
  const { y, classCount } = workspace.data;
  const prior = priorOf(workspace.data);
  const start = startOf(prior, classCount);
  // Of two classes, only the second needs trees.
  const outputs = [...range(prior.length - start.base.length, prior.length)];
  const isShared = sharesTrees(options, classCount);
  const paramsFor = treeParamsFactory(workspace, options);
  const grow = histogramGrower(workspace, options, run);
  const bestRoundsAfter = validation && earlyStopping(validation, start);

  run('cutColumns', options.bins);
  run('binRows');
  for (const [output, value] of prior.entries())
    workspace.forecasts.fill(value, output * y.length, (output + 1) * y.length);
  const grown: BoostedTree[][] = [];
  let bestRounds = 0;
  for (let round = 0; round < rounds && round - bestRounds < patience; round++) {
    if (round === 0 || rowShare < 1) run('drawRows', rowShare, deriveSeed(seed, round));
    run('startRound', outputs[0]);
    const choosing = isShared ? [round % classCount] : outputs;
    const treeParams = choosing.map((output) => paramsFor(round, output));
    grown.push(treeParams.map(grow));
    bestRounds = bestRoundsAfter?.(grown[round].map(({ tree }) => tree)) ?? grown.length;
  }

  const best = grown.slice(0, bestRounds).flat();
  return {
    ...start,
    trees: best.map(({ tree }) => tree),
    treeOutputs: Int32Array.from(best, (_, i) => (isShared ? 0 : i % outputs.length)),
    scale: 1,
    importances: gainImportances(best),
  };
}

/** Takes each round's trees, and returns the number of rounds with the lowest validation loss so far. */
function earlyStopping(validation: TrainingSet, { base, link }: Pick<Ensemble, 'base' | 'link'>) {
  const { x, y } = validation;
  const margins = new Float64Array(y.length * base.length).map((_, cell) => base[cell % base.length]);
  let best = { rounds: 0, loss: Infinity };
  let rounds = 0;
  return (trees: readonly Tree[]): number => {
    addLeafValues(trees, [...trees.keys()], x, margins);
    const loss = totalLoss(links[link](margins, base.length), validation);
    rounds++;
    if (loss < best.loss) best = { rounds, loss };
    return best.rounds;
  };
}
