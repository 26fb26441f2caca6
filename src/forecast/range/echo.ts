import { DAY } from '../../core/time.ts';

/** Whole weeks, so that a date's echo falls on the same weekday, whatever the exchange's holidays. */
const QUARTER = 91 * DAY;
/** The weight of the same date in past years, beside that in past quarters. */
const YEARLY_WEIGHT = 0.4;

/** A series averaged over earlier periods, by date within the period. */
interface PeriodicMean {
  /** For each bar, the last bar that is at least a period older, or -1. */
  readonly earlier: Int32Array;
  /** The running total of each date's mean. */
  readonly cumulative: Float64Array;
}

/** About `span` periods are remembered. A missing value counts as 0. */
function periodicMean(time: Float64Array, values: Float64Array, period: number, span: number): PeriodicMean {
  const earlier = new Int32Array(time.length);
  const [means, cumulative] = [new Float64Array(time.length), new Float64Array(time.length)];
  for (let bar = 0, before = -1, total = 0; bar < time.length; bar++) {
    while (time[before + 1] <= time[bar] - period) before++;
    const value = values[bar] || 0;
    const periods = Math.min(span, 1 + Math.floor((time[bar] - time[0]) / period));
    means[bar] = before < 0 ? value : means[before] + (value - means[before]) / periods;
    total += means[bar];
    earlier[bar] = before;
    cumulative[bar] = total;
  }
  return { earlier, cumulative };
}

/** The sum of the `count` means after a bar's date, or for a negative count of those up to it. */
function sumFrom({ earlier, cumulative }: PeriodicMean, bar: number, count: number): number {
  const end = Math.max(0, Math.min(bar, earlier[bar] + count));
  return Math.sign(count) * (cumulative[end] - cumulative[earlier[bar]]);
}

/**
 * What a series did around the same date in about the last `quarters` quarters and `years` years. The function returned
 * gives each bar's expected sum over the next `count` bars, or the last ones if it is negative; NaN in the first quarter.
 */
export function echoOf(
  time: Float64Array,
  values: Float64Array,
  { quarters, years }: { quarters: number; years: number },
) {
  const quarterly = periodicMean(time, values, QUARTER, quarters);
  const yearly = periodicMean(time, values, 4 * QUARTER, years);
  return (count: number): Float64Array => {
    const sums = new Float64Array(time.length);
    for (let bar = 0; bar < sums.length; bar++) {
      const sum = quarterly.earlier[bar] < 0 ? NaN : sumFrom(quarterly, bar, count);
      sums[bar] = yearly.earlier[bar] < 0 ? sum : sum + YEARLY_WEIGHT * (sumFrom(yearly, bar, count) - sum);
    }
    return sums;
  };
}
