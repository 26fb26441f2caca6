import { countBelow, positionsWhere, range } from '../core/numeric/arrays.ts';
import type { Random } from '../core/numeric/random.ts';
import { type Fold, hasOutcome, type Timeline } from './fold.ts';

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
      if (labelEnd[row] < timeline.market.calendar.length) lastKnown = Math.max(lastKnown, labelEnd[row]);
    }
    return { first, end, clearFrom: lastKnown + embargo };
  });
  return combinations(groups, testGroups).map((chosen, key) => {
    const tested = chosen.map((group) => spans[group]);
    const isClear = (row: number) =>
      tested.every(({ first, clearFrom }) => labelEnd[row] <= first || day[row] >= clearFrom);
    return {
      key,
      train: () => positionsWhere(day.length, (row) => hasOutcome(timeline, row) && isClear(row)),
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

/** The rows, with as many of each class: pruned to the rarest class's count, or that many drawn with replacement. */
export function balancedRows(
  rows: Int32Array,
  target: Float64Array,
  method: 'prune' | 'resample',
  random: Random,
): Int32Array {
  const classes = [...new Set(Array.from(rows, (row) => target[row]))].sort();
  const byClass = classes.map((label) => rows.filter((row) => target[row] === label));
  const count = Math.min(...byClass.map(({ length }) => length));
  const balanced = new Int32Array(count * classes.length);
  byClass.forEach((members, i) => {
    const drawn =
      method === 'prune'
        ? random.sample(members.length, count)
        : range(0, count).map(() => random.below(members.length));
    balanced.set(
      drawn.map((position) => members[position]),
      i * count,
    );
  });
  return balanced.sort();
}
