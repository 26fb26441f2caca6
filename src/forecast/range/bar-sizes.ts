import { logReturns, MIN_VOLATILITY } from '../../dataset/moves.ts';
import { barLength } from '../../market/calendar.ts';
import type { Stock } from '../../market/market.ts';
import { timeOfDayFactors } from './time-of-day.ts';

const ANCHOR_BARS = 120;
const RECENT_BARS = 20;
/** An ordinary stock's daily volatility. It stands in for a stock's own until its price first moves. */
export const DEFAULT_VOLATILITY = 0.02;
/** A smaller change is the rounding of an adjusted price. */
const MIN_MOVE = 2e-6;
/** A move counts for at most this many standard deviations, so that a bad tick cannot swamp the averages. */
const MAX_DEVIATIONS = 7;
/** The first few moves say too little to call another one wild. */
const UNCAPPED_BARS = 5;
/** A missing range or gap, from the bar's own move and the mean of recent ones. */
const IMPUTED = { rangePerMove: 0.8, rangePerMeanMove: 1.05, gapPerMove: 0.4 };

/** How far each bar moved, in log units. A stale bar is NaN in all but the anchor: it says nothing of a move's size. */
export interface BarSizes {
  /** From close to close, with its sign. */
  readonly move: Float64Array;
  /** The true range, which includes the gap. */
  readonly range: Float64Array;
  /** log(range / the mean of the ranges before it) */
  readonly logRelativeRange: Float64Array;
  /** (move / the mean of the ranges before it)^2 */
  readonly surprise: Float64Array;
  /** The gap over that same mean. */
  readonly relativeGap: Float64Array;
  /** The root mean square of the moves of about the last 120 bars: the unit that makes every input scale-free. */
  readonly anchor: Float64Array;
}

export const isIntraday = ({ time }: Pick<Stock, 'time'>) => barLength(time).name === 'intraday';

/**
 * What a bar lacks is replaced by about its expected value given the move from close to close, so that one set of
 * weights serves every file. Each bar is judged alone, since a file's highs, lows or opens may begin late. Intraday
 * sizes are divided by those of their time of day. `suspect` is hindsight and is not read: wild moves are capped.
 */
export function barSizes(stock: Stock): BarSizes {
  const { time, open, high, low, close } = stock;
  const returns = logReturns(stock);
  const periodic = isIntraday(stock) ? timeOfDayFactors(time, returns, 1) : undefined;
  const [move, range, logRelativeRange, surprise, relativeGap, anchor] = Array.from({ length: 6 }, () =>
    new Float64Array(close.length).fill(NaN),
  );
  let variance = DEFAULT_VOLATILITY ** 2;
  let meanMove = 0;
  let meanRange = 0;
  let count = 0;
  anchor[0] = Math.sqrt(variance);
  for (let bar = 1; bar < close.length; bar++) {
    const hasRange = high[bar] > low[bar];
    if (hasRange || Math.abs(returns[bar]) > MIN_MOVE) {
      const last = close[bar - 1];
      const unit = periodic ? 1 / Math.sqrt(periodic[bar - 1]) : 1;
      const cap = count < UNCAPPED_BARS ? Infinity : MAX_DEVIATIONS * Math.max(anchor[bar - 1], meanMove);
      const size = Math.min(cap, unit * Math.abs(returns[bar]));
      const weight = 1 / Math.min(++count, RECENT_BARS);
      meanMove += (size - meanMove) * weight;
      move[bar] = Math.sign(returns[bar]) * size;
      range[bar] = hasRange
        ? Math.min(cap, unit * Math.log(Math.max(high[bar], last) / Math.min(low[bar], last)))
        : IMPUTED.rangePerMove * size + IMPUTED.rangePerMeanMove * meanMove;
      const gap =
        open[bar] === close[bar]
          ? IMPUTED.gapPerMove * size
          : Math.min(cap, unit * Math.abs(Math.log(open[bar] / last)));
      meanRange ||= range[bar];
      logRelativeRange[bar] = Math.log(range[bar] / meanRange + 0.05);
      surprise[bar] = (size / meanRange) ** 2;
      relativeGap[bar] = gap / meanRange;
      meanRange += (Math.min(range[bar], count > UNCAPPED_BARS ? 2 * meanRange : Infinity) - meanRange) * weight;
      // A first close that happens to be unchanged must not read as no risk.
      const square = count <= UNCAPPED_BARS ? Math.max(size, range[bar] / 2) ** 2 : size * size;
      variance += (square - variance) / Math.min(count, ANCHOR_BARS);
    }
    anchor[bar] = Math.max(MIN_VOLATILITY, Math.sqrt(variance));
  }
  return { move, range, logRelativeRange, surprise, relativeGap, anchor };
}
