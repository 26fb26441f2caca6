import * as z from 'zod';
import { series } from '../core/numeric/arrays.ts';
import { normalQuantile } from '../core/numeric/distributions.ts';
import { proportion } from '../core/units.ts';
import type { Observations } from '../dataset/dataset.ts';
import { type LabelOptions, thresholdsOf } from '../dataset/labels.ts';
import { type Engine, type Fitted, NO_CALL } from '../learn/definition.ts';
import { definitionOf, likeliestClasses } from '../learn/engine.ts';
import type { StockObservations } from './observations.ts';
import { forecastEachStock } from './per-stock.ts';
import { classProbabilities, type RangeScales } from './range/predict.ts';
import type { RangeModel } from './range/prior.ts';
import { BUY, HOLD, SELL, type Signals } from './signals.ts';

export const signalSchema = z.strictObject({
  rule: z
    .enum(['edge', 'likeliest', 'call'])
    .default('edge')
    .describe(
      "`edge` needs a score past a threshold fitted in the fold. `likeliest` is the likeliest class after balancing. `call` is the learner's own class, or the sign of its return.",
    ),
  share: proportion().gt(0).max(1).default(0.3).describe('For `edge`: about what share of rows get a buy or a sell.'),
});

export type SignalOptions = z.output<typeof signalSchema>;

/** All that one fold learnt, as plain data. The last fold's is a run's saved model. */
export interface Forecaster {
  readonly label: LabelOptions;
  readonly horizon: number;
  /** Forecasts the label. */
  readonly model: Fitted;
  /** Forecasts the direction. Without one, the score is read from the model's own forecast. */
  readonly scorer?: Fitted;
  /** The forecast of no skill: the training rows' class shares, or their mean target. */
  readonly prior: Float64Array;
  readonly rule: SignalOptions['rule'];
  /** How far from zero a score must be for the `edge` rule to buy or sell. */
  readonly threshold: number;
  /** Forecasts how far the price may move. `weight` is its part in the class probabilities. Models of release 0.1 have none. */
  readonly range?: { readonly model: RangeModel; readonly weight: number };
  /** Where each stock has its own, the models above serve only the stocks that are not listed here. */
  readonly byStock?: readonly { readonly symbol: string; readonly forecaster: Forecaster }[];
}

export interface Forecast {
  /** Each row's probability of each class, or its one value. */
  readonly outputs: Float64Array;
  /** Each row's class as the learner itself calls it, perhaps NO_CALL; for a regression, the return it expects. */
  readonly calls: Float64Array | Int8Array;
  readonly score: Float64Array;
  readonly scales?: RangeScales;
}

/** Keeps a forest's unanimous vote from reading as an endless drift. */
const probit = (probability: number) => normalQuantile(Math.min(0.995, Math.max(0.005, probability)));

/**
 * μ/σ of the normal distribution with P(return < low) = sell and P(return > high) = buy, which comes to
 * (−low × probit(buy) − high × probit(sell)) / (high − low). Unlike buy − sell, it does not move with volatility.
 */
function impliedDrift(sell: number, buy: number, low: number, high: number): number {
  return (-low * probit(buy) - high * probit(sell)) / (high - low);
}

function expectedReturns({ label }: Forecaster, outputs: Float64Array, { close }: Observations): Float64Array {
  return label.kind === 'price' && close ? outputs.map((price, row) => price / close[row] - 1) : outputs;
}

function impliedScores(forecaster: Forecaster, outputs: Float64Array, rows: Observations): Float64Array {
  const { label, prior, model, horizon } = forecaster;
  if (model.classCount === 0) {
    const baseline = label.kind === 'price' ? 0 : prior[0];
    const span = Math.sqrt(Math.max(1, horizon));
    return expectedReturns(forecaster, outputs, rows).map(
      (move, row) => (move - baseline) / (rows.volatility[row] * span) || 0,
    );
  }
  const { sellBelow = -1, buyAbove = 1 } = label.kind === 'move' ? label : {};
  const last = model.classCount - 1;
  const drift = (probabilities: Float64Array, at: number) =>
    impliedDrift(probabilities[at], probabilities[at + last], sellBelow, buyAbove);
  const baseline = drift(prior, 0);
  return series(rows.x.rowCount, (row) => drift(outputs, row * model.classCount) - baseline);
}

