import { DAY } from '../market/market.ts';
import { countBelow } from '../numeric/arrays.ts';
import { type Fold, hasOutcome, rowsKnownBy, rowsOfDays, type Timeline } from './fold.ts';

export const LEAST_TRAINING = { days: 120, rows: 200 };
const WANTED_FOLDS = 5;
const FIRST_MONDAY = 4 * DAY;

/** The start of the period `ahead` periods after the one that holds `time`. */
type PeriodStart = (time: number, ahead: number) => number;

const months =
  (count: number): PeriodStart =>
  (time, ahead) => {
    const date = new Date(time);
    return Date.UTC(date.getUTCFullYear(), (Math.floor(date.getUTCMonth() / count) + ahead) * count);
  };

const days =
  (count: number): PeriodStart =>
  (time, ahead) =>
    (Math.floor((time - FIRST_MONDAY) / (count * DAY)) + ahead) * count * DAY + FIRST_MONDAY;

const periodStarts = { year: months(12), quarter: months(3), month: months(1), week: days(7), day: days(1) };

type Period = keyof typeof periodStarts;
export const PERIODS = Object.keys(periodStarts) as [Period, ...Period[]];

/** The first day by which enough outcomes are known to learn from; Infinity if there is none. */
export function firstTrainableDay(timeline: Timeline): number {
  const knownOn = new Int32Array(timeline.market.calendar.length);
  timeline.known.forEach((day, row) => {
    if (day < knownOn.length && hasOutcome(timeline, row)) knownOn[day]++;
  });
  const seen = { days: 0, rows: 0 };
  for (const [day, count] of knownOn.entries()) {
    seen.days += Math.sign(count);
    seen.rows += count;
    if (seen.days >= LEAST_TRAINING.days && seen.rows >= LEAST_TRAINING.rows) return day;
  }
  return Infinity;
}

/** The first day of each period, from `firstDay` on. */
export function cutOffDays(calendar: Float64Array, period: Period, firstDay: number): number[] {
  const cutOffs = [];
  for (let day = firstDay - 1; day < calendar.length; ) {
    day = countBelow(calendar, periodStarts[period](calendar[day], 1));
    if (day < calendar.length) cutOffs.push(day);
  }
  return cutOffs;
}

/** The longest period that gives five folds. Daily refits are only for histories of intraday bars. */
export function choosePeriod(calendar: Float64Array, firstDay: number, isIntraday: boolean): Period {
  const choices = isIntraday ? PERIODS : PERIODS.slice(0, -1);
  return (
    choices.find((period) => cutOffDays(calendar, period, firstDay).length >= WANTED_FOLDS) ??
    choices[choices.length - 1]
  );
}

interface WalkForwardPlan {
  readonly period: Period;
  readonly cutOffs: readonly number[];
  /** Learn only from this many latest days. Default: all. */
  readonly window?: number;
  /** Forecasts before this day are not wanted. Later ones are the same whatever it is. */
  readonly firstTestDay: number;
}

export function walkForward(
  timeline: Timeline,
  { period, cutOffs, window = Infinity, firstTestDay }: WalkForwardPlan,
): Fold[] {
  const { calendar } = timeline.market;
  return cutOffs.flatMap((cutOff, i) => {
    const end = cutOffs[i + 1] ?? calendar.length;
    if (end <= firstTestDay) return [];
    return {
      key: periodStarts[period](calendar[cutOff], 0),
      refitTime: periodStarts[period](calendar[cutOff], 1),
      train: () => rowsKnownBy(timeline, cutOff, cutOff - window),
      test: () => rowsOfDays(timeline, Math.max(cutOff, firstTestDay), end),
    };
  });
}
