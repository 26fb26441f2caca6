import { positionsWhere, series } from '../../../core/numeric/arrays.ts';
import { covariance, mean, standardDeviation } from '../../../core/numeric/statistics.ts';
import type { Stock } from '../../../market/market.ts';
import type { Feature, StockSeries } from '../feature.ts';
import { feature } from '../feature.ts';
import { autocorrelationScore, bySlices, isSameDate, meanPrice, meanVolume, productScore, SLICES } from './slices.ts';

export const MONTH = 30;
/** Scores of the same prices can differ by this share through rounding. */
const ROUNDING = 1e-12;

export type Scenario = 1 | 2;

const SCORES: Record<Scenario, StockSeries> = {
  1: (stock) => bySlices(stock, productScore),
  2: (stock) => bySlices(stock, autocorrelationScore),
};

/** The last bar of each date. That of the final date may not be its last for good. */
export function closingBars({ time }: Stock): Int32Array {
  return positionsWhere(time.length, (bar) => !isSameDate(time[bar], time[bar + 1]));
}

/** At each bar, a summary of the closing scores of the 30 dates before its own, oldest first. */
function ofPastMonth(scenario: Scenario, summary: (scores: Float64Array) => number): StockSeries {
  return (_, { shared }) => {
    const [scores, closing] = [shared(SCORES[scenario]), shared(closingBars)];
    const daily = series(closing.length, (date) => scores[closing[date]]);
    const summaries = new Float64Array(scores.length).fill(NaN);
    for (let date = MONTH; date < closing.length; date++) {
      if (Number.isNaN(daily[date - MONTH])) continue;
      summaries.fill(summary(daily.subarray(date - MONTH, date)), closing[date - 1] + 1, closing[date] + 1);
    }
    return summaries;
  };
}

const YARDSTICKS = [
  ...[1, 7, MONTH].map((days) => ({
    name: `${days}_ago`,
    title: `that of ${days} ${days > 1 ? 'days' : 'day'} ago`,
    summary: (scores: Float64Array) => scores[MONTH - days],
  })),
  { name: 'mean', title: 'its 30-day mean', summary: mean },
];

/** 1 where the score exceeds that of 1, 7 and 30 days ago, and the month's mean. */
export function eigenVotes(scenario: Scenario): Feature[] {
  return YARDSTICKS.map(({ name, title, summary }) => ({
    name: `eigen${scenario}_above_${name}`,
    title: `the eigenvalue score against ${title}`,
    warmUp: SLICES + MONTH,
    compute(stock, context) {
      const scores = context.shared(SCORES[scenario]);
      const yardsticks = ofPastMonth(scenario, summary)(stock, context);
      return yardsticks.map((level, bar) => (Number.isNaN(level) ? NaN : +(scores[bar] > level * (1 + ROUNDING))));
    },
  }));
}

const SUMMARIES = {
  mean,
  variance: (scores: Float64Array) => covariance(scores, scores),
  deviation: standardDeviation,
};

const scoreFeatures = (scenario: Scenario): Feature[] => [
  feature(`eigen${scenario}`, 'eigenvalue score', SLICES, (_, { shared }) => shared(SCORES[scenario])),
  ...Object.entries(SUMMARIES).map(([name, summary]) =>
    feature(
      `eigen${scenario}_${name}`,
      `30-day ${name} of the eigenvalue score`,
      SLICES + MONTH,
      ofPastMonth(scenario, summary),
    ),
  ),
];

function volumeFeature(name: string, direction: 1 | -1): Feature {
  const compute = (stock: Stock) => bySlices(stock, (slices) => meanVolume(slices, direction));
  return feature(`${name}_volume`, `mean volume of ${name} slices`, SLICES, compute, 'volume');
}

/** What the method keeps of each day, in both scenarios. */
export const eigenScores: readonly Feature[] = [
  ...scoreFeatures(1),
  ...scoreFeatures(2),
  feature('slice_mean', 'mean price of the slices', SLICES, (stock) => bySlices(stock, meanPrice)),
  volumeFeature('rising', 1),
  volumeFeature('falling', -1),
];