async function callsOf(forecaster: Forecaster, outputs: Float64Array, rows: Observations, engine: Engine) {
  const { model } = forecaster;
  if (model.classCount === 0) return expectedReturns(forecaster, outputs, rows);
  return definitionOf(model.spec).decide ? engine.predict(model, rows.x) : likeliestClasses(outputs, model.classCount);
}

/** The one path from observations to a forecast, for the backtest and for today alike. */
export async function forecast(forecaster: Forecaster, rows: StockObservations, engine: Engine): Promise<Forecast> {
  if (forecaster.byStock) return forecastEachStock(forecaster, rows, (own, itsRows) => forecast(own, itsRows, engine));
  const { model, scorer } = forecaster;
  const outputs = await engine.outputs(model, rows.x);
  return {
    outputs,
    calls: await callsOf(forecaster, outputs, rows, engine),
    score: scorer ? await engine.outputs(scorer, rows.x) : impliedScores(forecaster, outputs, rows),
  };
}

/** Adds the ranges' scales to a forecast, and averages the class probabilities that they imply with the learner's. */
export function withRanges(
  { label, range }: Pick<Forecaster, 'label' | 'range'>,
  made: Forecast,
  scales: RangeScales | undefined,
): Forecast {
  if (!range || !scales) return made;
  const thresholds = thresholdsOf(label);
  if (!thresholds || range.weight === 0) return { ...made, scales };
  const outputs = classProbabilities(range.model, scales, thresholds);
  for (let i = 0; i < outputs.length; i++)
    outputs[i] = range.weight * outputs[i] + (1 - range.weight) * made.outputs[i];
  const calls = likeliestClasses(outputs, 3);
  for (let row = 0; row < calls.length; row++) if (made.calls[row] === NO_CALL) calls[row] = NO_CALL;
  return { ...made, outputs, calls, scales };
}

/** The class whose probability most exceeds its frequency in training: the likeliest, had the classes been balanced. */
export function balancedClass(outputs: Float64Array, at: number, prior: Float64Array): number {
  let best = 0;
  for (let k = 1; k < prior.length; k++) if (outputs[at + k] / prior[k] > outputs[at + best] / prior[best]) best = k;
  return best;
}

export function signalsOf(
  { rule, threshold, prior }: Pick<Forecaster, 'rule' | 'threshold' | 'prior'>,
  { outputs, calls, score }: Forecast,
): Int8Array {
  const classCount = prior.length > 1 ? prior.length : 0;
  const signalOfClass = classCount === 2 ? [SELL, BUY] : [SELL, HOLD, BUY];
  const rules: Record<typeof rule, (row: number) => number> = {
    edge: (row) => (Math.abs(score[row]) > threshold ? Math.sign(score[row]) : HOLD),
    likeliest: (row) =>
      classCount > 0 ? signalOfClass[balancedClass(outputs, row * classCount, prior)] : Math.sign(score[row]),
    call: (row) => (classCount > 0 ? signalOfClass[calls[row]] : Math.sign(calls[row])),
  };
  return new Int8Array(
    series(score.length, (row) => (classCount > 0 && calls[row] === NO_CALL ? HOLD : rules[rule](row))),
  );
}

/** A forecast in the shape that strategies and files take: always three probabilities, or else an expected return. */
export function tradingColumns(
  { outputs, calls }: Forecast,
  classCount: number,
): Pick<Signals, 'probabilities' | 'expectedReturn'> {
  if (classCount === 0) return { expectedReturn: calls as Float64Array };
  if (classCount === 3) return { probabilities: outputs };
  const probabilities = new Float64Array(3 * calls.length);
  for (let row = 0; row < calls.length; row++) {
    probabilities[3 * row] = outputs[2 * row];
    probabilities[3 * row + 2] = outputs[2 * row + 1];
  }
  return { probabilities };
}
