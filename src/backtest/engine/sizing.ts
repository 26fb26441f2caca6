import { InputError } from '../../core/input-error.ts';
import { riskModelOf } from '../../forecast/risk/covariance.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { Side } from '../types.ts';
import type { InstrumentState } from './instrument-state.ts';
import type { MarketFeed } from './market-feed.ts';
import type { BrokerOptions } from './options.ts';
import { stopUnitOf } from './stop-units.ts';

type SizingKind = BrokerOptions['sizing']['kind'];

/** How many slots a new position gets. `row` is its signal's, or -1 for none, and `slot` is one's fraction of equity. */
export type Sizer = (stock: number, side: Side, row: number, slot: number) => number;

const VOLATILITY_DECAY = 0.97;
const MIN_RETURNS = 10;
/** A price that hardly moves is more likely stale than safe. */
const MAX_SLOTS = 3;
const DEFAULT_RISK = 0.01;

type Measure = (instrument: InstrumentState) => number;

/** Each stock's exponentially weighted standard deviation of returns, up to its latest bar; NaN while it is too new. */
function volatilityTracker({ instruments }: MarketFeed): Measure {
  const variance = new Float64Array(instruments.length);
  const seen = new Int32Array(instruments.length);
  return ({ stock, bar, prices: { close } }) => {
    while (seen[stock] < bar) {
      const next = ++seen[stock];
      const weight = Math.max(1 - VOLATILITY_DECAY, 1 / next);
      variance[stock] += weight * ((close[next] / close[next - 1] - 1) ** 2 - variance[stock]);
    }
    return seen[stock] < MIN_RETURNS ? NaN : Math.sqrt(variance[stock]) || NaN;
  };
}

function byInverseVolatility(feed: MarketFeed, volatilityOf: Measure): Sizer {
  let typical = { day: -1, inverseVolatility: NaN };
  function meanInverseVolatility(): number {
    let total = 0;
    let count = 0;
    for (const instrument of feed.instruments) {
      const inverseVolatility = instrument.isListed / volatilityOf(instrument);
      if (!(inverseVolatility > 0)) continue;
      total += inverseVolatility;
      count++;
    }
    return total / count;
  }
  return (stock) => {
    if (typical.day !== feed.day) typical = { day: feed.day, inverseVolatility: meanInverseVolatility() };
    return Math.min(MAX_SLOTS, 1 / volatilityOf(feed.instruments[stock]) / typical.inverseVolatility) || 1;
  };
}

function byConfidence(_feed: MarketFeed, { probabilities, score }: Signals): Sizer {
  if (probabilities) return (_stock, side, row) => (row < 0 ? 1 : probabilities[3 * row + 1 + side] || 0);
  if (score) return (_stock, _side, row) => (row < 0 ? 1 : Math.min(1, Math.abs(score[row])) || 0);
  throw new InputError('Sizing by confidence needs p_sell, p_hold and p_buy, or a score. Add them, or size equally.');
}

/** Sizes a position to lose `risk` of equity on a move of this fraction of its price, as far as the leverage allows. */
function byLoss({ instruments }: MarketFeed, moveOf: Measure, risk: number, maxLeverage: number): Sizer {
  return (stock, _side, _row, slot) => Math.min(maxLeverage, risk / moveOf(instruments[stock])) / slot;
}

function byForecastVolatility(feed: MarketFeed, _signals: Signals, { sizing, maxLeverage }: BrokerOptions): Sizer {
  const volatilityOf: Measure = ({ stock, bar }) => riskModelOf(feed.market).volatilityAt(stock, bar);
  return sizing.risk ? byLoss(feed, volatilityOf, sizing.risk, maxLeverage) : byInverseVolatility(feed, volatilityOf);
}

function byRiskToStop(feed: MarketFeed, _signals: Signals, { sizing, stops, maxLeverage }: BrokerOptions): Sizer {
  const distance = Math.min(stops.stopLoss ?? Infinity, stops.trailing ?? Infinity);
  if (distance === Infinity)
    throw new InputError('Sizing by the risk to the stop needs a stop-loss or a trailing stop. Set one.');
  const unit = stopUnitOf(feed.market, stops);
  const moveOf: Measure = (instrument) =>
    unit ? (distance * unit(instrument, instrument.bar, instrument.close)) / instrument.close : distance;
  return byLoss(feed, moveOf, sizing.risk ?? DEFAULT_RISK, maxLeverage);
}

type SizerFactory = (feed: MarketFeed, signals: Signals, trading: BrokerOptions) => Sizer;

export const SIZERS: Readonly<Record<SizingKind, SizerFactory>> = {
  equal: () => () => 1,
  'inverse-volatility': (feed) => byInverseVolatility(feed, volatilityTracker(feed)),
  confidence: byConfidence,
  'forecast-volatility': byForecastVolatility,
  'risk-to-stop': byRiskToStop,
};
