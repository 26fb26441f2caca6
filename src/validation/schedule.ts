// When a walk-forward study refits.

import { countBelow } from '../core/numeric/arrays.ts';
import { DAY, YEAR } from '../core/time.ts';
import type { Timeline } from './fold.ts';

export const MIN_TRAINING = { days: 120, rows: 200 };
/** Left to itself, a study keeps no model for longer than about a third of the history behind it. */
const PERIODS_OF_HISTORY = 3;
const FIRST_MONDAY = 4 * DAY;

interface Period {
  readonly length: number;
  /** The start of the period `ahead` periods after the one that holds `time`. */
  start(time: number, ahead: number): number;
}

const months = (count: number): Period => ({
  length: (count * YEAR) / 12,
  start(time, ahead) {
    const date = new Date(time);
    return Date.UTC(date.getUTCFullYear(), (Math.floor(date.getUTCMonth() / count) + ahead) * count);
  },
});

const days = (count: number): Period => ({
  length: count * DAY,
  start: (time, ahead) => (Math.floor((time - FIRST_MONDAY) / (count * DAY)) + ahead) * count * DAY + FIRST_MONDAY,
});

/** Longest first. */
const periods = { year: months(12), quarter: months(3), month: months(1), week: days(7), day: days(1) };

export const PERIOD_NAMES = Object.keys(periods) as (keyof typeof periods)[];
export type Refit = 'auto' | keyof typeof periods;

const periodAfter = (history: number) =>
  Object.values(periods).find(({ length }) => PERIODS_OF_HISTORY * length <= history) ?? periods.day;

/** The first day by which enough outcomes are known to learn from; Infinity if there is none. */
function firstTrainableDay(timeline: Timeline): number {
  const knownOn = new Int32Array(timeline.calendar.length);
  timeline.labelEnd.forEach((day, row) => {
    if (day < knownOn.length && timeline.hasOutcome(row)) knownOn[day]++;
  });
  const seen = { days: 0, rows: 0 };
  for (const [day, count] of knownOn.entries()) {
    seen.days += Math.sign(count);
    seen.rows += count;
    if (seen.days >= MIN_TRAINING.days && seen.rows >= MIN_TRAINING.rows) return day;
  }
  return Infinity;
}

/** The days that one fold tests. */
interface TestWindow {
  /** Its first day. The model learns from what was known at that close. */
  readonly cutOff: number;
  /** The day after its last. */
  readonly end: number;
  /** When it was due to begin and to end, whether or not there were bars then. */
  readonly startTime: number;
  readonly endTime: number;
}

/** Each window depends only on the history before it, so later prices add windows and never move one. */
export function testWindows(timeline: Timeline, refit: Refit): TestWindow[] {
  const { calendar } = timeline;
  const firstDay = firstTrainableDay(timeline);
  if (firstDay === Infinity) return [];
  const nextStart = (period: Period, day: number) => period.start(calendar[day], 1);

  const windows: TestWindow[] = [];
  let period = periods[refit === 'auto' ? 'day' : refit];
  let cutOff = countBelow(calendar, nextStart(period, firstDay - 1));
  while (cutOff < calendar.length) {
    const startTime = period.start(calendar[cutOff], 0);
    if (refit === 'auto') period = periodAfter(calendar[cutOff] - calendar[timeline.day[0]]);
    const endTime = nextStart(period, cutOff);
    const end = countBelow(calendar, endTime);
    windows.push({ cutOff, end, startTime, endTime });
    cutOff = end;
  }
  return windows;
}

/** So many windows of one length that end with the calendar. Without a first day, as much again is left for training. */
export function equalWindows({ calendar }: Timeline, count: number, firstDay: number): TestWindow[] {
  const start = firstDay || calendar.length - count * Math.floor(calendar.length / (count + 1));
  const edge = (window: number) => start + Math.round((window * (calendar.length - start)) / count);
  return Array.from({ length: count }, (_, window) => {
    const [cutOff, end] = [edge(window), edge(window + 1)];
    return { cutOff, end, startTime: calendar[cutOff], endTime: calendar[end] ?? Infinity };
  });
}
