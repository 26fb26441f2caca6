import { countBelow, positionsWhere, range } from '../core/numeric/arrays.ts';

/** A set of rows to learn from and a set to forecast. They are listed on demand, so that many folds cost no memory. */
export interface Fold {
  /** Joins the study's seed. For a fold in time it is the cut-off, so that the other folds never change this one. */
  readonly key: number;
  /** When the next fold would take over, for folds that follow the calendar. */
  readonly refitTime?: number;
  train(): Int32Array;
  test(): Int32Array;
}

/** All that a splitter knows of rows in time order. A day is a position in `calendar`. */
export interface Timeline {
  /** The distinct times, ascending. */
  readonly calendar: Float64Array;
  readonly day: Int32Array;
  /** The first day on which each row may be learnt from; past the calendar's length if there is no telling. */
  readonly labelEnd: Int32Array;
  /** The fewest days that a label spans. */
  readonly horizon: number;
  hasOutcome(row: number): boolean;
}

export function rowsOfDays({ day }: Timeline, firstDay: number, endDay: number): Int32Array {
  return range(countBelow(day, firstDay), countBelow(day, endDay));
}

/** Purging: the rows from `firstDay` on whose label had ended by the close of `cutOff`. */
export function rowsKnownBy(timeline: Timeline, cutOff: number, firstDay = 0): Int32Array {
  const { day, labelEnd } = timeline;
  const isKnown = (row: number) => labelEnd[row] <= cutOff && day[row] >= firstDay && timeline.hasOutcome(row);
  return positionsWhere(countBelow(day, cutOff), isKnown);
}
