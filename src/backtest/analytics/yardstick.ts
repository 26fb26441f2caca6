import { sum } from '../../core/numeric/statistics.ts';
import type { Curves } from '../types.ts';

/** What a book has to beat. */
export type Yardstick = 'holding' | 'cash';

/** Longs of three times the shorts. A 130/30 book is above this. */
const MIN_NET_TO_GROSS = 0.5;

/**
 * Holding is no alternative to a book that is mostly hedged, or net short. This goes by what was held, since any
 * strategy or file of weights may be one.
 */
export function yardstickOf({ exposure, grossExposure }: Pick<Curves, 'exposure' | 'grossExposure'>): Yardstick {
  return sum(exposure) < MIN_NET_TO_GROSS * sum(grossExposure) ? 'cash' : 'holding';
}
