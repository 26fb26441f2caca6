import { countBelow } from '../../core/numeric/arrays.ts';
import { DAY, formatTime, isIntraday } from '../../core/time.ts';
import type { Market, Stock } from '../../market/market.ts';
import { InstrumentState } from './instrument-state.ts';
import { type BrokerOptions, lotSizeOf } from './options.ts';
import { PriceWindow } from './price-window.ts';

/** Intraday, a thin stock misses many bars and is still listed. */
const MIN_DELISTING_TIME = 7 * DAY;
/** Prices that stop fewer weekdays than this before the market's do may only be shut for a weekend or a holiday. */
const MIN_WEEKDAYS_MISSED = 3;

/** Whether a stop in trading is a halt or the end is public on the day, so that one fact is taken from later rows. */
function hasEnded({ time }: Stock, calendar: Float64Array): boolean {
  let date = time[time.length - 1];
  for (let missed = 0; missed < MIN_WEEKDAYS_MISSED; ) {
    date += DAY;
    if (new Date(date).getUTCDay() % 6 !== 0) missed++;
  }
  return date <= calendar[calendar.length - 1];
}

/** The market one day at a time: for each stock, its latest bar and whether it is still thought to be listed. */
export class MarketFeed {
  readonly market: Market;
  readonly instruments: readonly InstrumentState[];
  day: number;
  /** The stocks that today shows to be delisted. */
  readonly delisted: InstrumentState[] = [];
  /** The N of a 1/N slot. */
  listedCount = 0;
  /** False when every stock with a bar today is listed. */
  hasUnlisted = false;

  private readonly delistAfter: number;
  private readonly hasEnded: readonly boolean[];
  private readonly payouts: readonly { instrument: InstrumentState; day: number; price: number }[];
  private readonly window: PriceWindow;
  private readonly withClock: boolean;
  /** By day, those written so far. */
  private readonly dates: (string | undefined)[];

  /** Starts on `day`. */
  constructor(market: Market, day: number, trading: BrokerOptions) {
    const { delistAfter, delistingPrices, fill } = trading;
    this.market = market;
    this.instruments = Array.from(
      market.stocks,
      (prices, stock) =>
        new InstrumentState(stock, prices, countBelow(prices.day, day) - 1, lotSizeOf(prices.symbol, trading)),
    );
    this.withClock = isIntraday(market.calendar);
    this.dates = new Array(market.calendar.length);
    this.day = day - 1;
    this.delistAfter = delistAfter;
    this.hasEnded = market.stocks.map((stock) => hasEnded(stock, market.calendar));
    this.payouts = this.instruments.flatMap((instrument) => {
      const { symbol, day } = instrument.prices;
      if (!Object.hasOwn(delistingPrices, symbol)) return [];
      return [{ instrument, day: day[day.length - 1], price: delistingPrices[symbol] }];
    });
    // Same-close fills follow a paper's rules, which know no locks.
    this.window = new PriceWindow(this.instruments, fill !== 'same-close');
    this.advance();
  }

  advance(): void {
    this.window.show(++this.day);
    if (this.delisted.length > 0) this.delisted.length = 0;
    this.countListed();
    this.payOut();
  }

  get date(): string {
    return this.dateOn(this.day);
  }

  dateOn(day: number): string {
    this.dates[day] ??= formatTime(this.market.calendar[day], this.withClock);
    return this.dates[day];
  }

  private countListed(): void {
    let listed = 0;
    this.hasUnlisted = false;
    for (const instrument of this.instruments) {
      if (instrument.isPresent) {
        if (instrument.isListed) listed++;
        else this.hasUnlisted = true;
      } else if (instrument.bar < instrument.prices.day.length - 1) listed += instrument.isListed;
      else if (!instrument.isGone) {
        if (this.isLongSilent(instrument)) this.delist(instrument);
        if (!this.hasEnded[instrument.stock]) listed += instrument.isListed;
      }
    }
    this.listedCount = listed;
  }

  private payOut(): void {
    for (const { instrument, day, price } of this.payouts) {
      if (day > this.day || instrument.isGone) continue;
      instrument.close = price * instrument.adjustment;
      instrument.quote = price;
      this.delist(instrument);
      this.hasUnlisted = true;
    }
  }

  /** Holders are not paid on the day that a stock's prices end. */
  private isLongSilent({ prices, bar }: InstrumentState): boolean {
    const { calendar } = this.market;
    const lastSeen = prices.day[bar];
    return this.day - lastSeen >= this.delistAfter && calendar[this.day] - calendar[lastSeen] >= MIN_DELISTING_TIME;
  }

  private delist(instrument: InstrumentState): void {
    instrument.isGone = 1;
    instrument.isListed = 0;
    this.delisted.push(instrument);
  }
}
