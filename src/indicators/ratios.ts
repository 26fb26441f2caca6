import { rollingRange } from './rolling-range.ts';

/** `part` as a percentage of `whole`, or `neutral` where that is zero. */
export const percent = (part: number, whole: number, neutral: number): number =>
  whole === 0 ? neutral : 100 * (part / whole);

/** Where each close sits between the lowest low (0) and the highest high (100) of the last `period` bars. */
export function placeInRange(
  { high, low, close }: Record<'high' | 'low' | 'close', Float64Array>,
  period: number,
  whenFlat = 50,
): Float64Array {
  const { lowest: places, highest } = rollingRange(low, high, period);
  for (let i = 0; i < places.length; i++) {
    const lowest = places[i];
    places[i] = percent(close[i] - lowest, highest[i] - lowest, whenFlat);
  }
  return places;
}
