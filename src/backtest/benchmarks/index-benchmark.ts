import { InputError } from '../../core/input-error.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import { correlation } from '../../core/numeric/statistics.ts';
import { DAY, formatTime } from '../../core/time.ts';
import { barLength, periodEnds } from '../../market/calendar.ts';
import type { Stock } from '../../market/market.ts';
import type { BrokerOptions } from '../engine/options.ts';
import { fillPriceOn } from './buy-and-hold.ts';

/** A week's or a month's last trading day may be this long before its last date. */
const LONG_WEEKEND = 4 * DAY;

/** Each time takes the index's latest close. Undefined if the index does not cover the start. */
function heldCurve(index: Stock, closesAt: Float64Array, time: Float64Array, trading: BrokerOptions) {
  const first = countBelow(closesAt, time[0] + 1);
  if (first === 0 || (first === closesAt.length && time.length > 1)) return undefined;
  const entryPrice = fillPriceOn(index, first, trading);
  let next = first;
  return time.map((now) => {
    while (next < closesAt.length && closesAt[next] <= now) next++;
    return next === first ? trading.cash : (trading.cash * index.close[next - 1]) / entryPrice;
  });
}

const returnsOf = (curve: Float64Array) => curve.subarray(1).map((value, i) => value / curve[i] - 1);

/**
 * Holding an index over these times, beside `holding` the stocks. Weekly and monthly bars that are dated at their start
 * meet the other side at their end. A Sunday or a first of the month may also be the very day of the close, so the
 * dates stand as written where the two then move together more closely.
 */
export function indexCurve(
  index: Stock,
  time: Float64Array,
  holding: Float64Array,
  trading: BrokerOptions,
): Float64Array {
  const [ends, indexEnds] = [periodEnds(time), periodEnds(index.time)];
  const [own, other] = [barLength(time).lasts, barLength(index.time).lasts];
  const closesAt = own === other && indexEnds !== index.time ? indexEnds.map((end) => end - LONG_WEEKEND) : indexEnds;
  const atEnds = heldCurve(index, closesAt, ends, trading);
  // Returns from bar to bar say nothing of an index whose bars are longer.
  const asWritten = other <= own ? heldCurve(index, index.time, time, trading) : undefined;
  const fit = (curve: Float64Array) => correlation(returnsOf(curve), returnsOf(holding));
  const curve = asWritten && atEnds && fit(asWritten) > fit(atEnds) ? asWritten : atEnds;
  if (curve) return curve;
  const [from, to] = [indexEnds[0], indexEnds[indexEnds.length - 1]].map((at) => formatTime(at));
  throw new InputError(
    `The benchmark ${index.symbol} runs from ${from} to ${to}, but trading starts on ${formatTime(ends[0])}. ` +
      'Give it prices that cover the test.',
  );
}
