import { pick } from '../../../numeric/arrays.ts';
import type { Bounded } from './smo.ts';

/** How many join a working set to rise, and how many to fall. */
const NEWCOMERS = 48;
/** How many may stay on from the last set. The kernel within a set is stored whole. */
const MOST_STAYING = 1000;

export const isFree = ({ coefficients, lower, upper }: Bounded, i: number) =>
  coefficients[i] > lower[i] && coefficients[i] < upper[i];

/** The members that can move in `direction` (1 or -1) and whose residuals most urge them to, the most urgent first. */
function mostUrgent(all: Bounded, group: Int32Array, direction: number): Int32Array {
  const { coefficients, residuals } = all;
  const bounds = direction > 0 ? all.upper : all.lower;
  const members = new Int32Array(NEWCOMERS);
  const urges = new Float64Array(NEWCOMERS).fill(-Infinity);
  for (let place = 0; place < group.length; place++) {
    const i = group[place];
    const urge = direction * residuals[i];
    if (urge <= urges[NEWCOMERS - 1] || coefficients[i] === bounds[i]) continue;
    let rank = NEWCOMERS - 1;
    for (; rank > 0 && urges[rank - 1] < urge; rank--) {
      urges[rank] = urges[rank - 1];
      members[rank] = members[rank - 1];
    }
    urges[rank] = urge;
    members[rank] = i;
  }
  return members.filter((_, rank) => urges[rank] > -Infinity);
}

/** How far a group is from its optimum, where `highest` is no more than `lowest`. */
interface Disorder {
  /** The largest residual of the members that can rise, and the smallest of those that can fall. */
  readonly highest: number;
  readonly lowest: number;
  /** The members most out of order. */
  readonly culprits: number[];
}

export function disorderOf(all: Bounded, group: Int32Array): Disorder {
  const { residuals } = all;
  const risers = mostUrgent(all, group, 1);
  const fallers = mostUrgent(all, group, -1);
  const highest = risers.length > 0 ? residuals[risers[0]] : -Infinity;
  const lowest = fallers.length > 0 ? residuals[fallers[0]] : Infinity;
  const culprits = [...risers.filter((i) => residuals[i] > lowest), ...fallers.filter((i) => residuals[i] < highest)];
  return { highest, lowest, culprits };
}

/** The culprits, after the free members of the last set: dropping those would zigzag. */
export function nextWorkingSet(all: Bounded, last: readonly number[], { culprits }: Disorder): number[] {
  const staying = last.filter((i) => isFree(all, i)).slice(-MOST_STAYING);
  return [...new Set(staying.concat(culprits))];
}

export function pickMembers({ coefficients, residuals, lower, upper }: Bounded, members: Int32Array): Bounded {
  return {
    coefficients: pick(coefficients, members),
    residuals: pick(residuals, members),
    lower: pick(lower, members),
    upper: pick(upper, members),
  };
}
