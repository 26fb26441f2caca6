import { priceImpact } from '../../market/liquidity.ts';
import { CapacityMeter } from './capacity.ts';
import type { InstrumentState } from './instrument-state.ts';
import { BASIS_POINT, type BrokerOptions, MIN_COST_BPS } from './options.ts';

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

  constructor({ costBps, spreadBps }: BrokerOptions) {
    this.isFlat = costBps !== undefined;
    this.statedHalfSpread = (spreadBps / 2) * BASIS_POINT;
    this.floor = ((costBps ?? MIN_COST_BPS) + spreadBps / 2) * BASIS_POINT;
    this.capacity = new CapacityMeter(this.floor);
  }

  /** The rate for this many adjusted shares, by what was known at the close of `bar`. */
  rate(instrument: InstrumentState, shares: number, bar: number): number {
    if (this.isFlat) return this.floor;
    return this.bounded(this.halfSpread(instrument, bar) + this.impact(instrument, shares, bar));
  }

  /** The rate for a fill on the instrument's latest bar, which is noted for the capacity. */
  charge(instrument: InstrumentState, shares: number, price: number): number {
    if (this.isFlat) return this.floor;
    const halfSpread = this.halfSpread(instrument, instrument.previousBar);
    const impact = this.impact(instrument, shares, instrument.previousBar);
    const rate = this.bounded(halfSpread + impact);
    this.capacity.add(instrument.prices.day[instrument.bar], shares * price, halfSpread, impact, rate);
    return rate;
  }

  private bounded(rate: number): number {
    return Math.max(this.floor, Math.min(MAX_RATE, rate));
  }

  private halfSpread(instrument: InstrumentState, bar: number): number {
    return Math.max(this.statedHalfSpread, instrument.liquidity.halfSpread[bar]);
  }

  private impact(instrument: InstrumentState, shares: number, bar: number): number {
    return priceImpact(instrument.liquidity.volatility[bar], shares, instrument.usualVolumeAt(bar));
  }
}
