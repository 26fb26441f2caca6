import type { Stock } from '../../market/market.ts';
import { copiedOpensOf } from '../../market/unavailable-prices.ts';
import type { CostModel } from '../engine/cost-model.ts';
import type { InstrumentState } from '../engine/instrument-state.ts';
import type { MarketFeed } from '../engine/market-feed.ts';
import type { BrokerOptions } from '../engine/options.ts';
import { LONG, SHORT } from '../types.ts';

/** The price that an order placed at the previous close would get on a bar. */
function fillPrice(fill: BrokerOptions['fill'], previous: number, open: number, close: number): number {
  if (fill === 'same-close') return previous;
  return fill === 'next-open' ? open : close;
}

export function fillPriceOn(stock: Stock, bar: number, { fill }: BrokerOptions): number {
  const { open, close } = stock;
  return fillPrice(fill, close[bar - 1], copiedOpensOf(stock)[bar] ? close[bar] : open[bar], close[bar]);
}

interface Bet {
  readonly instrument: InstrumentState;
  /** This and `wanted` are 1 or 0. */
  held: number;
  wanted: number;
  lastClose: number;
}

/**
 * Holds a stock after a bar on which it rose and not otherwise, with the strategy's timing and costs, but no limit
 * on volume. Each day's return is the mean over the listed stocks.
 */
export class LastMoveBenchmark {
  private value: number;
  private listedCount = 0;
  private readonly bets: readonly Bet[];
  private readonly trading: BrokerOptions;
  private readonly costs: CostModel;

  constructor({ instruments }: MarketFeed, trading: BrokerOptions, costs: CostModel) {
    this.costs = costs;
    this.value = trading.cash;
    this.bets = Array.from(instruments, (instrument) => {
      const { prices, bar, isPresent } = instrument;
      return { instrument, held: 0, wanted: 0, lastClose: prices.close[Math.max(0, bar - isPresent)] };
    });
    this.trading = trading;
  }

  /** Its value at the feed's close. Call it once a day, with what cash has earned since the last. */
  step(interest: number): number {
    const { fill } = this.trading;
    const { costs } = this;
    const { isFlat, floor } = costs;
    const stake = this.value / Math.max(1, this.listedCount);
    let total = 0;
    let listed = 0;
    for (const bet of this.bets) {
      const { instrument, held, lastClose } = bet;
      const { isListed, close } = instrument;
      listed += isListed;
      if (!instrument.isPresent) continue;
      const isStuck =
        !instrument.canTrade || (instrument.lockedOut !== 0 && instrument.lockedOut === (held ? SHORT : LONG));
      const wanted = isStuck ? held : bet.wanted;
      const rate =
        isFlat || wanted === held ? floor : costs.rate(instrument, stake / lastClose, instrument.previousBar);
      // Arithmetic picks the two ends, since no processor can predict a branch on a price's last move. With neither
      // held nor wanted, both ends are the same.
      const paid = fillPrice(fill, lastClose, instrument.open, close) * (1 + rate * (wanted - held));
      total += (wanted * close + (1 - wanted) * paid) / (held * lastClose + (1 - held) * paid) - 1;
      total += (1 - held) * interest;
      bet.held = wanted;
      bet.wanted = +(close > lastClose) & isListed;
      bet.lastClose = close;
    }
    if (this.listedCount > 0) this.value *= 1 + total / this.listedCount;
    this.listedCount = listed;
    return this.value;
  }
}

/** The benchmark with only `exposure` of its money in stocks, and the rest in cash. */
export function atExposure(benchmark: Float64Array, exposure: number, riskFree: Float64Array): Float64Array {
  const scaled = benchmark.slice();
  for (let i = 1; i < scaled.length; i++) {
    scaled[i] =
      scaled[i - 1] *
      Math.max(0, exposure * (benchmark[i] / benchmark[i - 1]) + (1 - exposure) * (riskFree[i] / riskFree[i - 1]));
  }
  return scaled;
}
