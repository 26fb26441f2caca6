import { lagged, quotient } from '../../../core/numeric/columns.ts';
import { cfo, macd, rsi, sma } from '../../../indicators/registry.ts';
import { pastReturns, volatilityOf } from '../../moves.ts';
import type { Feature } from '../feature.ts';
import { returns, type StockSeries } from '../stock-series.ts';

type Oscillator = Feature & { readonly compute: StockSeries };

const WARM_UP = 50;

/** Indicators that need only closes and hold no price level, so that one cut point serves any stock and any year. */
export const oscillators: readonly Oscillator[] = (
  [
    { name: 'rsi_14', title: 'relative strength index', compute: ({ close }) => rsi(close) },
    {
      name: 'macd_share',
      title: 'MACD as a share of the close',
      compute: ({ close }) => quotient(macd(close).macd, close),
    },
    {
      name: 'cfo_14',
      title: 'the close against its 14-bar trend line',
      compute: ({ close }) => cfo(close, { period: 14 }),
    },
    {
      name: 'trend_50',
      title: 'the 10-bar average against the 50-bar one',
      compute: ({ close }) => quotient(sma(close, { period: 10 }), sma(close, { period: 50 })),
    },
    { name: 'change_5', title: '5-bar return', compute: (stock) => pastReturns(stock, 5) },
    {
      name: 'volatility_20',
      title: 'volatility over 20 bars',
      compute: (_, { shared }) => volatilityOf(shared(returns), 20),
    },
  ] satisfies Oscillator[]
).map((feature) => ({ ...feature, warmUp: WARM_UP }));

/** The past that `oscillator-history` holds: this many steps of this many bars. */
export const HISTORY = { steps: 10, bars: 5 };

function stepBack(step: number): Feature[] {
  const bars = step * HISTORY.bars;
  const rose: Feature = {
    name: `rose_from_${bars}_ago`,
    title: `whether the ${HISTORY.bars} bars from ${bars} ago rose`,
    compute: (stock) =>
      pastReturns(stock, bars, bars - HISTORY.bars).map((move) => (Number.isNaN(move) ? NaN : Number(move > 0))),
  };
  const earlier = oscillators.map(
    ({ name, title, compute }): Feature => ({
      name: `${name}_${bars}_ago`,
      title: `${title}, ${bars} bars ago`,
      compute: (_, { shared }) => lagged(shared(compute), bars),
    }),
  );
  return [...earlier, rose].map((feature) => ({ ...feature, warmUp: WARM_UP + bars }));
}

/** In the order that the `hidden-markov` learner reads: today's oscillators, then each earlier step's and its outcome. */
export const oscillatorHistory: readonly Feature[] = [
  ...oscillators,
  ...Array.from({ length: HISTORY.steps }, (_, i) => stepBack(i + 1)).flat(),
];
