import { positionsWhere } from '../core/numeric/arrays.ts';
import { mean } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { NO_CALL } from '../learn/definition.ts';
import { likeliestClasses } from '../learn/engine.ts';
import type { Fold } from '../validation/fold.ts';
import { type Forecast, type Forecaster, signalsOf } from './forecaster.ts';
import { emptyRanges, RANGE_NAMES, type Ranges } from './range/predict.ts';

/**
 * The folds' forecasts in the order of the dataset. Each fold's is taken in as it comes, so that none is held twice. A
 * row that several folds tested gets the mean of their outputs and scores, and its call and signal follow from those.
 */
export class MergedForecasts {
  /** The rows that any fold may test, and by row of the dataset, the position among those. */
  readonly #rows: Int32Array;
  readonly #positionOf: Int32Array;
  readonly #timesTested: Uint16Array;
  readonly #abstained: Uint8Array;
  readonly #sums: Omit<Forecast, 'ranges'>;
  #ranges?: Ranges;
  /** Those of the first fold to be added. */
  readonly #signal: Int8Array;
  readonly #fold: Int32Array;
  #foldCount = 0;

  constructor({ day, classCount }: Dataset, folds: readonly Fold[]) {
    const positionOf = new Int32Array(day.length);
    for (const fold of folds) for (const row of fold.test()) positionOf[row] = 1;
    this.#rows = positionsWhere(day.length, (row) => positionOf[row] === 1);
    const { length } = this.#rows;
    for (let at = 0; at < length; at++) positionOf[this.#rows[at]] = at;
    this.#positionOf = positionOf;
    this.#timesTested = new Uint16Array(length);
    this.#abstained = new Uint8Array(length);
    this.#sums = {
      outputs: new Float64Array(length * Math.max(1, classCount)),
      calls: new Float64Array(length),
      score: new Float64Array(length),
    };
    this.#signal = new Int8Array(length);
    this.#fold = new Int32Array(length);
  }

  /** Folds come from the last to the first. */
  add(test: Int32Array, made: Forecast & { readonly signal: Int8Array }): void {
    const positions = test.map((row) => this.#positionOf[row]);
    if (made.ranges) this.#ranges ??= emptyRanges(this.#rows.length);
    const added = columnsOf(made);
    columnsOf({ ...this.#sums, ranges: this.#ranges }).forEach((sums, column) => {
      const [values, width] = [added[column], sums.length / this.#rows.length];
      for (let i = 0; i < positions.length; i++) {
        for (let k = 0; k < width; k++) sums[positions[i] * width + k] += values[i * width + k];
      }
    });
    positions.forEach((at, i) => {
      if (made.calls[i] === NO_CALL) this.#abstained[at] = 1;
      if (this.#timesTested[at]++ > 0) return;
      this.#signal[at] = made.signal[i];
      this.#fold[at] = this.#foldCount;
    });
    this.#foldCount++;
  }

  /** `folds` are those that were added, from the first to the last. */
  finish(folds: readonly Pick<Forecaster, 'prior' | 'threshold'>[], rule: Forecaster['rule']) {
    const times = this.#timesTested;
    // A fold with nothing to learn from leaves its rows untested.
    const tested = positionsWhere(times.length, (at) => times[at] > 0);
    function compacted<Values extends Float64Array | Int32Array | Int8Array | Uint8Array>(
      values: Values,
      isSum = false,
    ) {
      const width = values.length / times.length || 1;
      for (let i = 0, cell = 0; i < tested.length; i++) {
        const divisor = isSum ? times[tested[i]] : 1;
        for (let k = 0; k < width; k++) values[cell++] = values[tested[i] * width + k] / divisor;
      }
      return values.subarray(0, tested.length * width) as Values;
    }
    const means = <Sums extends Record<string, Float64Array>>(sums: Sums) =>
      Object.fromEntries(Object.entries(sums).map(([name, values]) => [name, compacted(values, true)])) as Sums;
    const made = { ...means(this.#sums), ranges: this.#ranges && means(this.#ranges) };
    const fold = compacted(this.#fold);
    for (let i = 0; i < fold.length; i++) fold[i] = folds.length - 1 - fold[i];
    const signal = times.some((count) => count > 1)
      ? decideAgain(made, compacted(this.#abstained), folds, rule)
      : compacted(this.#signal);
    return { ...made, row: compacted(this.#rows), signal, fold };
  }
}

function columnsOf({ outputs, calls, score, ranges }: Forecast): Float64Array[] {
  return [outputs, calls, score, ...(ranges ? RANGE_NAMES.map((name) => ranges[name]) : [])];
}

/** The call and signal of forecasts that are the mean of several folds'. A learner that may abstain does so if any fold did. */
function decideAgain(
  merged: Forecast,
  abstained: Uint8Array,
  folds: readonly Pick<Forecaster, 'prior' | 'threshold'>[],
  rule: Forecaster['rule'],
): Int8Array {
  const prior = folds[0].prior.map((_, k) => mean(folds.map((fold) => fold.prior[k])));
  if (prior.length > 1) {
    merged.calls.set(likeliestClasses(merged.outputs, prior.length));
    for (let row = 0; row < abstained.length; row++) if (abstained[row]) merged.calls[row] = NO_CALL;
  }
  return signalsOf({ rule, threshold: mean(folds.map((fold) => fold.threshold)), prior }, merged);
}
