import type { Market } from '../../market/market.ts';
import { type ExitReason, LONG, ROUNDING } from '../types.ts';
import type { BrokerOptions } from './options.ts';
import type { Position } from './position.ts';
import { type StopUnit, stopUnitOf } from './stop-units.ts';

export interface StopHit {
  readonly reason: ExitReason;
  readonly price: number;
}

function within(price: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, price));
}

/** The level this many units above a price, with both turned over for a short, so that lower is always worse. */
function levelAt({ side, stopUnit }: Position, price: number, units: number): number {
  return stopUnit > 0 ? side * price + units * stopUnit : price * (side + units);
}

/** Tells when a position's stop-loss, trailing stop or take-profit fills, and at what price. The broker books the fill. */
export class StopMonitor {
  readonly isOn: boolean;

  private readonly unit: StopUnit | undefined;
  private readonly watchesRange: boolean;
  // A level that is not set is infinitely far away.
  private readonly stopLoss: number;
  private readonly takeProfit: number;
  private readonly trailing: number;

  constructor(market: Market, stops: BrokerOptions['stops']) {
    const { stopLoss = Infinity, takeProfit = Infinity, trailing = Infinity, watch } = stops;
    this.isOn = Math.min(stopLoss, takeProfit, trailing) < Infinity;
    this.unit = this.isOn ? stopUnitOf(market, stops) : undefined;
    this.watchesRange = watch === 'range';
    this.stopLoss = stopLoss;
    this.takeProfit = takeProfit;
    this.trailing = trailing;
  }

  /** Fixes the unit of a new position's stops, from the last bar that was over before its fill. */
  arm(position: Position, bar: number): void {
    if (this.unit && position.stopUnit === 0)
      position.stopUnit = this.unit(position.instrument, bar, position.entryPrice);
  }

  /** What a move between these two prices reaches. One that reaches both a stop and the target takes the stop. */
  hitBetween(position: Position, low: number, high: number): StopHit | undefined {
    const { side } = position;
    const worst = side === LONG ? low : -high;
    const best = side === LONG ? high : -low;
    const stop = this.stopOf(position);
    const target = this.targetOf(position);
    const slack = ROUNDING * high;
    if (worst <= stop + slack) return { reason: this.stopReason(position), price: within(side * stop, low, high) };
    return best >= target - slack ? { reason: 'take-profit', price: within(side * target, low, high) } : undefined;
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
    const { open, high, low, hasOpen } = position.instrument;
    const hit = this.hitBetween(position, Math.min(open, low), Math.max(open, high));
    return hit && hasOpen ? (this.hitBetween(position, open, open) ?? hit) : hit;
  }

  /** Moves the trailing stop once a bar is over, since nobody knows whether its high came before its low. */
  trail(position: Position, bar: number): void {
    if (this.trailing === Infinity) return;
    const { high, low, close } = position.instrument.prices;
    const extreme = position.side === LONG ? high : low;
    const price = this.watchesRange ? extreme[bar] : close[bar];
    if (position.side * (price - position.best) > 0) position.best = price;
  }

  private stopOf(position: Position): number {
    const { side, anchor, best } = position;
    const trailed = levelAt(position, side * best > side * anchor ? best : anchor, -this.trailing);
    return Math.max(trailed, levelAt(position, anchor, -this.stopLoss));
  }

  private targetOf(position: Position): number {
    return levelAt(position, position.anchor, this.takeProfit);
  }

  private stopReason(position: Position): ExitReason {
    return this.stopOf(position) > levelAt(position, position.anchor, -this.stopLoss) ? 'trailing-stop' : 'stop-loss';
  }
}
