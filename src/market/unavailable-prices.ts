import { DAY } from '../core/time.ts';
import { AROUND_THE_CLOCK } from './exchanges.ts';
import type { Stock } from './market.ts';
import { oncePerStock } from './market.ts';

/** The narrowest daily limit in common use is 2%, less what rounding to a tick takes off. */
const MIN_LIMIT_MOVE = 0.019;
/** A penny stock moves that far in one tick of a cent. */
const MIN_QUOTED_MOVE = 0.015;
/** Past this fraction of flat bars, one more is a single trade in a thin stock, and no lock. */
const MAX_FLAT_FRACTION = 0.1;
const FLAT_BARS = 20;

/**
 * 1 for a bar locked at its upper price limit, where nobody sells; -1 at its lower, where nobody buys; else 0. Such a
 * bar jumps and has no range, in a stock whose earlier bars nearly always had one.
 */
export const limitLocksOf = oncePerStock(({ high, low, close, quotedClose, tradable }: Stock): Int8Array => {
  const locks = new Int8Array(close.length);
  let flatFraction = 1;
  let count = 0;
  for (let bar = 0; bar < close.length; bar++) {
    const isFlat = high[bar] === low[bar];
    const move = isFlat && bar > 0 ? close[bar] / close[bar - 1] - 1 : 0;
    const isJump = Math.abs(move) >= MIN_LIMIT_MOVE && Math.abs(move) * quotedClose[bar - 1] >= MIN_QUOTED_MOVE;
    if (isJump && flatFraction <= MAX_FLAT_FRACTION) locks[bar] = Math.sign(move);
    else if (tradable[bar]) flatFraction += (Number(isFlat) - flatFraction) / Math.min(++count, FLAT_BARS);
  }
  return locks;
});

/** Of this many earlier bars on which the price moved, this many must have copied their open. */
const EVIDENCE_BARS = 60;
const MIN_COPIES = 54;
const SAME_PRICE = 1e-7;
/** Weekdays, counted from 1970-01-01, a Thursday. */
const [SATURDAY, SUNDAY] = [2, 3];

const isSame = (a: number, b: number) => Math.abs(a - b) <= SAME_PRICE * b;

/** Across a dividend, the copy may be of the adjusted close or of the quoted one. */
function repeatsLastClose({ open, close, quotedClose }: Stock, bar: number): boolean {
  return isSame(open[bar], close[bar - 1]) || isSame(open[bar] * quotedClose[bar], quotedClose[bar - 1] * close[bar]);
}

/** False where the open is missing, or merely repeats the last close. */
export function hasRealOpen(stock: Stock, bar: number): boolean {
  return stock.has.open && !stock.lacksOpen?.[bar] && !repeatsLastClose(stock, bar);
}

/** The first bar to show that the market never closes between bars: two on one date, or a Sunday's after a Saturday's. */
function firstContinuousBar({ time, closesAt }: Stock): number {
  if (closesAt === AROUND_THE_CLOCK.closesAt) return 0;
  for (let bar = 1, lastDate = Math.floor(time[0] / DAY); bar < time.length; bar++) {
    const date = Math.floor(time[bar] / DAY);
    if (date === lastDate || (date === lastDate + 1 && lastDate % 7 === SATURDAY && date % 7 === SUNDAY)) return bar;
    lastDate = date;
  }
  return time.length;
}

/**
 * 1 where the open repeats the last close, in a source that nearly always does, as old vendor data did. No trader could
 * get that price. In a market that does not close between bars, such an open is real.
 */
export const copiedOpensOf = oncePerStock((stock): Uint8Array => {
  const { close, quotedClose, has } = stock;
  const copied = new Uint8Array(close.length);
  const recent = new Uint8Array(EVIDENCE_BARS);
  const end = has.open ? firstContinuousBar(stock) : 0;
  let copies = 0;
  let count = 0;
  for (let bar = 1; bar < end; bar++) {
    const isCopy = Number(repeatsLastClose(stock, bar));
    if (count >= EVIDENCE_BARS && copies >= MIN_COPIES) copied[bar] = isCopy;
    if (quotedClose[bar] === quotedClose[bar - 1]) continue;
    const slot = count++ % EVIDENCE_BARS;
    copies += isCopy - recent[slot];
    recent[slot] = isCopy;
  }
  return copied;
});
