import { range } from '../numeric/arrays.ts';
import { EXIT_REASONS, type ExitReason, LONG, type Trade } from './ledger.ts';
import { asQuoted, type Position } from './position.ts';
import type { Tape } from './tape.ts';

/** Where each number stands in a trade's record. */
const [STOCK, SIDE, ENTRY_BAR, ENTRY, EXIT_BAR, EXIT, SHARES, QUOTED, PNL, COSTS, REASON, WIDTH] = range(0, 12);
const PAGE_SIZE = WIDTH * 1024;

/** The trades in order of exit. A sweep of settings reads only their totals, so they are kept as numbers until asked for. */
export class TradeLog {
  /** Of the closed trades. */
  readonly totals = { count: 0, wins: 0, gained: 0, lost: 0, returns: 0, bars: 0, worst: Infinity };
  private readonly pages: Float64Array[] = [];
  private count = 0;
  private readonly tape: Tape;

  constructor(tape: Tape) {
    this.tape = tape;
  }

  add(position: Position, shares: number, exitPrice: number, costs: number, reason: ExitReason): void {
    const { stock, ticker, side, entryBar, entryPrice } = position;
    const pnl = side * shares * (exitPrice - entryPrice) - costs;
    const at = (WIDTH * this.count++) % PAGE_SIZE;
    if (at === 0) this.pages.push(new Float64Array(PAGE_SIZE));
    const page = this.pages[this.pages.length - 1];
    page[at + STOCK] = stock;
    page[at + SIDE] = side;
    page[at + ENTRY_BAR] = entryBar;
    page[at + ENTRY] = entryPrice;
    page[at + EXIT_BAR] = ticker.bar;
    page[at + EXIT] = exitPrice;
    page[at + SHARES] = shares;
    page[at + QUOTED] = position.quotedPerShare;
    page[at + PNL] = pnl;
    page[at + COSTS] = costs;
    page[at + REASON] = EXIT_REASONS.indexOf(reason);
    if (reason === 'open') return;
    const { totals } = this;
    totals.count++;
    totals.wins += +(pnl > 0);
    totals.gained += Math.max(0, pnl);
    totals.lost += Math.max(0, -pnl);
    totals.returns += pnl / (shares * entryPrice);
    totals.bars += ticker.bar - entryBar;
    totals.worst = Math.min(totals.worst, pnl);
  }

  toArray(): Trade[] {
    return Array.from({ length: this.count }, (_, index) =>
      this.tradeAt(this.pages[Math.floor((WIDTH * index) / PAGE_SIZE)], (WIDTH * index) % PAGE_SIZE),
    );
  }

  private tradeAt(page: Float64Array, at: number): Trade {
    const { symbol, day } = this.tape.market.stocks[page[at + STOCK]];
    return {
      symbol,
      side: page[at + SIDE] === LONG ? 'long' : 'short',
      entryDate: this.tape.dateOn(day[page[at + ENTRY_BAR]]),
      entryPrice: page[at + ENTRY],
      exitDate: this.tape.dateOn(day[page[at + EXIT_BAR]]),
      exitPrice: page[at + EXIT],
      shares: page[at + SHARES],
      quotedShares: asQuoted(page[at + SHARES], page[at + QUOTED]),
      pnl: page[at + PNL],
      return: page[at + PNL] / (page[at + SHARES] * page[at + ENTRY]),
      costs: page[at + COSTS],
      bars: page[at + EXIT_BAR] - page[at + ENTRY_BAR],
      exitReason: EXIT_REASONS[page[at + REASON]],
    };
  }
}
