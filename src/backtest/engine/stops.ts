import * as z from 'zod';
import { type ExitReason, LONG, ROUNDING } from '../types.ts';
import type { Position } from './position.ts';

const AS_FRACTION = 'Give a fraction between 0 and 1, such as 0.05 for 5%.';
const distance = () => z.number().gt(0, AS_FRACTION).lt(1, AS_FRACTION).optional();

export const stopsSchema = z.strictObject({
  stopLoss: distance().describe('Exit this far against the fill: 0.05 is 5%.'),
  takeProfit: z.number().positive().optional().describe('Exit this far in favour of the fill: 0.1 is 10%.'),
  trailing: distance().describe('Exit this far from the best price since entry.'),
  maxBars: z.int().min(1).optional().describe('Close the whole position after this many bars.'),
  exitShare: z.number().positive().max(1).default(1).describe('The share of a position that a price stop closes.'),
  afterPartial: z
    .enum(['from-exit', 'from-entry'])
    .default('from-exit')
    .describe('Where the stops of what is left are measured from. From the entry, they fire again on the next bar.'),
  watch: z
    .enum(['range', 'close'])
    .default('range')
    .describe('Stops rest in the market through each bar, or are checked at its close and become orders.'),
});

type Stops = z.output<typeof stopsSchema>;

export interface StopHit {
  readonly reason: ExitReason;
  readonly price: number;
}

function within(price: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, price));
}

/** Tells when prices reach a position's stop-loss, trailing stop or target. */
export class StopMonitor {
  readonly isOn: boolean;

  private readonly watchesRange: boolean;
  // A level that is not set is infinitely far away.
  private readonly stopLoss: number;
  private readonly takeProfit: number;
  private readonly trailing: number;

  constructor({ stopLoss = Infinity, takeProfit = Infinity, trailing = Infinity, watch }: Stops) {
    this.isOn = Math.min(stopLoss, takeProfit, trailing) < Infinity;
    this.watchesRange = watch === 'range';
    this.stopLoss = stopLoss;
    this.takeProfit = takeProfit;
    this.trailing = trailing;
  }

  /** What a move between these two prices reaches. One that reaches both a stop and the target takes the stop. */
  hitBetween(position: Position, low: number, high: number): StopHit | undefined {
    const { side } = position;
    const worst = side === LONG ? low : -high;
    const finest = side === LONG ? high : -low;
    const stop = this.stopOf(position);
    const target = this.targetOf(position);
    const slack = ROUNDING * high;
    if (worst <= stop + slack) return { reason: this.stopReason(position), price: within(side * stop, low, high) };
    return finest >= target - slack ? { reason: 'take-profit', price: within(side * target, low, high) } : undefined;
  }

  /** The prices at which a position's stop and target now rest. */
  levelsOf(position: Position): StopHit[] {
    const levels: StopHit[] = [
      { reason: this.stopReason(position), price: position.side * this.stopOf(position) },
      { reason: 'take-profit', price: position.side * this.targetOf(position) },
    ];
    return levels.filter(({ price }) => price > 0 && price < Infinity);
  }

  /** What a resting order meets on today's bar: at the open, if the bar starts beyond it. */
  hitToday(position: Position): StopHit | undefined {
    if (!this.watchesRange) return undefined;
    const { open, high, low, hasOpen } = position.ticker;
    const hit = this.hitBetween(position, Math.min(open, low), Math.max(open, high));
    return hit && hasOpen ? (this.hitBetween(position, open, open) ?? hit) : hit;
  }

  /** Moves the trailing stop once a bar is over, since nobody knows whether its high came before its low. */
  trail(position: Position, bar: number): void {
    if (this.trailing === Infinity) return;
    const { high, low, close } = position.ticker.prices;
    const extreme = position.side === LONG ? high : low;
    const price = this.watchesRange ? extreme[bar] : close[bar];
    if (position.side * (price - position.best) > 0) position.best = price;
  }

  /** This and the target are turned over for a short, so that lower is always worse. */
  private stopOf({ side, anchor, best }: Position): number {
    const trailed = (side * best > side * anchor ? best : anchor) * (side - this.trailing);
    return Math.max(trailed, anchor * (side - this.stopLoss));
  }

  private targetOf({ side, anchor }: Position): number {
    return anchor * (side + this.takeProfit);
  }

  private stopReason(position: Position): ExitReason {
    return this.stopOf(position) > position.anchor * (position.side - this.stopLoss) ? 'trailing-stop' : 'stop-loss';
  }
}
