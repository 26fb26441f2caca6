import { countBelow, positionsWhere, range } from '../core/numeric/arrays.ts';
import type { Fold, Timeline } from './fold.ts';

/** Every way to choose `count` of the numbers below `total`, each ascending. */
function combinations(total: number, count: number): number[][] {
  if (count === 0) return [[]];
  return Array.from(range(count - 1, total)).flatMap((last) =>
    combinations(last, count - 1).map((rest) => [...rest, last]),
  );
}

interface PurgedPlan {
  readonly groups: number;
  /** Groups tested in each fold. 1 is purged k-fold; more is combinatorial. */
  readonly testGroups: number;
  /** Days after a test group's last outcome that are also kept out of training. */
  readonly embargo: number;
}

/** Cuts the days into equal groups. No training row's outcome overlaps a test row's. */
export function purgedFolds(timeline: Timeline, { groups, testGroups, embargo }: PurgedPlan): Fold[] {
  const { day, labelEnd, horizon } = timeline;
  const edge = (group: number) => day[0] + Math.round((group * (day[day.length - 1] + 1 - day[0])) / groups);
  const spans = Array.from({ length: groups }, (_, group) => {
    const [first, end] = [edge(group), edge(group + 1)];
    let lastKnown = end + horizon;
    for (const row of range(countBelow(day, first), countBelow(day, end))) {
      if (labelEnd[row] <= timeline.calendar.length) lastKnown = Math.max(lastKnown, labelEnd[row]);
    }
    return { first, end, clearFrom: lastKnown + embargo };
  });
  return combinations(groups, testGroups).map((chosen, key) => {
    const tested = chosen.map((group) => spans[group]);
    const isClear = (row: number) =>
      tested.every(({ first, clearFrom }) => labelEnd[row] <= first || day[row] >= clearFrom);
    return {
      key,
      train: () => positionsWhere(day.length, (row) => timeline.hasOutcome(row) && isClear(row)),
      test: () =>
        positionsWhere(day.length, (row) => tested.some(({ first, end }) => day[row] >= first && day[row] < end)),
    };
  });
}

/** Tests the rows from `start` up to `end` of the list, and learns from the rest, with no purge. */
export function unpurgedFold(rows: Int32Array, start: number, end: number): Fold {
  return {
    key: start,
    train: () => rows.filter((_, i) => i < start || i >= end).sort(),
    test: () => rows.slice(start, end).sort(),
  };
}
