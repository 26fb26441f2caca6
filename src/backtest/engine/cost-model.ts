import { priceImpact } from '../../market/liquidity.ts';
import { CapacityMeter } from '../analytics/capacity.ts';
import { BASIS_POINT, MIN_COST_BPS, type Trading } from '../options.ts';
import type { InstrumentState } from './instrument-state.ts';

/** Far past where the estimates mean anything, and a sale must still bring in money. */
const MAX_RATE = 0.5;

/**
 * What a fill costs as a fraction of its value, the commission aside: max(floor, half the spread + price impact), or a
 * flat rate. The floor is what a small order in a liquid stock pays for all of these, so they are not added to it.
 */
export class CostModel {
  /** The least rate, or the only one. */
  readonly floor: number;
  readonly isFlat: boolean;
  readonly capacity: CapacityMeter;

  private readonly statedHalfSpread: number;

  constructor({ costBps, spreadBps }: Trading) {
    this.isFlat = costBps !== undefined;
    this.statedHalfSpread = (spreadBps / 2) * BASIS_POINT;
    this.floor = ((costBps ?? MIN_COST_BPS) + spreadBps / 2) * BASIS_POINT;
    this.capacity = new CapacityMeter(this.floor);
  }

  /** The rate for this many adjusted shares, by what was known at the close of `bar`. */
  rate(ticker: InstrumentState, shares: number, bar: number): number {
    if (this.isFlat) return this.floor;
    return this.bounded(this.halfSpread(ticker, bar) + this.impact(ticker, shares, bar));
  }

  /** The rate for a fill on the ticker's latest bar, which is noted for the capacity. */
  charge(ticker: InstrumentState, shares: number, price: number): number {
    if (this.isFlat) return this.floor;
    const halfSpread = this.halfSpread(ticker, ticker.previousBar);
    const impact = this.impact(ticker, shares, ticker.previousBar);
    const rate = this.bounded(halfSpread + impact);
    this.capacity.add(ticker.prices.day[ticker.bar], shares * price, halfSpread, impact, rate);
    return rate;
  }

  private bounded(rate: number): number {
    return Math.max(this.floor, Math.min(MAX_RATE, rate));
  }

  private halfSpread(ticker: InstrumentState, bar: number): number {
    return Math.max(this.statedHalfSpread, ticker.liquidity.halfSpread[bar]);
  }

  private impact(ticker: InstrumentState, shares: number, bar: number): number {
    return priceImpact(ticker.liquidity.volatility[bar], shares, ticker.usualVolumeAt(bar));
  }
}
