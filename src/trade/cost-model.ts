import { priceImpact } from '../market/liquidity.ts';
import { range } from '../numeric/arrays.ts';
import { BASIS_POINT, MIN_COST_BPS, type Trading } from './options.ts';
import { Records } from './records.ts';
import type { Ticker } from './ticker.ts';

/** Far past where the estimates mean anything, and a sale must still bring in money. */
const MAX_RATE = 0.5;
const MAX_NEWTON_STEPS = 50;

/** Where each number stands in a fill's record. `WEIGHT` is its value over the equity. */
const [WEIGHT, HALF_SPREAD, IMPACT, WIDTH] = range(0, 4);

/**
 * What a fill costs as a fraction of its value, the commission aside: max(floor, half the spread + price impact), or a
 * flat rate. The floor is what a small order in a liquid stock pays for all of these, so they are not added to it.
 */
export class CostModel {
  /** The least rate, or the only one. */
  readonly floor: number;
  readonly isFlat: boolean;

  private readonly statedHalfSpread: number;
  private readonly fills = new Records(WIDTH);

  constructor({ costBps, spreadBps }: Trading) {
    this.isFlat = costBps !== undefined;
    this.statedHalfSpread = (spreadBps / 2) * BASIS_POINT;
    this.floor = ((costBps ?? MIN_COST_BPS) + spreadBps / 2) * BASIS_POINT;
  }

  /** The rate for this many adjusted shares, by what was known at the close of `bar`. */
  rate(ticker: Ticker, shares: number, bar: number): number {
    if (this.isFlat) return this.floor;
    return this.bounded(this.halfSpread(ticker, bar) + this.impact(ticker, shares, bar));
  }

  /** The rate for a fill on the ticker's latest bar, which is also noted for `capacityScale`. */
  charge(ticker: Ticker, shares: number, weight: number): number {
    if (this.isFlat) return this.floor;
    const { fills } = this;
    const halfSpread = this.halfSpread(ticker, ticker.previousBar);
    const impact = this.impact(ticker, shares, ticker.previousBar);
    const fill = fills.add();
    fills.set(fill, WEIGHT, weight);
    fills.set(fill, HALF_SPREAD, halfSpread);
    fills.set(fill, IMPACT, impact);
    return this.bounded(halfSpread + impact);
  }

  /**
   * The multiple x of the account at which the same fills would cost it `lead`, a log return, more than they did:
   * Σ weight × max(floor, half spread + impact × √x) = the same sum at x = 1, plus `lead`.
   * 0 if no account is small enough to have a lead, and NaN if size has no known cost.
   */
  capacityScale(lead: number): number {
    const affordable = this.costAt(1).cost + lead;
    const { cost: least, steepest } = this.costAt(0);
    if (!(steepest > 0)) return NaN;
    if (!(affordable > least)) return 0;
    // The cost is convex and piecewise linear in √x, so Newton's method from above ends on the root.
    let root = affordable / steepest;
    for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
      const { cost, slope } = this.costAt(root);
      if (cost - affordable < 1e-9 * affordable) break;
      root -= (cost - affordable) / slope;
    }
    return root * root;
  }

  /** The cost of all fills with their impact multiplied by `factor`, its slope there, and the most that the slope can be. */
  private costAt(factor: number): { cost: number; slope: number; steepest: number } {
    const { fills, floor } = this;
    let [cost, slope, steepest] = [0, 0, 0];
    for (let fill = 0; fill < fills.count; fill++) {
      const weight = fills.get(fill, WEIGHT);
      const impact = fills.get(fill, IMPACT);
      const rate = fills.get(fill, HALF_SPREAD) + impact * factor;
      cost += weight * Math.max(floor, rate);
      slope += rate > floor ? weight * impact : 0;
      steepest += weight * impact;
    }
    return { cost, slope, steepest };
  }

  private bounded(rate: number): number {
    return Math.max(this.floor, Math.min(MAX_RATE, rate));
  }

  private halfSpread(ticker: Ticker, bar: number): number {
    return Math.max(this.statedHalfSpread, ticker.liquidity.halfSpread[bar]);
  }

  private impact(ticker: Ticker, shares: number, bar: number): number {
    return priceImpact(ticker.liquidity.volatility[bar], shares, ticker.usualVolumeAt(bar));
  }
}
