import { copiedOpensOf, limitLocksOf } from '../market/unavailable-prices.ts';
import type { Ticker } from './ticker.ts';

/** Small enough to stay in the processor's cache. */
const CELLS = 32_768;
const FEWEST_DAYS = 32;

// The bits of a cell's state.
const PRESENT = 1;
const TRADABLE = 2;
const MEMBER = 4;
const HAS_OPEN = 8;
/** The bits from here up hold the signed lock. */
const LOCK_SHIFT = 4;

// Where each price stands in its cell.
const OPEN = 0;
const HIGH = 1;
const LOW = 2;
const CLOSE = 3;
const QUOTE = 4;
const VOLUME = 5;
const CELL_WIDTH = 6;

/**
 * A stretch of days, with the cell of a day and stock at `day * stocks + stock`. Trading goes day by day, and reading
 * each stock's own columns that way would miss the cache on every price.
 */
export class PriceWindow {
  private readonly tickers: readonly Ticker[];
  private readonly days: number;
  private readonly prices: Float64Array;
  /** 0 where there is no bar, and then the prices mean nothing. */
  private readonly states: Int8Array;
  private readonly heedsLocks: boolean;
  private firstDay = 0;
  private endDay = 0;

  constructor(tickers: readonly Ticker[], heedsLocks: boolean) {
    this.heedsLocks = heedsLocks;
    this.tickers = tickers;
    this.days = Math.max(FEWEST_DAYS, Math.floor(CELLS / tickers.length));
    const cells = this.days * tickers.length;
    this.prices = new Float64Array(CELL_WIDTH * cells);
    this.states = new Int8Array(cells);
  }

  /** Gives each ticker its bar of `day`, if it has one. Call it for every day in turn. */
  show(day: number): void {
    if (day >= this.endDay) this.moveTo(day);
    const { tickers, prices, states } = this;
    const firstCell = (day - this.firstDay) * tickers.length;
    for (let stock = 0; stock < tickers.length; stock++) {
      const ticker = tickers[stock];
      const state = states[firstCell + stock];
      ticker.isPresent = state & PRESENT;
      ticker.canTrade = state & TRADABLE ? 1 : 0;
      if (state === 0) continue;
      const start = CELL_WIDTH * (firstCell + stock);
      ticker.bar++;
      ticker.isGone = 0;
      ticker.isListed = state & MEMBER ? 1 : 0;
      ticker.hasOpen = state & HAS_OPEN ? 1 : 0;
      ticker.lockedOut = state >> LOCK_SHIFT;
      ticker.open = prices[start + OPEN];
      ticker.high = prices[start + HIGH];
      ticker.low = prices[start + LOW];
      ticker.close = prices[start + CLOSE];
      ticker.quote = prices[start + QUOTE];
      ticker.volume = prices[start + VOLUME];
    }
  }

  private moveTo(day: number): void {
    this.firstDay = day;
    this.endDay = day + this.days;
    this.states.fill(0);
    for (const ticker of this.tickers) this.copy(ticker);
  }

  private copy(ticker: Ticker): void {
    const { prices, states, firstDay, endDay } = this;
    const { day, open, high, low, close, quotedClose, tradable, member, has, lacksOpen } = ticker.prices;
    const volume = ticker.prices.quotedVolume ?? ticker.prices.volume;
    const copiedOpens = copiedOpensOf(ticker.prices);
    const locks = limitLocksOf(ticker.prices);
    const lockUnit = this.heedsLocks ? 1 << LOCK_SHIFT : 0;
    const { stock } = ticker;
    const stockCount = this.tickers.length;
    const usual = has.open ? PRESENT | HAS_OPEN : PRESENT;
    for (let bar = ticker.bar + 1; bar < day.length && day[bar] < endDay; bar++) {
      const cell = (day[bar] - firstDay) * stockCount + stock;
      const start = CELL_WIDTH * cell;
      prices[start + OPEN] = open[bar];
      prices[start + HIGH] = high[bar];
      prices[start + LOW] = low[bar];
      prices[start + CLOSE] = close[bar];
      prices[start + QUOTE] = quotedClose[bar];
      prices[start + VOLUME] = volume[bar];
      states[cell] = usual | (tradable[bar] * TRADABLE) | (member[bar] * MEMBER) | (locks[bar] * lockUnit);
      if (lacksOpen?.[bar] || copiedOpens[bar]) {
        states[cell] &= ~HAS_OPEN;
        prices[start + OPEN] = close[bar];
      }
    }
  }
}
