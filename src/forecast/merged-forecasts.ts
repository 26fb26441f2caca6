import { positionsWhere } from '../core/numeric/arrays.ts';
import { mean } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { NO_CALL } from '../learn/definition.ts';
import { likeliestClasses } from '../learn/engine.ts';
import type { Fold } from '../validation/fold.ts';
import { type Forecast, type Forecaster, signalsOf } from './forecaster.ts';
import type { RangeScales } from './range/predict.ts';

/**
 * The folds' forecasts in the order of the dataset. Each fold's is taken in as it comes, so that none is held twice. A
 * row that several folds tested gets the mean of their outputs, scores and scales, and its call and signal follow from those.
 */
export class MergedForecasts {
  /** Each column runs from this row of the dataset to the last that any fold tests. */
  readonly #firstRow: number;
  readonly #timesTested: Uint16Array;
  readonly #abstained: Uint8Array;
  readonly #sums: Omit<Forecast, 'scales'>;
  #scales?: RangeScales;
  /** Those of the first fold to test the row. */
  readonly #signal: Int8Array;
  readonly #fold: Int32Array;

  constructor({ day, classCount }: Dataset, folds: readonly Fold[]) {
    let [first, end] = [day.length, 0];
    for (const fold of folds) {
      const test = fold.test();
      if (test.length > 0) [first, end] = [Math.min(first, test[0]), Math.max(end, test[test.length - 1] + 1)];
    }
    const length = Math.max(0, end - first);
    this.#firstRow = first;
    this.#timesTested = new Uint16Array(length);
    this.#abstained = new Uint8Array(length);
    this.#sums = {
      outputs: new Float64Array(length * Math.max(1, classCount)),
      calls: classCount > 0 ? new Int8Array(length) : new Float64Array(length),
      score: new Float64Array(length),
    };
    this.#signal = new Int8Array(length);
    this.#fold = new Int32Array(length);
  }

  /** A row's folds come from the last to the first, and `fromLast` counts the fitted ones that way, from 0. */
  add(fromLast: number, rows: Int32Array, made: Forecast & { readonly signal: Int8Array }): void {
    const [first, times] = [this.#firstRow, this.#timesTested];
    if (made.scales)
      this.#scales ??= { volatility: new Float64Array(times.length), scale: new Float64Array(times.length) };
    const added = columnsOf(made);
    columnsOf({ ...this.#sums, scales: this.#scales }).forEach((sums, column) => {
      const [values, width] = [added[column], sums.length / times.length];
      for (let i = 0; i < rows.length; i++) {
        for (let k = 0; k < width; k++) sums[(rows[i] - first) * width + k] += values[i * width + k];
      }
    });
    for (let i = 0; i < rows.length; i++) {
      const at = rows[i] - first;
      if (made.calls[i] === NO_CALL) this.#abstained[at] = 1;
      if (times[at]++ > 0) continue;
      this.#signal[at] = made.signal[i];
      this.#fold[at] = fromLast;
    }
  }

  /** `folds` are those that were added, from the first to the last. */
  finish(folds: readonly Pick<Forecaster, 'prior' | 'threshold'>[], rule: Forecaster['rule']) {
    const times = this.#timesTested;
    const tested = positionsWhere(times.length, (at) => times[at] > 0);
    const hasRepeats = times.some((count) => count > 1);
    function compacted<Values extends Float64Array | Int32Array | Int8Array | Uint8Array>(
      values: Values,
      isSum = false,
    ) {
      if (tested.length === times.length && !hasRepeats) return values;
      const width = values.length / times.length;
      for (let i = 0, cell = 0; i < tested.length; i++) {
        const divisor = isSum ? times[tested[i]] : 1;
        for (let k = 0; k < width; k++) values[cell++] = values[tested[i] * width + k] / divisor;
      }
      return values.slice(0, tested.length * width) as Values;
    }
    const means = <Sums extends Record<string, Forecast['calls']>>(sums: Sums) =>
      Object.fromEntries(Object.entries(sums).map(([name, values]) => [name, compacted(values, true)])) as Sums;
    const made = { ...means(this.#sums), scales: this.#scales && means(this.#scales) };
    const fold = compacted(this.#fold);
    const signal = hasRepeats ? decideAgain(made, compacted(this.#abstained), folds, rule) : compacted(this.#signal);
    for (let i = 0; i < fold.length; i++) {
      fold[i] = folds.length - 1 - fold[i];
      tested[i] += this.#firstRow;
    }
    return { ...made, row: tested, signal, fold };
  }
}

function columnsOf({ outputs, calls, score, scales }: Forecast) {
  return [outputs, calls, score, ...(scales ? [scales.volatility, scales.scale] : [])];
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
