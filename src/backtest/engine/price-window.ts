import { oncePerStock } from '../../market/market.ts';
import { copiedOpensOf, limitLocksOf } from '../../market/unavailable-prices.ts';
import type { InstrumentState } from './instrument-state.ts';

/** Small enough to stay in the processor's cache. */
const CELLS = 32_768;
const MIN_DAYS = 32;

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

const statesOf = oncePerStock((stock) => {
  const { tradable, member, has, lacksOpen } = stock;
  const copiedOpens = copiedOpensOf(stock);
  const locks = limitLocksOf(stock);
  const states = new Int8Array(tradable.length);
  for (let bar = 0; bar < states.length; bar++) {
    const open = has.open && !lacksOpen?.[bar] && !copiedOpens[bar] ? HAS_OPEN : 0;
    states[bar] = PRESENT | (tradable[bar] * TRADABLE) | (member[bar] * MEMBER) | open | (locks[bar] << LOCK_SHIFT);
  }
  return states;
});

/**
 * A chunk of days, with the cell of a day and stock at `day * stocks + stock`. Trading goes day by day, and reading
 * each stock's own columns that way would miss the cache on every price.
 */
export class PriceWindow {
  private readonly instruments: readonly InstrumentState[];
  private readonly days: number;
  private readonly prices: Float64Array;
  /** 0 where there is no bar, and then the prices mean nothing. */
  private readonly states: Int8Array;
  /** The bits of a state that count. */
  private readonly mask: number;
  private firstDay = 0;
  private endDay = 0;

  constructor(instruments: readonly InstrumentState[], heedsLocks: boolean) {
    this.mask = heedsLocks ? ~0 : (1 << LOCK_SHIFT) - 1;
    this.instruments = instruments;
    this.days = Math.max(MIN_DAYS, Math.floor(CELLS / instruments.length));
    const cells = this.days * instruments.length;
    this.prices = new Float64Array(CELL_WIDTH * cells);
    this.states = new Int8Array(cells);
  }

  /** Gives each instrument its bar of `day`, if it has one. Call it for every day in turn. */
  show(day: number): void {
    if (day >= this.endDay) this.moveTo(day);
    const { instruments, prices, states } = this;
    const firstCell = (day - this.firstDay) * instruments.length;
    for (let stock = 0; stock < instruments.length; stock++) {
      const instrument = instruments[stock];
      const state = states[firstCell + stock];
      instrument.isPresent = state & PRESENT;
      instrument.canTrade = state & TRADABLE ? 1 : 0;
      if (state === 0) continue;
      const start = CELL_WIDTH * (firstCell + stock);
      instrument.bar++;
      instrument.isGone = 0;
      instrument.isListed = state & MEMBER ? 1 : 0;
      instrument.hasOpen = state & HAS_OPEN ? 1 : 0;
      instrument.lockedOut = state >> LOCK_SHIFT;
      instrument.open = prices[start + OPEN];
      instrument.high = prices[start + HIGH];
      instrument.low = prices[start + LOW];
      instrument.close = prices[start + CLOSE];
      instrument.quote = prices[start + QUOTE];
      instrument.volume = prices[start + VOLUME];
    }
  }

  private moveTo(day: number): void {
    this.firstDay = day;
    this.endDay = day + this.days;
    this.states.fill(0);
    for (const instrument of this.instruments) this.copy(instrument);
  }

  private copy(instrument: InstrumentState): void {
    const { prices, states, firstDay, endDay, mask } = this;
    const { day, open, high, low, close, quotedClose } = instrument.prices;
    const volume = instrument.prices.quotedVolume ?? instrument.prices.volume;
    const barStates = statesOf(instrument.prices);
    const { stock } = instrument;
    const stockCount = this.instruments.length;
    for (let bar = instrument.bar + 1; bar < day.length && day[bar] < endDay; bar++) {
      const cell = (day[bar] - firstDay) * stockCount + stock;
      const start = CELL_WIDTH * cell;
      prices[start + OPEN] = barStates[bar] & HAS_OPEN ? open[bar] : close[bar];
      prices[start + HIGH] = high[bar];
      prices[start + LOW] = low[bar];
      prices[start + CLOSE] = close[bar];
      prices[start + QUOTE] = quotedClose[bar];
      prices[start + VOLUME] = volume[bar];
      states[cell] = barStates[bar] & mask;
    }
  }
}
