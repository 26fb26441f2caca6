import { type Trading, usualVolumeLimit } from '../options.ts';
import { ROUNDING } from '../types.ts';
import type { InstrumentState } from './instrument-state.ts';

/** Past about this share of a bar's volume, an order moves the price. */
const NOTICEABLE_SHARE = 0.01;

/** In adjusted shares. Zero may mean unknown, as it does for an index, so it gives NaN. */
const volumeOf = ({ volume, quotedPerShare }: InstrumentState) => volume / quotedPerShare || NaN;

/** A bar with a range had trades, whatever its volume says. One with neither is only a quote. */
const isOnlyQuoted = ({ volume, high, low, prices }: InstrumentState) =>
  volume === 0 && high === low && prices.has.range;

/** Limits and counts how much of each bar's volume the fills take. All shares are adjusted. */
export class VolumeMeter {
  /** Of the fills whose bar's volume is known: how many, how many were noticeable, and the largest share taken. */
  readonly fills = { count: 0, noticeable: 0, largestShare: NaN };

  private readonly maxOfBar: number;
  private readonly maxOfUsual: number;
  private readonly ignoresUsual: boolean;
  private readonly wholeShares: boolean;
  /** For each stock, the shares already taken, and the bar they were taken from. */
  private readonly taken: Float64Array;
  private readonly takenBar: Int32Array;

  constructor(stockCount: number, trading: Trading) {
    this.maxOfUsual = usualVolumeLimit(trading);
    this.maxOfBar = trading.maxVolumeShare ?? (this.maxOfUsual < Infinity ? 1 : Infinity);
    this.ignoresUsual = trading.maxUsualVolumeShare === 'none';
    this.wholeShares = trading.wholeShares;
    this.taken = new Float64Array(stockCount);
    this.takenBar = new Int32Array(stockCount);
  }

  /** The shares that today's bar still has room for. */
  roomFor(ticker: InstrumentState): number {
    if (this.maxOfBar === Infinity) return Infinity;
    if (this.maxOfUsual === Infinity) return this.roomIn(ticker, volumeOf(ticker), NaN);
    return isOnlyQuoted(ticker) ? 0 : this.roomIn(ticker, volumeOf(ticker), ticker.usualVolumeAt(ticker.previousBar));
  }

  /** The same for the bar to come, whose volume is taken to be the usual. */
  roomAhead(ticker: InstrumentState): number {
    if (this.ignoresUsual) return Infinity;
    const usual = ticker.usualVolumeAt(ticker.bar);
    return this.roomIn(ticker, usual, usual);
  }

  take(ticker: InstrumentState, count: number): void {
    this.taken[ticker.stock] = this.takenToday(ticker) + count;
    this.takenBar[ticker.stock] = ticker.bar;
    const share = count / volumeOf(ticker);
    if (Number.isNaN(share)) return;
    const { fills } = this;
    if (fills.count++ === 0 || share > fills.largestShare) fills.largestShare = share;
    if (share > NOTICEABLE_SHARE) fills.noticeable++;
  }

  /** A volume that is not known limits nothing. */
  private roomIn(ticker: InstrumentState, volume: number, usual: number): number {
    // Or else a stock that trades a few shares a day could never be sold.
    const minLot = this.wholeShares ? 1 / ticker.quotedPerShare : 0;
    const limit = Math.min(this.maxOfBar * volume || Infinity, Math.max(minLot, this.maxOfUsual * usual || Infinity));
    const room = limit - this.takenToday(ticker);
    return room >= ROUNDING * limit ? room : 0;
  }

  private takenToday({ stock, bar }: InstrumentState): number {
    return this.takenBar[stock] === bar ? this.taken[stock] : 0;
  }
}
