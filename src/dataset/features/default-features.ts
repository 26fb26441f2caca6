// Every one is scale-free: a price level would tell a model the stock and the date, and nothing about new ones.

import { absolute, clamped, difference, lagged, logarithm, product, quotient } from '../../core/numeric/columns.ts';
import { rollingMax, rollingMin } from '../../indicators/rolling-range.ts';
import type { OptionalColumn } from '../../market/market.ts';
import { MIN_VOLATILITY, trailingMean, volatilityOf } from '../moves.ts';
import type { Feature, StockSeries } from './feature.ts';
import {
  barRange,
  beta,
  echo,
  marketMoves,
  newsStrength,
  ownReturns,
  relativeVolume,
  returns,
  surprises,
  volatility,
  volumeSpikes,
  YEAR_BARS,
} from './stock-series.ts';

/** Longer windows use as many bars as there are, so a new listing gets forecasts after a month. */
const WARM_UP = 20;
/** Log volume this far above usual marks a bar as news. */
const NEWS_VOLUME = 0.6;

function feature(name: string, title: string, compute: StockSeries, ...needs: OptionalColumn[]): Feature {
  return { name, title, compute, needs, warmUp: WARM_UP };
}

const ranked = (plain: Feature): Feature => ({ ...plain, rankedAcrossStocks: true });
const netOfMarket = (plain: Feature): Feature => ({
  ...plain,
  title: `${plain.title} net of the market`,
  titleAlone: plain.title,
});
const logSize = (sizes: Float64Array) => logarithm(sizes, MIN_VOLATILITY);
const lastQuarters = (count: number) => Array.from({ length: count }, (_, i) => i + 1);

/** The mean return from a year ago to a month ago; the last month tends to reverse. */
const momentumOf = (moves: Float64Array) => lagged(trailingMean(moves, YEAR_BARS - 20), 20);

const size: Feature[] = [
  ...[5, 20, 60, 250].map((bars) =>
    feature(
      `range_${bars}`,
      `daily range over ${bars} bars`,
      (_, { shared }) => logSize(trailingMean(shared(barRange), bars)),
      'range',
    ),
  ),
  ...[5, 20, 120].map((bars) =>
    feature(`move_${bars}`, `average move over ${bars} bars`, (_, { shared }) =>
      logSize(trailingMean(absolute(shared(returns)), bars)),
    ),
  ),
  feature('volatility_1000', 'long-run volatility', (_, { shared }) => logSize(volatilityOf(shared(returns), 1000))),
  netOfMarket(feature('own_volatility_60', 'volatility', (_, { shared }) => logSize(volatilityOf(shared(ownReturns))))),
  feature('downside_20', 'size of recent falls', (_, { shared }) =>
    logSize(volatilityOf(clamped(shared(returns), -Infinity, 0), 20)),
  ),
  feature('swing_10', 'usual 10-bar swing', (_, { shared }) =>
    logSize(trailingMean(absolute(trailingMean(shared(returns), 10)), 2 * YEAR_BARS)),
  ),
  feature('beta', 'sensitivity to the market (beta)', (_, { shared }) => shared(beta)),
];

const trend: Feature[] = [
  ...[5, 20, 60].map((bars) =>
    feature(`return_${bars}`, `${bars}-bar return for its risk`, (_, { shared }) =>
      quotient(trailingMean(shared(returns), bars), shared(volatility), Math.sqrt(bars)),
    ),
  ),
  ...[5, 20].map((bars) =>
    netOfMarket(
      feature(`own_return_${bars}`, `${bars}-bar return`, (_, { shared }) => trailingMean(shared(surprises), bars)),
    ),
  ),
  netOfMarket(feature('own_momentum', '250-bar momentum', (_, { shared }) => momentumOf(shared(surprises)))),
  ranked(
    feature('momentum_rank', '250-bar momentum against other stocks', (_, { shared }) => momentumOf(shared(returns))),
  ),
  ranked(
    feature('return_5_rank', '5-bar return against other stocks', (_, { shared }) => trailingMean(shared(returns), 5)),
  ),
  feature('market_return_20', "the market's 20-bar return", (_, { shared }) =>
    quotient(trailingMean(shared(marketMoves), 20), volatilityOf(shared(marketMoves)), Math.sqrt(20)),
  ),
  feature('from_high_250', 'price against its 250-bar high', ({ close }) =>
    logarithm(quotient(close, rollingMax(close, YEAR_BARS))),
  ),
  feature('from_low_20', 'rise from the 20-bar low', ({ close }, { shared }) =>
    quotient(logarithm(quotient(close, rollingMin(close, 20))), shared(volatility)),
  ),
  feature(
    'close_in_range_5',
    "recent closes within the day's range",
    ({ high, low, close }) => trailingMean(quotient(difference(close, low), difference(high, low)), 5),
    'range',
  ),
];

const ofVolume = [
  feature('volume_5', 'recent volume against its usual level', (_, { shared }) =>
    trailingMean(shared(relativeVolume), 5),
  ),
  feature('news_30', 'recent moves on heavy volume', (_, { shared }) =>
    logarithm(trailingMean(shared(newsStrength), 30), 0.02),
  ),
  feature('quiet_return_10', '10-bar return on ordinary volume', (_, { shared }) => {
    const spikes = shared(volumeSpikes);
    const quietMoves = shared(surprises).map((move, bar) => (spikes[bar] > NEWS_VOLUME ? 0 : move));
    return trailingMean(quietMoves, 10);
  }),
  feature('echo_news', 'news due, going by past quarters', (_, { shared }) =>
    logarithm(echo(trailingMean(shared(newsStrength), 10), lastQuarters(8)), 0.02),
  ),
  feature('echo_volume', 'heavy volume due, going by past quarters', (_, { shared }) => {
    const peaks = rollingMax(shared(volumeSpikes), 10);
    return echo(difference(peaks, trailingMean(peaks, YEAR_BARS)), lastQuarters(12));
  }),
];

const news: Feature[] = [
  ...ofVolume.map((plain): Feature => ({ ...plain, needs: ['volume'] })),
  feature('echo_move', 'size of moves at this time of year', (_, { shared }) => {
    const squares = product(shared(surprises), shared(surprises));
    return logarithm(echo(trailingMean(squares, 10), [4, 8, 12]), 0.02);
  }),
  feature('echo_return', 'returns at this point in past quarters', (_, { shared }) =>
    echo(trailingMean(shared(surprises), 10), lastQuarters(16)),
  ),
];

export const defaultFeatures: readonly Feature[] = [...size, ...trend, ...news];
