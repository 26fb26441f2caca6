import { HOUR, MINUTE, startOfDay } from '../../core/time.ts';

const SECOND = 1000;
/** March and April south of the equator; September to November north of it. */
const AUTUMN_MONTHS = [2, 3, 8, 9, 10];

/** Clocks go back on a Sunday, between one and four in the morning. */
export function mayRepeat(time: number): boolean {
  const clock = time - startOfDay(time);
  if (!(clock >= HOUR && clock < 4 * HOUR)) return false;
  const date = new Date(time);
  return date.getUTCDay() === 0 && AUTUMN_MONTHS.includes(date.getUTCMonth());
}

/**
 * When the clocks go back, an hour passes twice, the second time at a smaller offset from UTC. Times are kept on the
 * local clock, so the second pass is fitted into the hour's last minute, a second for each minute: 01:00 becomes
 * 01:59:01 and 01:30 becomes 01:59:31. Every bar keeps its place in the order, and every file gives it the same time.
 */
export function separateRepeatedHour(times: Float64Array, offsets: Float64Array): Float64Array {
  const hourOf = (time: number) => Math.floor(time / HOUR) * HOUR;
  const firstOffsets = new Map<number, number>();
  times.forEach((time, i) => {
    if (mayRepeat(time) && offsets[i] > (firstOffsets.get(hourOf(time)) ?? -Infinity))
      firstOffsets.set(hourOf(time), offsets[i]);
  });
  return times.map((time, i) => {
    const hour = hourOf(time);
    if ((firstOffsets.get(hour) ?? NaN) - offsets[i] !== HOUR) return time;
    return hour + HOUR - MINUTE + Math.min(SECOND + Math.round((time - hour) / 60), MINUTE - 1);
  });
}
