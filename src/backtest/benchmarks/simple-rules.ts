import { YEAR } from '../../core/time.ts';
import type { Market } from '../../market/market.ts';
import { endOfPeriod } from '../../metrics/returns.ts';
import { CostModel } from '../engine/cost-model.ts';
import type { InstrumentState } from '../engine/instrument-state.ts';
import { MarketFeed } from '../engine/market-feed.ts';
import type { BrokerOptions } from '../engine/options.ts';
import { LONG, SHORT } from '../types.ts';
import { BuyAndHold, fillPrice } from './buy-and-hold.ts';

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
class LastMoveBenchmark {
  private value: number;
  private listedCount = 0;
  private readonly bets: readonly Bet[];
  private readonly trading: BrokerOptions;
  private readonly costs: CostModel;

  constructor({ instruments }: MarketFeed, trading: BrokerOptions) {
    this.costs = new CostModel(trading);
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

/** The curves of two rules that need no forecast, from `firstDay` on. They depend on no signal or strategy. */
export function simpleRuleCurves(market: Market, firstDay: number, trading: BrokerOptions) {
  const feed = new MarketFeed(market, firstDay, trading);
  const time = market.calendar.subarray(firstDay);
  const curves = { rebalanced: new Float64Array(time.length), lastMove: new Float64Array(time.length) };
  const rebalanced = new BuyAndHold(feed, trading);
  const lastMove = new LastMoveBenchmark(feed, trading);
  for (let i = 0, nextMonth = endOfPeriod('month', time[0]); i < time.length; i++) {
    if (time[i] >= nextMonth) {
      rebalanced.rebalance();
      nextMonth = endOfPeriod('month', time[i]);
    }
    if (i > 0) feed.advance();
    curves.rebalanced[i] = rebalanced.step();
    curves.lastMove[i] = lastMove.step(i > 0 ? trading.riskFreeRate * ((time[i] - time[i - 1]) / YEAR) : 0);
  }
  return curves;
}
