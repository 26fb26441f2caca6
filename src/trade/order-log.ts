import { EXIT_REASONS, type ExitReason, LONG, type Order, type Side } from './ledger.ts';
import { asQuoted } from './position.ts';
import type { Tape } from './tape.ts';

const ACTIONS = ['buy', 'short', 'sell', 'cover'] as const;
/** Day, stock, action, shares, price and reason. */
const WIDTH = 6;
const STOCK = 1;
const SHARES = 3;
const PAGE_SIZE = WIDTH * 1024;

/** The orders as placed. There can be millions, which few callers read, so they are kept as numbers until asked for. */
export class OrderLog {
  /** A day's orders are all on one page. */
  private readonly fullPages: Float64Array[] = [];
  private numbers: Float64Array;
  private end = 0;
  private readonly tape: Tape;

  constructor(tape: Tape) {
    this.tape = tape;
    this.numbers = new Float64Array(PAGE_SIZE);
  }

  addEntry(stock: number, side: Side, quotedShares: number): void {
    this.add(stock, side === LONG ? 0 : 1, quotedShares, 'signal');
  }

  addExit(stock: number, side: Side, shares: number, reason: ExitReason): void {
    this.add(stock, side === LONG ? 2 : 3, asQuoted(shares, this.tape.tickers[stock].quotedPerShare), reason);
  }

  /** Strikes out today's orders for a stock: one that is replaced at the close that placed it was never sent. */
  withdraw(stock: number): void {
    const { numbers } = this;
    for (let at = this.startOfToday(); at < this.end; at += WIDTH) {
      if (numbers[at + STOCK] === stock) numbers[at + SHARES] = NaN;
    }
  }

  toArray(): Order[] {
    const { stocks } = this.tape.market;
    const orders: Order[] = [];
    for (const page of [...this.fullPages, this.numbers.subarray(0, this.end)]) {
      for (let at = 0; at < page.length; at += WIDTH) {
        const [day, stock, action, shares, price, reason] = page.subarray(at, at + WIDTH);
        if (Number.isNaN(shares)) continue;
        const date = this.tape.dateOn(day);
        const { symbol } = stocks[stock];
        orders.push({ date, symbol, action: ACTIONS[action], shares, price, reason: EXIT_REASONS[reason] });
      }
    }
    return orders;
  }

  private add(stock: number, action: number, shares: number, reason: ExitReason): void {
    if (this.end === this.numbers.length) this.turnPage();
    const { numbers, end, tape } = this;
    numbers[end] = tape.day;
    numbers[end + STOCK] = stock;
    numbers[end + 2] = action;
    numbers[end + SHARES] = shares;
    numbers[end + 4] = tape.tickers[stock].quote;
    numbers[end + 5] = reason === 'signal' ? 0 : EXIT_REASONS.indexOf(reason);
    this.end += WIDTH;
  }

  private turnPage(): void {
    const start = this.startOfToday();
    const todays = this.numbers.subarray(start);
    this.fullPages.push(this.numbers.subarray(0, start));
    this.numbers = new Float64Array(PAGE_SIZE + 2 * todays.length);
    this.numbers.set(todays);
    this.end = todays.length;
  }

  private startOfToday(): number {
    let start = this.end;
    while (start > 0 && this.numbers[start - WIDTH] === this.tape.day) start -= WIDTH;
    return start;
  }
}
