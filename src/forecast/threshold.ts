import { countBelow, range } from '../core/numeric/arrays.ts';
import { atMost } from '../core/numeric/random.ts';
import type { Engine, Fitted, TrainingSet } from '../learn/definition.ts';
import { holdOutRows, pickTrainingRows } from '../learn/training-set.ts';
import { type Forecaster, forecast } from './forecaster.ts';
import type { StockObservations } from './observations.ts';

const TRIAL = { validationFraction: 0.25, fittedRows: 50_000 };
const SCORED_ROWS = 2000;

/** The size that most nearly `share` of the scores exceed. It lies between two of them, since a tree has few. */
function sizeExceededBy(share: number, scores: Float64Array): number {
  const sizes = scores.map(Math.abs).sort();
  const wanted = (1 - share) * sizes.length;
  const size = sizes[Math.floor(wanted)];
  const [start, end] = [countBelow(sizes, size), sizes.lastIndexOf(size) + 1];
  const cut = wanted - start <= end - wanted ? start : end;
  return ((sizes[cut - 1] ?? 0) + (sizes[cut] ?? size)) / 2;
}

/**
 * With Q the (1 − share) quantile of |score|: threshold = Q(model, its training rows) × Q(trial, validation rows) /
 * Q(trial, its training rows). A model scores new rows less boldly than its own, and the trial fit measures by how much.
 */
export async function fitThreshold(
  forecaster: Forecaster,
  training: TrainingSet,
  observe: (positions: Int32Array) => StockObservations,
  { share, seed, engine }: { share: number; seed: number; engine: Engine },
): Promise<number> {
  async function sizeOn(positions: Int32Array, model: Fitted): Promise<number> {
    const rows = observe(atMost(SCORED_ROWS, positions, seed));
    const scores = forecaster.scorer
      ? await engine.outputs(model, rows.x)
      : (await forecast({ ...forecaster, model }, rows, engine)).score;
    return sizeExceededBy(share, scores);
  }

  const model = forecaster.scorer ?? forecaster.model;
  const own = await sizeOn(range(0, training.y.length), model);
  const [train, validation] = holdOutRows(training, TRIAL.validationFraction, seed);
  if (train.length === 0) return own;
  const fitted = atMost(TRIAL.fittedRows, train, seed);
  const trial = await engine.fit(model.spec, pickTrainingRows(training, fitted), seed);
  const [seen, unseen] = [await sizeOn(fitted, trial), await sizeOn(validation, trial)];
  return seen > 0 ? own * (unseen / seen) : own;
}
