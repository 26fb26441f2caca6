import type { Position } from '../engine/position.ts';

/** The shares held of each stock at each close, negative for short. It keeps only their changes. */
export class PositionLog {
  /** For each stock, pairs of a close and the shares held from then on. */
  private readonly changes: number[][];
  private readonly closes: number;

  constructor(stocks: number, closes: number) {
    this.changes = Array.from({ length: stocks }, () => []);
    this.closes = closes;
  }

  /** Call it after each fill. The test's first close is 0. */
  record(close: number, { stock, side, shares }: Position): void {
    this.changes[stock].push(close, side * shares || 0);
  }

  sharesOf(stock: number): Float64Array {
    const changes = this.changes[stock];
    const shares = new Float64Array(this.closes);
    for (let k = 0; k < changes.length; k += 2) shares.fill(changes[k + 1], changes[k], changes[k + 2]);
    return shares;
  }
}
