import { lagged, quotient } from '../../../core/numeric/columns.ts';
import { cfo, macd, rsi, sma } from '../../../indicators/registry.ts';
import { pastReturns, volatilityOf } from '../../moves.ts';
import type { Feature } from '../feature.ts';
import { feature } from '../feature.ts';
import { returns } from '../stock-series.ts';

const WARM_UP = 50;

/** Indicators that need only closes and hold no price level, so that one cut point serves any stock and any year. */
export const oscillators = [
  feature('rsi_14', 'relative strength index', WARM_UP, ({ close }) => rsi(close)),
  feature('macd_share', 'MACD as a share of the close', WARM_UP, ({ close }) => quotient(macd(close).macd, close)),
  feature('cfo_14', 'the close against its 14-bar trend line', WARM_UP, ({ close }) => cfo(close, { period: 14 })),
  feature('trend_50', 'the 10-bar average against the 50-bar one', WARM_UP, ({ close }) =>
    quotient(sma(close, { period: 10 }), sma(close, { period: 50 })),
  ),
  feature('change_5', '5-bar return', WARM_UP, (stock) => pastReturns(stock, 5)),
  feature('volatility_20', 'volatility over 20 bars', WARM_UP, (_, { shared }) => volatilityOf(shared(returns), 20)),
];

/** The past that `oscillator-history` holds: this many steps of this many bars. */
export const HISTORY = { steps: 10, bars: 5 };

function stepBack(step: number): Feature[] {
  const bars = step * HISTORY.bars;
  const warmUp = WARM_UP + bars;
  return [
    ...oscillators.map(({ name, title, compute }) =>
      feature(`${name}_${bars}_ago`, `${title}, ${bars} bars ago`, warmUp, (_, { shared }) =>
        lagged(shared(compute), bars),
      ),
    ),
    feature(`rose_from_${bars}_ago`, `whether the ${HISTORY.bars} bars from ${bars} ago rose`, warmUp, (stock) =>
      pastReturns(stock, bars, bars - HISTORY.bars).map((move) => (Number.isNaN(move) ? NaN : Number(move > 0))),
    ),
  ];
}

/** In the order that the `hidden-markov` learner reads: today's oscillators, then each earlier step's and its outcome. */
export const oscillatorHistory: readonly Feature[] = [
  ...oscillators,
  ...Array.from({ length: HISTORY.steps }, (_, i) => stepBack(i + 1)).flat(),
];
