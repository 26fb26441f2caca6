import type { Account } from '../engine/account.ts';

/** The shares held of each stock at each close, negative for short. It keeps only their changes. */
export class PositionLog {
  private readonly held: Float64Array;
  /** For each stock, pairs of a close and the shares held from then on. */
  private readonly changes: number[][];
  private readonly closes: number;

  constructor(stocks: number, closes: number) {
    this.held = new Float64Array(stocks);
    this.changes = Array.from(this.held, () => []);
    this.closes = closes;
  }

  /** Call it after each close that had a fill. The test's first close is 0. */
  record(close: number, { positions }: Account): void {
    const { held, changes } = this;
    for (let stock = 0; stock < held.length; stock++) {
      const position = positions.get(stock);
      const shares = position ? position.side * position.shares : 0;
      if (shares === held[stock]) continue;
      held[stock] = shares;
      changes[stock].push(close, shares);
    }
  }

  sharesOf(stock: number): Float64Array {
    const changes = this.changes[stock];
    const shares = new Float64Array(this.closes);
    for (let k = 0; k < changes.length; k += 2) shares.fill(changes[k + 1], changes[k], changes[k + 2]);
    return shares;
  }
}
