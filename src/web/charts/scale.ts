import { DAY, formatTime, HOUR, YEAR } from '../../core/time.ts';
import type { Axis, Figure, Format } from '../../report/document.ts';
import { exists } from '../../report/figures.ts';

export interface Tick {
  readonly value: number;
  readonly text: string;
}

export interface Scale {
  /** Where a value lies along the axis, from 0 to 1. */
  readonly share: (value: number) => number;
  readonly ticks: readonly Tick[];
}

const CLOCK_STEPS = [HOUR / 4, HOUR, 3 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY, 14 * DAY];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600];

export function extentOf(values: readonly (Figure | undefined)[]): [number, number] {
  const present = values.filter(exists);
  if (present.length === 0) return [0, 1];
  const low = present.reduce((a, b) => Math.min(a, b));
  const high = present.reduce((a, b) => Math.max(a, b));
  const room = low === high ? Math.abs(low) / 10 || 1 : 0;
  return [low - room, high + room];
}

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/** 1, 2 or 5 times a power of ten. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= 0.8 * rough) ?? 10);
}

function tickWriter(format: Format | undefined, largest: number): (value: number) => Tick {
  const { format: write } = new Intl.NumberFormat('en-US', {
    style: format === 'percent' || format === 'signedPercent' ? 'percent' : 'decimal',
    notation: largest >= 10_000 ? 'compact' : 'standard',
    maximumSignificantDigits: 5,
    signDisplay: 'negative',
  });
  return (value) => ({ value, text: write(value) });
}

function logScale(low: number, high: number, count: number, format?: Format): Scale {
  const room = 0.03 * Math.log10(high / low);
  const [from, to] = [Math.log10(low) - room, Math.log10(high) + room];
  const powers = multiples(Math.ceil((to - from) / count), from - 1, to).map((power) => 10 ** power);
  const factors = to - from > count / 2 ? [1] : [1, 2, 5];
  const round = powers.flatMap((power) => factors.map((factor) => factor * power));
  const values = high / low < 6 ? multiples(roundStep((high - low) / count), low, high) : round;
  const share = (value: number) => (Math.log10(value) - from) / (to - from);
  return {
    share,
    ticks: values.filter((value) => share(value) >= 0 && share(value) <= 1).map(tickWriter(format, high)),
  };
}

/** A scale over the values, with about `count` round ticks. A logarithmic one needs them all above zero. */
export function numberScale(values: readonly (Figure | undefined)[], count: number, { format, log }: Axis = {}): Scale {
  const [low, high] = extentOf(values);
  if (log && low > 0) return logScale(low, high, count, format);
  const step = Math.max(roundStep((high - low) / count), format === 'whole' ? 1 : 0);
  const [from, to] = [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step];
  return {
    share: (value) => (value - from) / (to - from),
    ticks: multiples(step, from, to).map(tickWriter(format, Math.max(-from, to))),
  };
}

function timeTicks(from: number, to: number, count: number): Tick[] {
  const rough = (to - from) / count;
  const clockStep = CLOCK_STEPS.find((step) => step >= rough);
  if (clockStep) {
    const write = (time: number) => (time % DAY ? formatTime(time).slice(11, 16) : formatTime(time).slice(5));
    return multiples(clockStep, from, to).map((value) => ({ value, text: write(value) }));
  }
  const months = MONTH_STEPS.find((step) => (step * YEAR) / 12 >= rough) ?? 1200;
  return multiples(months, (12 * from) / YEAR - 1, (12 * to) / YEAR + 1)
    .map((month) => Date.UTC(1970, month))
    .filter((time) => time >= from && time <= to)
    .map((value) => ({ value, text: formatTime(value).slice(0, months < 12 ? 7 : 4) }));
}

export function timeScale(times: readonly number[], count: number): Scale {
  const [from, to] = extentOf(times);
  return { share: (time) => (time - from) / (to - from), ticks: timeTicks(from, to, count) };
}

/** A chart's dates may be years or months alone, and times are on the exchange's clock. */
export const timeOf = (date: string) => Date.parse(date.length > 10 ? `${date.replace(/Z$/, '')}Z` : date);
