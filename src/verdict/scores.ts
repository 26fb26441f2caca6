import { argMax, range, series } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { LabelOptions } from '../dataset/labels.ts';
import { SIGNAL_NAMES, type SignalName } from '../forecast/signals.ts';
import { type ClassScores, chanceScores, classScores, scoresOfConfusion } from '../metrics/class-scores.ts';
import { type RegressionScores, regressionScores } from '../metrics/regression-scores.ts';
import { auc, type RocCurve, rocCurve } from '../metrics/roc.ts';
import { balancedScores, type DailyScores, type Headline, headline } from './daily-scores.ts';
import { type Blocks, joinedColumns } from './outcomes.ts';

const ROC_POINTS = 100;
/** An even sample of this many rows fixes the area under the curve to about 0.002. */
const ROC_ROWS = 100_000;

export interface ClassReport {
  readonly names: readonly string[];
  /** The learner's own calls, beside always calling the class that was commonest in training. */
  readonly called: ClassScores;
  readonly majorityAccuracy: number;
  /** Calling the likeliest class after balancing, beside the same calls dealt at random. */
  readonly balanced: ClassScores;
  readonly chance: ClassScores;
  /** Each class against the rest; chance is an area of 0.5. */
  readonly roc: readonly { auc: number; falsePositiveRates: number[]; truePositiveRates: number[] }[];
}

export interface SignalOutcome {
  readonly signal: SignalName;
  readonly rows: number;
  readonly meanReturn: number;
  /** The share of them that went on to rise. */
  readonly upShare: number;
}

export interface ForecastScores extends Headline {
  readonly classes?: ClassReport;
  /** The naive forecast of a price is the last close, and of anything else its training mean. */
  readonly regression?: { readonly model: RegressionScores; readonly naive: RegressionScores };
  readonly bySignal: readonly SignalOutcome[];
}

function thinned(curve: RocCurve) {
  const last = curve.thresholds.length - 1;
  const count = Math.min(ROC_POINTS, last);
  const thin = (rates: number[]) => Array.from({ length: count + 1 }, (_, i) => rates[Math.round((i * last) / count)]);
  return {
    auc: auc(curve),
    falsePositiveRates: thin(curve.falsePositiveRates),
    truePositiveRates: thin(curve.truePositiveRates),
  };
}

function rocCurves(blocks: Blocks, rowCount: number): ClassReport['roc'] {
  const step = Math.ceil(rowCount / ROC_ROWS);
  let first = 0;
  const [truth, ...probabilities] = joinedColumns(blocks, ({ target, outputs, classCount }) => {
    const rows = range(0, Math.ceil((target.length - first) / step)).map((i) => first + i * step);
    first += rows.length * step - target.length;
    const ofClass = (k: number) => series(rows.length, (i) => outputs[rows[i] * classCount + k]);
    return [series(rows.length, (i) => target[rows[i]]), ...Array.from(range(0, classCount), ofClass)];
  });
  return probabilities.map((column, k) => thinned(rocCurve(column, (i) => truth[i] === k)));
}

function classReport(blocks: Blocks, daily: DailyScores): ClassReport {
  const balanced = balancedScores(daily.confusion.map(sum));
  let called = balanced.confusion.map((counts) => counts.map(() => 0));
  let majorityHits = 0;
  for (const { target, calls, classCount, priors, fold } of blocks) {
    const { confusion } = classScores(target, calls, classCount);
    called = called.map((counts, truth) => counts.map((count, call) => count + confusion[truth][call]));
    const commonest = priors.map((prior) => argMax(prior));
    for (let row = 0; row < target.length; row++) majorityHits += Number(target[row] === commonest[fold[row]]);
  }
  return {
    names: called.length === 2 ? ['down', 'up'] : SIGNAL_NAMES,
    called: scoresOfConfusion(called),
    majorityAccuracy: majorityHits / balanced.calls,
    balanced,
    chance: chanceScores(balanced),
    roc: rocCurves(blocks, balanced.calls),
  };
}

function regressionReport(blocks: Blocks, label: LabelOptions) {
  const [truth, model, naive] = joinedColumns(blocks, (outcomes) => {
    const { target, outputs, priors, fold } = outcomes;
    const means = () => series(target.length, (row) => priors[fold[row]][0]);
    return [target, outputs, label.kind === 'price' ? outcomes.close : means()];
  });
  return { model: regressionScores(truth, model), naive: regressionScores(truth, naive) };
}

export function signalOutcomes(blocks: Blocks<'signal' | 'tradableReturn'>): SignalOutcome[] {
  const [rows, returns, rises] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  for (const { signal, tradableReturn } of blocks) {
    for (let row = 0; row < signal.length; row++) {
      rows[signal[row] + 1]++;
      returns[signal[row] + 1] += tradableReturn[row];
      rises[signal[row] + 1] += Number(tradableReturn[row] > 0);
    }
  }
  return SIGNAL_NAMES.map((signal, k) => ({
    signal,
    rows: rows[k],
    meanReturn: returns[k] / rows[k],
    upShare: rises[k] / rows[k],
  })).reverse();
}

export function scoreForecasts(blocks: Blocks, daily: DailyScores, label: LabelOptions): ForecastScores {
  const detail = () =>
    daily.confusion.length > 0
      ? { classes: classReport(blocks, daily) }
      : { regression: regressionReport(blocks, label) };
  return { ...headline(daily), ...(daily.day.length > 0 && detail()), bySignal: signalOutcomes(blocks) };
}
