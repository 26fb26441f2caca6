// What the range is forecast from. None depends on the price's level, and a number in a name is a span in bars.

import { lagged, product, quotient } from '../../core/numeric/columns.ts';
import type { FeatureContext, StockSeries } from '../../dataset/features/feature.ts';
import { volumeSpikes } from '../../dataset/features/stock-series.ts';
import type { Stock } from '../../market/market.ts';
import { barSizes } from './bar-sizes.ts';
import { type EarningsInputs, earningsInputs } from './earnings.ts';
import { guessedEarnings, marketCorrelation, marketRange, marketRanges, marketTrend } from './market-features.ts';
import { runningMean } from './running-mean.ts';
import {
  autocorrelation,
  drawdown,
  falls,
  jumpiness,
  level,
  moves,
  ORDINARY,
  rangeEcho,
  ranges,
  rangeVariability,
  size,
  staleness,
  trend,
  volume,
  youth,
} from './stock-features.ts';

const marketRange2 = marketRange(2);
const marketTrend5 = marketTrend(5);
const range20 = size(ranges, 20, ORDINARY.range);
const trend100 = trend(100);
const once =
  (compute: StockSeries): StockSeries =>
  (_, { shared }) =>
    shared(compute);
const times =
  (a: StockSeries, b: StockSeries): StockSeries =>
  (_, { shared }) =>
    product(shared(a), shared(b));

type RangeFeature = (
  stock: Stock,
  context: FeatureContext,
  ahead: EarningsInputs & { horizon: number },
) => Float64Array;

/** A stored model's weights are in this order. */
const features = {
  intercept: ({ time }) => new Float64Array(time.length).fill(1),
  range1: size(ranges, 1, ORDINARY.range),
  range4: size(ranges, 4, ORDINARY.range),
  range20: once(range20),
  range250: size(ranges, 250, ORDINARY.range),
  move40: size(moves, 40, ORDINARY.move),
  move250: size(moves, 250, ORDINARY.move),
  fall20: size(falls, 20, ORDINARY.move / 2),
  trend20: trend(20),
  trend100: once(trend100),
  trend100Squared: times(trend100, trend100),
  drawdown,
  level: once(level),
  levelByRange20: times(level, range20),
  rangeVariability,
  jumpiness,
  autocorrelation,
  staleness,
  youth,
  volume1: volume(1),
  volume5: volume(5),
  marketRange2: once(marketRange2),
  marketRange60: marketRange(60),
  marketTrend5: once(marketTrend5),
  correlatedRange: times(marketCorrelation, marketRange2),
  correlatedTrend: times(marketCorrelation, marketTrend5),
  rangeEchoAhead: (_, { shared }, { horizon }) => shared(rangeEcho)(horizon),
  rangeEchoBehind: (_, { shared }) => shared(rangeEcho)(-5),
  earningsShare: (_, __, { share }) => share,
  earningsDue: (_, __, { due }) => due,
  earningsVariance: (_, __, { variance }) => variance,
  // A guess, which `rangeInputs` replaces with the mean of all stocks wherever there is a market.
  marketEarnings: (_, __, { variance }) => guessedEarnings(variance),
} satisfies Record<string, RangeFeature>;

type RangeFeatureName = keyof typeof features;
export const RANGE_FEATURES = Object.keys(features) as RangeFeatureName[];

/** A column for each of `RANGE_FEATURES`. NaN stands for "nothing known", and counts as 0: an ordinary bar. */
export function rangeFeatures(stock: Stock, context: FeatureContext, horizon: number): Float64Array[] {
  const { shared } = context;
  const market = shared(marketRanges);
  const evidence = {
    volumeSpike: shared(volumeSpikes),
    marketRange: quotient(market, lagged(runningMean(market, 20), 1)),
  };
  const earnings = earningsInputs(stock.time, shared(barSizes), evidence, horizon);
  return Object.values<RangeFeature>(features).map((compute) => compute(stock, context, { ...earnings, horizon }));
}
