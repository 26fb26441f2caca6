import { forEachDay, range } from '../../core/numeric/arrays.ts';
import { studentTCdf } from '../../core/numeric/distributions.ts';
import { mean, standardDeviation, sum } from '../../core/numeric/statistics.ts';
import { classScores } from '../../metrics/class-scores.ts';
import { outcomesOf } from '../../verdict/outcomes.ts';
import type { Variant } from '../shared/variant.ts';

const [DOWN, UP] = [0, 1];

/** Each stock's scores, counting only the calls that have at least this probability. */
export function scoresByStock({ dataset, predictions }: Variant, confidence = 0) {
  return dataset.market.stocks.flatMap(({ symbol }, stock) => {
    const { target, calls, outputs } = outcomesOf(dataset, predictions, (row) => dataset.stock[row] === stock);
    const confident = calls.map((call, row) => (call >= 0 && outputs[2 * row + call] >= confidence ? call : -1));
    return target.length > 0
      ? { symbol, rows: target.length, upFraction: mean(target), ...classScores(target, confident, 2) }
      : [];
  });
}

/**
 * With a one-sided Student's t test: t = (mean − 0.5) / (deviation / √n). Stocks without the figure, such as those that
 * never got a down prediction, are left out.
 */
export function spreadOf(figures: readonly number[]) {
  const values = figures.filter(Number.isFinite);
  const t = (mean(values) - 0.5) / (standardDeviation(values) / Math.sqrt(values.length));
  return {
    mean: mean(values),
    deviation: standardDeviation(values),
    pValue: Number.isFinite(t) ? studentTCdf(-t, values.length - 1) : NaN,
  };
}

export function summarise(stocks: ReturnType<typeof scoresByStock>) {
  return {
    up: spreadOf(stocks.map(({ precision }) => precision[UP])),
    down: spreadOf(stocks.map(({ precision }) => precision[DOWN])),
    accuracy: spreadOf(stocks.map(({ accuracy }) => accuracy)),
    called: sum(stocks.map(({ calls }) => calls)) / sum(stocks.map(({ rows }) => rows)),
    upFraction: mean(stocks.map(({ upFraction }) => upFraction)),
  };
}

/** The same test with each day as one observation, since a sector's stocks rise and fall together. */
export function pValueByDay({ outcomes: { day, calls, target } }: Variant): number {
  const accuracies: number[] = [];
  forEachDay(day, (start, end) => {
    const called = range(start, end).filter((row) => calls[row] >= 0);
    accuracies.push(mean(called.map((row) => Number(calls[row] === target[row]))));
  });
  return spreadOf(accuracies).pValue;
}
