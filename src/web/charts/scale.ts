import { scaleLinear, scaleLog, scaleUtc } from 'd3-scale';
import { DAY, formatTime } from '../../core/time.ts';
import { exists } from '../../report/cells.ts';
import type { Axis, Format, MaybeNumber } from '../../report/document.ts';

export interface Tick {
  readonly value: number;
  readonly text: string;
}

export interface Scale {
  /** Where a value lies along the axis, from 0 to 1. */
  readonly position: (value: number) => number;
  readonly ticks: readonly Tick[];
}

export function extentOf(values: readonly (MaybeNumber | undefined)[]): [number, number] {
  const present = values.filter(exists);
  if (present.length === 0) return [0, 1];
  const low = present.reduce((a, b) => Math.min(a, b));
  const high = present.reduce((a, b) => Math.max(a, b));
  const room = low === high ? Math.abs(low) / 10 || 1 : 0;
  return [low - room, high + room];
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
  const padding = (high / low) ** 0.03;
  const scale = scaleLog().domain([low / padding, high * padding]);
  // d3 has a tick for every leading digit, which would crowd the axis.
  const digits = Math.log10(high / low) > count / 2 ? '1' : '125';
  const round = scale.ticks(count).filter((tick) => digits.includes(tick.toExponential(0)[0]));
  const ticks = high / low < 6 ? scaleLinear().domain(scale.domain()).ticks(count) : round;
  return { position: scale, ticks: ticks.map(tickWriter(format, high)) };
}

/** A scale over the values, with about `count` round ticks. A logarithmic one needs them all above zero. */
export function numberScale(
  values: readonly (MaybeNumber | undefined)[],
  count: number,
  { format, log }: Axis = {},
): Scale {
  const [low, high] = extentOf(values);
  if (log && low > 0) return logScale(low, high, count, format);
  const scale = scaleLinear().domain([low, high]).nice(count);
  const ticks = scale.ticks(count).filter((tick) => format !== 'whole' || Number.isInteger(tick));
  return { position: scale, ticks: ticks.map(tickWriter(format, Math.max(...scale.domain().map(Math.abs)))) };
}

export function timeScale(times: readonly number[], count: number): Scale {
  const scale = scaleUtc().domain(extentOf(times));
  const dates = scale.ticks(count);
  // Ticks leave out the end of the ISO date where it is the same for all.
  const areMonths = dates.every((date) => date.getUTCDate() === 1 && Number(date) % DAY === 0);
  const end = dates.every((date) => date.getUTCMonth() === 0) ? 4 : 7;
  const write = (iso: string) => (areMonths ? iso.slice(0, end) : iso.slice(11, 16) || iso.slice(5));
  return { position: scale, ticks: dates.map(Number).map((value) => ({ value, text: write(formatTime(value)) })) };
}

/** A chart's dates may be years or months alone, and times are on the exchange's clock. */
export const timeOf = (date: string) => Date.parse(date.length > 10 ? `${date.replace(/Z$/, '')}Z` : date);
