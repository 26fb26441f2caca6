import type { Stock } from '../../market/market.ts';
import { copiedOpensOf } from '../../market/unavailable-prices.ts';
import type { InstrumentState } from '../engine/instrument-state.ts';
import type { MarketFeed } from '../engine/market-feed.ts';
import type { BrokerOptions } from '../engine/options.ts';
import { LONG } from '../types.ts';

/** The price that an order placed at the previous close would get on a bar. */
export function fillPrice(fill: BrokerOptions['fill'], previous: number, open: number, close: number): number {
  if (fill === 'same-close') return previous;
  return fill === 'next-open' ? open : close;
}

export function fillPriceOn(stock: Stock, bar: number, { fill }: BrokerOptions): number {
  const { open, close } = stock;
  return fillPrice(fill, close[bar - 1], copiedOpensOf(stock)[bar] ? close[bar] : open[bar], close[bar]);
}

interface Stake {
  readonly instrument: InstrumentState;
  /** 1 or 0. A stake that is held is all shares, or all cash that waits for the stock's next bar. */
  isHeld: number;
  shares: number;
  cash: number;
}

const marketValue = ({ instrument, shares, cash }: Stake) => shares * instrument.close + cash;

/**
 * Equal amounts of each stock, bought at the first price that the strategy could get. A newcomer gets an average stake
 * from the others, and a leaver's stake is shared among them. It pays no costs.
 */
export class BuyAndHold {
  private value: number;
  private readonly stakes: readonly Stake[];
  private readonly trading: BrokerOptions;

  constructor({ instruments }: MarketFeed, trading: BrokerOptions) {
    this.value = trading.cash;
    this.stakes = Array.from(instruments, (instrument) => ({ instrument, isHeld: 0, shares: 0, cash: 0 }));
    this.trading = trading;
  }

  /** Its value at the feed's close. Call it once a day. */
  step(): number {
    let total = 0;
    let count = 0;
    let changes = 0;
    for (const stake of this.stakes) {
      const { instrument, isHeld } = stake;
      changes += isHeld ^ instrument.isListed;
      if (isHeld) {
        if (stake.cash > 0 && instrument.isPresent && instrument.lockedOut !== LONG) this.buy(stake);
        total += marketValue(stake);
        count++;
      }
    }
    if (count > 0) this.value = total;
    if (changes > 0) this.changeMembers(this.value / Math.max(1, count));
    return this.value;
  }

  /** Makes the stakes equal again, at the feed's close. */
  rebalance(): void {
    this.divide(() => 1);
  }

  private buy(stake: Stake): void {
    stake.shares = stake.cash / fillPriceOn(stake.instrument.prices, stake.instrument.bar, this.trading);
    stake.cash = 0;
  }

  private changeMembers(averageStake: number): void {
    for (const stake of this.stakes) {
      const { instrument, isHeld } = stake;
      if (!isHeld && instrument.isListed) stake.cash = averageStake;
      stake.isHeld = instrument.isListed;
      if (!instrument.isListed) Object.assign(stake, { shares: 0, cash: 0 });
    }
    this.divide(marketValue);
  }

  /** Shares the whole value among the stakes that are held, in proportion to these weights. */
  private divide(weightOf: (stake: Stake) => number): void {
    const held = this.stakes.filter(({ isHeld }) => isHeld);
    const perWeight = this.value / held.reduce((total, stake) => total + weightOf(stake), 0);
    for (const stake of held) {
      const factor = (perWeight * weightOf(stake)) / marketValue(stake);
      stake.shares *= factor;
      stake.cash *= factor;
    }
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
