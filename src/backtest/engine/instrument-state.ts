import { quoteUnitsOf } from '../../market/currencies.ts';
import { type Liquidity, liquidityOf, usualVolumeOf } from '../../market/liquidity.ts';
import type { Stock } from '../../market/market.ts';
import { asQuoted } from './quoted-shares.ts';

/** 1 for yes and 0 for no. V8 tests a number in one step, and a stored boolean in several. */
type Bit = number;

export type Moment = 'open' | 'close';

/** One stock as it is known today. Only the feed moves it on. */
export class InstrumentState {
  /** Its place in the market. */
  readonly stock: number;
  /** All of its bars, those still to come included. */
  readonly prices: Stock;
  /** 100 where its prices are in pence and the account is in pounds; otherwise 1. */
  readonly quoteUnits: number;
  /** Orders are multiples of this many quoted shares; 0 allows any fraction. */
  readonly lotSize: number;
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
  /** The side that cannot trade, as the bar is locked at a price limit: 1 for buyers, -1 for sellers, or 0. */
  lockedOut = 0;
  open = NaN;
  high = NaN;
  low = NaN;
  volume = NaN;

  // These are estimated when first needed.
  private usualVolume: Float64Array | undefined = undefined;
  private estimates: Liquidity | undefined = undefined;

  constructor(stock: number, prices: Stock, bar: number, lotSize: number) {
    this.stock = stock;
    this.lotSize = lotSize;
    this.prices = prices;
    this.quoteUnits = quoteUnitsOf(prices);
    this.bar = bar;
    this.isListed = prices.member[bar] ?? 0;
    this.isGone = Number(bar < 0);
    this.close = prices.close[bar] ?? NaN;
    this.quote = prices.quotedClose[bar] ?? NaN;
  }

  /** What a quoted price is multiplied by to give the adjusted one. */
  get adjustment(): number {
    return this.close / this.quote;
  }

  /** What one quoted share is worth in the account's money. */
  get shareValue(): number {
    return this.quote / this.quoteUnits;
  }

  /**
   * How many quoted shares one adjusted share stands for. Adjusted shares × adjusted price is always in the account's
   * money, so a stock in pence is counted in lots of 100.
   */
  get quotedPerShare(): number {
    return this.quoteUnits * this.adjustment;
  }

  /** The last bar that was over when today's fills were made. Only a same-close fill can fall on the first bar. */
  get previousBar(): number {
    return Math.max(0, this.bar - 1);
  }

  get liquidity(): Liquidity {
    this.estimates ??= liquidityOf(this.prices);
    return this.estimates;
  }

  /** Rounds quoted shares down to whole lots, but not for an error in the last digits. */
  inLots(shares: number): number {
    const { lotSize } = this;
    return lotSize > 0 ? asQuoted(Math.floor((shares / lotSize) * (1 + 1e-9)), lotSize) : shares;
  }

  usualVolumeAt(bar: number): number {
    this.usualVolume ??= usualVolumeOf(this.prices);
    return this.usualVolume[bar];
  }

  /** So that a finished backtest does not keep them alive. */
  forgetEstimates(): void {
    this.usualVolume = this.estimates = undefined;
  }
}
