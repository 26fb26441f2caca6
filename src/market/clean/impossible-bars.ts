import type { Bars, PriceHistory } from '../market.ts';
import { type Marks, setAside } from './findings.ts';
import { CopyOnWrite, fold, isPositive } from './values.ts';

/** No open, high or low is this many times its own close, or this small a part of it. */
const WILD = 20;
/** No high or low lies this far beyond both the open and the close without a rush of volume. */
const LONGEST_WICK = 4;
const RUSH = 3;
/** A close this far beyond its own range is another number altogether, and no matter of rounding or auctions. */
const FAR_OUTSIDE = 1.2;
/** A range that is short by less than this is widened without remark. */
const ROUNDING = 1.001;

const isNear = (price: number, close: number) => price < close * WILD && price * WILD > close;
const isOutside = (price: number, low: number, high: number, by: number) => price > high * by || price * by < low;

/** Quoted bars in which every price is above zero and the range holds the open and the close. */
export function possibleBars(rows: PriceHistory, marks: Marks): Omit<Bars, 'volume'> {
  const { time, open = rows.close, high = rows.close, low = rows.close, volume } = rows;
  const [opens, highs, lows, closes] = [open, high, low, rows.close].map((values) => new CopyOnWrite(values));
  const hasRange = Boolean(rows.high && rows.low);

  /** Either the close or the range is wrong. The one nearer to the last close is believed. */
  function settleClose(bar: number): void {
    const close = rows.close[bar];
    const edge = close > high[bar] ? high[bar] : low[bar];
    const before = closes.values[bar - 1];
    if (!(fold(edge, before) < fold(close, before))) return;
    closes.set(bar, edge);
    setAside(marks, bar);
    marks.findings.note(time[bar], 'close-outside-range');
  }

  function mend(bar: number): void {
    const isRange = hasRange && isPositive(low[bar]) && isPositive(high[bar]) && low[bar] <= high[bar];
    if (isRange && isOutside(rows.close[bar], low[bar], high[bar], FAR_OUTSIDE)) settleClose(bar);
    const close = closes.values[bar];
    const isAlien = (price: number) => isRange && isOutside(price, low[bar], high[bar], FAR_OUTSIDE);
    const believed = (price: number) => (isNear(price, close) && !isAlien(close) ? price : close);
    const first = isAlien(open[bar]) ? close : believed(open[bar]);
    const isBusy = volume !== undefined && volume[bar] > RUSH * volume[bar - 1];
    const isReached = (price: number) => isBusy || Math.min(fold(price, first), fold(price, close)) < LONGEST_WICK;
    const [top, bottom] = [high[bar], low[bar]].map((price) => (isReached(price) ? believed(price) : close));
    const prices = [first, top, bottom, close];
    opens.set(bar, first);
    marks.lacksOpen[bar] = Number(first !== open[bar]);
    highs.set(bar, Math.max(...prices));
    lows.set(bar, Math.min(...prices));
    if (first !== open[bar] || top !== high[bar] || bottom !== low[bar]) {
      marks.findings.note(time[bar], 'impossible-price');
    } else if (hasRange && (highs.values[bar] > high[bar] * ROUNDING || lows.values[bar] * ROUNDING < low[bar])) {
      marks.findings.note(time[bar], 'range-widened');
    }
  }

  for (let bar = 0; bar < time.length; bar++) {
    const close = rows.close[bar];
    const isOrdered = low[bar] <= open[bar] && open[bar] <= high[bar] && low[bar] <= close && close <= high[bar];
    if (!(isOrdered && high[bar] < LONGEST_WICK * low[bar])) mend(bar);
  }
  return { open: opens.values, high: highs.values, low: lows.values, close: closes.values };
}
