import { range } from '../../core/numeric/arrays.ts';
import { Records } from './logs/records.ts';

const MAX_NEWTON_STEPS = 50;

/** Where each number stands in a fill's record. */
const [DAY, VALUE, HALF_SPREAD, IMPACT, RATE, WIDTH] = range(0, 6);

/** A column for each. `weight` is the fill's value over the equity before it. */
type Fills = Record<'weight' | 'halfSpread' | 'impact', Float64Array>;

/** Σ weight × max(floor, half spread + impact × factor), and its slope in `factor`. */
function costAt({ weight, halfSpread, impact }: Fills, floor: number, factor: number) {
  let [cost, slope] = [0, 0];
  for (let fill = 0; fill < weight.length; fill++) {
    const rate = halfSpread[fill] + impact[fill] * factor;
    cost += weight[fill] * Math.max(floor, rate);
    slope += rate > floor ? weight[fill] * impact[fill] : 0;
  }
  return { cost, slope };
}

/** Notes what each fill paid, to tell afterwards how large an account could have made the same fills and kept a lead. */
export class CapacityMeter {
  isOn = true;
  private readonly records = new Records(WIDTH);
  private readonly floor: number;

  constructor(floor: number) {
    this.floor = floor;
  }

  add(day: number, value: number, halfSpread: number, impact: number, rate: number): void {
    if (!this.isOn) return;
    const { records } = this;
    const fill = records.add();
    records.set(fill, DAY, day);
    records.set(fill, VALUE, value);
    records.set(fill, HALF_SPREAD, halfSpread);
    records.set(fill, IMPACT, impact);
    records.set(fill, RATE, rate);
  }

  /**
   * The multiple x of the starting cash at which the fills cost what they did, plus the lead, ln(equity / benchmark).
   * An account with no lead grows as the benchmark does, so a fill's impact is scaled by √(x × benchmark / equity) of
   * its day. 0 if no account is small enough to lead, and NaN if size has no known cost. The curves start on `firstDay`.
   */
  multiple(equity: Float64Array, benchmark: Float64Array, firstDay: number): number {
    const { records, floor } = this;
    const [weight, halfSpread, impact] = [0, 0, 0].map(() => new Float64Array(records.count));
    let budget = Math.log(Math.max(0, equity[equity.length - 1]) / benchmark[benchmark.length - 1]);
    let maxSlope = 0;
    for (let fill = 0; fill < records.count; fill++) {
      const before = Math.max(0, records.get(fill, DAY) - firstDay - 1);
      if (equity[before] <= 0) continue;
      weight[fill] = records.get(fill, VALUE) / equity[before];
      halfSpread[fill] = records.get(fill, HALF_SPREAD);
      impact[fill] = records.get(fill, IMPACT) * Math.sqrt(benchmark[before] / equity[before]);
      budget += weight[fill] * records.get(fill, RATE);
      maxSlope += weight[fill] * impact[fill];
    }
    const fills = { weight, halfSpread, impact };
    if (maxSlope === 0) return NaN;
    if (budget <= costAt(fills, floor, 0).cost) return 0;
    // The cost is convex and piecewise linear in √x, so Newton's method from above ends on the root.
    let root = budget / maxSlope;
    for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
      const { cost, slope } = costAt(fills, floor, root);
      if (cost - budget < 1e-9 * budget) break;
      root -= (cost - budget) / slope;
    }
    return root * root;
  }
}
