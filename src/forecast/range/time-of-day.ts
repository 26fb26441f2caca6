import { cached } from '../../core/lazy.ts';
import { DAY } from '../../core/time.ts';

/** About how many sessions a time of day is averaged over. */
const SESSIONS = 60;
/** A time of day starts as if it had been ordinary on this many sessions. */
const PRIOR_SESSIONS = 0.5;
/** Moves are measured against the mean of about this many sessions. */
const LEVEL_SESSIONS = 3;
const MAX_RATIO = 300;
const MIN_FACTOR = 0.02;

/**
 * The periodic part of intraday variance (Andersen and Bollerslev, 1997). For each bar: the variance of the next
 * `horizon` bars over that of as many ordinary ones, going by what followed this time of day on earlier sessions.
 * The bars after a session's last include the night, so no timetable is needed.
 */
export function timeOfDayFactors(time: Float64Array, returns: Float64Array, horizon: number): Float64Array {
  const factors = new Float64Array(time.length).fill(1);
  const cumulative = new Float64Array(time.length);
  const slots = new Map<number, { mean: number; count: number }>();
  const newSlot = () => ({ mean: 1, count: PRIOR_SESSIONS });
  const slotOf = (bar: number) => cached(slots, time[bar] % DAY, newSlot);
  let level = 0;
  for (let bar = 1; bar < time.length; bar++) {
    const square = returns[bar] ** 2;
    const ratio = level > 0 ? Math.min(MAX_RATIO, square / level) : 1;
    cumulative[bar] = cumulative[bar - 1] + ratio;
    level += ((ratio * level || square) - level) / Math.min(bar, LEVEL_SESSIONS * (slots.size + 1));
    if (bar >= horizon) {
      const slot = slotOf(bar - horizon);
      const followed = (cumulative[bar] - cumulative[bar - horizon]) / horizon;
      slot.mean += (followed - slot.mean) / Math.min(++slot.count, SESSIONS);
    }
    factors[bar] = Math.max(MIN_FACTOR, slotOf(bar).mean);
  }
  return factors;
}
