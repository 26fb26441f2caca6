import { range } from '../../../core/numeric/arrays.ts';
import { EXIT_REASONS, type ExitReason, LONG, type Trade } from '../../types.ts';
import type { MarketFeed } from '../market-feed.ts';
import type { Position } from '../position.ts';
import { asQuoted } from '../quoted-shares.ts';
import { Records } from './records.ts';

/** Where each number stands in a trade's record. */
const [STOCK, SIDE, ENTRY_BAR, ENTRY, EXIT_BAR, EXIT, SHARES, QUOTED, PNL, COSTS, REASON, WIDTH] = range(0, 12);

/** Rounded to twelve digits, so that a quote of 21.55 comes back as 21.55. */
function quotedPrice(price: number, adjustment: number): number {
  return adjustment === 1 ? price : Number((price / adjustment).toPrecision(12));
}

/** The trades in order of exit. A search reads only their totals, so they are kept as numbers until asked for. */
export class TradeLog {
  /** Of the closed trades. */
  readonly totals = { count: 0, wins: 0, gained: 0, lost: 0, returns: 0, bars: 0, worst: Infinity };
  isOn = true;
  private readonly records = new Records(WIDTH);
  private readonly feed: MarketFeed;

  constructor(feed: MarketFeed) {
    this.feed = feed;
  }

  add(position: Position, shares: number, exitPrice: number, costs: number, reason: ExitReason): void {
    if (!this.isOn) return;
    const { stock, instrument, side, entryBar, entryPrice } = position;
    const pnl = side * shares * (exitPrice - entryPrice) - costs;
    const { records } = this;
    const trade = records.add();
    records.set(trade, STOCK, stock);
    records.set(trade, SIDE, side);
    records.set(trade, ENTRY_BAR, entryBar);
    records.set(trade, ENTRY, entryPrice);
    records.set(trade, EXIT_BAR, instrument.bar);
    records.set(trade, EXIT, exitPrice);
    records.set(trade, SHARES, shares);
    records.set(trade, QUOTED, position.quotedPerShare);
    records.set(trade, PNL, pnl);
    records.set(trade, COSTS, costs);
    records.set(trade, REASON, EXIT_REASONS.indexOf(reason));
    if (reason === 'open') return;
    const { totals } = this;
    totals.count++;
    totals.wins += +(pnl > 0);
    totals.gained += Math.max(0, pnl);
    totals.lost += Math.max(0, -pnl);
    totals.returns += pnl / (shares * entryPrice);
    totals.bars += instrument.bar - entryBar;
    totals.worst = Math.min(totals.worst, pnl);
  }

  toArray(): Trade[] {
    return Array.from({ length: this.records.count }, (_, trade) => this.tradeAt(trade));
  }

  private tradeAt(trade: number): Trade {
    const read = (field: number) => this.records.get(trade, field);
    const { prices, quoteUnits } = this.feed.instruments[read(STOCK)];
    const { symbol, day, close, quotedClose, basis } = prices;
    const quotedEntryPrice = quotedPrice(read(ENTRY), read(QUOTED) / quoteUnits);
    const quotedExitPrice = quotedPrice(read(EXIT), close[read(EXIT_BAR)] / quotedClose[read(EXIT_BAR)]);
    const quotedShares = asQuoted(read(SHARES), read(QUOTED));
    const isRescaled = basis === 'rescaled';
    return {
      symbol,
      side: read(SIDE) === LONG ? 'long' : 'short',
      entryDate: this.feed.dateOn(day[read(ENTRY_BAR)]),
      entryPrice: isRescaled ? quotedEntryPrice : read(ENTRY),
      exitDate: this.feed.dateOn(day[read(EXIT_BAR)]),
      exitPrice: isRescaled ? quotedExitPrice : read(EXIT),
      shares: isRescaled ? quotedShares : read(SHARES) * quoteUnits,
      quotedEntryPrice,
      quotedExitPrice,
      quotedShares,
      pnl: read(PNL),
      return: read(PNL) / (read(SHARES) * read(ENTRY)),
      costs: read(COSTS),
      bars: read(EXIT_BAR) - read(ENTRY_BAR),
      exitReason: EXIT_REASONS[read(REASON)],
    };
  }
}
