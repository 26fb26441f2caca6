import { countBelow, forEachDay, pick, series } from '../../core/numeric/arrays.ts';
import { DAY } from '../../core/time.ts';
import { HOLD, type Signals } from '../../forecast/signals.ts';

function monthsSinceYearZero(time: number): number {
  const date = new Date(time);
  return 12 * date.getUTCFullYear() + date.getUTCMonth();
}

/** Each numbers the periods. Weeks start on Monday, and 1970 began on a Thursday. */
const PERIODS = {
  day: (time: number) => Math.floor(time / DAY),
  week: (time: number) => Math.floor((time / DAY + 3) / 7),
  month: monthsSinceYearZero,
  quarter: (time: number) => Math.floor(monthsSinceYearZero(time) / 3),
};

export type Period = keyof typeof PERIODS;
export const PERIOD_NAMES = Object.keys(PERIODS) as Period[];

/** The first close of each period. Unlike the last, it is known for what it is on the day, whatever the holidays. */
export function rebalanceDays(calendar: Float64Array, period: Period): Int32Array {
  const periods = calendar.map(PERIODS[period]);
  return Int32Array.from(periods.keys()).filter((day) => periods[day] !== periods[day - 1]);
}

/**
 * Repeats on each rebalance day what was said since the one before, so that no row is lost for its date. A stock's row
 * with a number replaces its earlier one; a bare hold changes nothing; and a day's weights replace all earlier ones.
 */
export function carriedForward(signals: Signals, days: Int32Array): Signals {
  const { day, stock, signal, score, expectedReturn, weight, probabilities } = signals;
  const isForecast = Boolean(score ?? expectedReturn ?? weight);
  // Today's orders know only today's forecasts, so a stock that lacks one must get no older one here.
  const isModel = Boolean(probabilities ?? expectedReturn);
  const [rows, rowDays]: number[][] = [[], []];
  const latest = new Map<number, number>();
  let due = days[0];
  function add(row: number, on: number): void {
    rows.push(row);
    rowDays.push(on);
  }
  function flush(): void {
    for (const row of [...latest.values()].sort((a, b) => stock[a] - stock[b])) add(row, due);
    latest.clear();
  }
  forEachDay(day, (start, end) => {
    if (day[start] > due) flush();
    due = days[countBelow(days, day[start])] ?? Infinity;
    if (weight || (isModel && day[start] === due)) latest.clear();
    for (let row = start; row < end; row++) {
      if (day[row] !== due) add(row, day[row]);
      if (isForecast || signal[row] !== HOLD || !latest.has(stock[row])) latest.set(stock[row], row);
    }
  });
  if (due < Infinity) flush();
  const from = Int32Array.from(rows);
  return {
    day: Int32Array.from(rowDays),
    stock: pick(stock, from),
    signal: pick(signal, from),
    score: score && pick(score, from),
    expectedReturn: expectedReturn && pick(expectedReturn, from),
    weight: weight && pick(weight, from),
    probabilities:
      probabilities && series(3 * from.length, (i) => probabilities[3 * from[Math.floor(i / 3)] + (i % 3)]),
  };
}
