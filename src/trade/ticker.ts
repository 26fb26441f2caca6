import type { Stock } from '../market/market.ts';

/** 1 for yes and 0 for no. The engine tests a number in one step, and a stored boolean in several. */
type Bit = number;

export type Moment = 'open' | 'close';

/** One stock as it is known today. Only the tape changes it. */
export class Ticker {
  /** Its place in the market. */
  readonly stock: number;
  /** All of its bars, those still to come included. */
  readonly prices: Stock;
  /** Its latest bar; -1 before the first. */
  bar = -1;
  /** It has a bar today. */
  isPresent: Bit = 0;
  /** It has a bar today, and is not halted. */
  canTrade: Bit = 0;
  /** It is a member of the universe, and not known to be delisted. */
  isListed: Bit = 0;
  /** It is delisted, or has yet to start. */
  isGone: Bit = 0;
  /** Its latest close, or what its holders were paid. */
  close = NaN;
  /** The same as quoted. */
  quote = NaN;
  // These are today's only if it is present.
  hasOpen: Bit = 0;
  open = NaN;
  high = NaN;
  low = NaN;
  volume = NaN;

  constructor(stock: number, prices: Stock, bar: number) {
    this.stock = stock;
    this.prices = prices;
    this.bar = bar;
    this.isListed = prices.member[bar] ?? 0;
    this.isGone = Number(bar < 0);
    this.close = prices.close[bar] ?? NaN;
    this.quote = prices.quotedClose[bar] ?? NaN;
  }

  /** How many shares at the quoted price one adjusted share stands for. */
  get quotedPerShare(): number {
    return this.close / this.quote;
  }
}
