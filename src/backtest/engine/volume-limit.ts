import { ROUNDING } from '../types.ts';
import type { InstrumentState } from './instrument-state.ts';
import { type BrokerOptions, usualVolumeLimit } from './options.ts';

/** Past about this fraction of a bar's volume, an order moves the price. */
const NOTICEABLE_PARTICIPATION = 0.01;

/** In adjusted shares. Zero may mean unknown, as it does for an index, so it gives NaN. */
const volumeOf = ({ volume, quotedPerShare }: InstrumentState) => volume / quotedPerShare || NaN;

/** A bar with a range had trades, whatever its volume says. One with neither is only a quote. */
const isOnlyQuoted = ({ volume, high, low, prices }: InstrumentState) =>
  volume === 0 && high === low && prices.has.range;

/** Limits and counts how much of each bar's volume the fills take. All shares are adjusted. */
export class VolumeLimit {
  /** Of the fills whose bar's volume is known: how many, how many were noticeable, and the largest fraction taken. */
  readonly fills = { count: 0, noticeable: 0, maxParticipation: NaN };

  private readonly maxOfBar: number;
  private readonly maxOfUsual: number;
  private readonly ignoresUsual: boolean;
  /** For each stock, the shares already taken, and the bar they were taken from. */
  private readonly taken: Float64Array;
  private readonly takenBar: Int32Array;

  constructor(stockCount: number, trading: BrokerOptions) {
    this.maxOfUsual = usualVolumeLimit(trading);
    this.maxOfBar = trading.maxVolumeShare ?? (this.maxOfUsual < Infinity ? 1 : Infinity);
    this.ignoresUsual = trading.maxUsualVolumeShare === 'none';
    this.taken = new Float64Array(stockCount);
    this.takenBar = new Int32Array(stockCount);
  }

  /** The shares that today's bar still has room for. */
  roomFor(instrument: InstrumentState): number {
    if (this.maxOfBar === Infinity) return Infinity;
    if (this.maxOfUsual === Infinity) return this.roomIn(instrument, volumeOf(instrument), NaN);
    return isOnlyQuoted(instrument)
      ? 0
      : this.roomIn(instrument, volumeOf(instrument), instrument.usualVolumeAt(instrument.previousBar));
  }

  /** The same for the bar to come, whose volume is taken to be the usual. */
  roomAhead(instrument: InstrumentState): number {
    if (this.ignoresUsual) return Infinity;
    const usual = instrument.usualVolumeAt(instrument.bar);
    return this.roomIn(instrument, usual, usual);
  }

  take(instrument: InstrumentState, count: number): void {
    this.taken[instrument.stock] = this.takenToday(instrument) + count;
    this.takenBar[instrument.stock] = instrument.bar;
    const fraction = count / volumeOf(instrument);
    if (Number.isNaN(fraction)) return;
    const { fills } = this;
    if (fills.count++ === 0 || fraction > fills.maxParticipation) fills.maxParticipation = fraction;
    if (fraction > NOTICEABLE_PARTICIPATION) fills.noticeable++;
  }

  /** A volume that is not known limits nothing. */
  private roomIn(instrument: InstrumentState, volume: number, usual: number): number {
    // Or else a stock that trades a few shares a day could never be sold.
    const minLot = instrument.lotSize && instrument.lotSize / instrument.quotedPerShare;
    const limit = Math.min(this.maxOfBar * volume || Infinity, Math.max(minLot, this.maxOfUsual * usual || Infinity));
    const room = limit - this.takenToday(instrument);
    return room >= ROUNDING * limit ? room : 0;
  }

  private takenToday({ stock, bar }: InstrumentState): number {
    return this.takenBar[stock] === bar ? this.taken[stock] : 0;
  }
}
