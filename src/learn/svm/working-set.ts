import { pick } from '../../core/numeric/arrays.ts';
import type { DualVariables } from './smo.ts';

/** How many join a working set to rise, and how many to fall. */
const VIOLATORS_PER_SIDE = 48;
/** How many may stay on from the last set. The kernel within a set is stored whole. */
const MAX_CARRIED_OVER = 1000;

export const isFree = ({ coefficients, lower, upper }: DualVariables, i: number) =>
  coefficients[i] > lower[i] && coefficients[i] < upper[i];

/** The members that can move in `direction` (1 or -1), by falling direction · residual. */
function worstViolators(all: DualVariables, group: Int32Array, direction: number): Int32Array {
  const { coefficients, residuals } = all;
  const bounds = direction > 0 ? all.upper : all.lower;
  const members = new Int32Array(VIOLATORS_PER_SIDE);
  const violations = new Float64Array(VIOLATORS_PER_SIDE).fill(-Infinity);
  for (let place = 0; place < group.length; place++) {
    const i = group[place];
    const violation = direction * residuals[i];
    if (violation <= violations[VIOLATORS_PER_SIDE - 1] || coefficients[i] === bounds[i]) continue;
    let rank = VIOLATORS_PER_SIDE - 1;
    for (; rank > 0 && violations[rank - 1] < violation; rank--) {
      violations[rank] = violations[rank - 1];
      members[rank] = members[rank - 1];
    }
    violations[rank] = violation;
    members[rank] = i;
  }
  return members.filter((_, rank) => violations[rank] > -Infinity);
}

/**
 * How far a group is from its optimum: the `highest` residual of the members that can rise, the `lowest` of those that
 * can fall, and the members that violate the KKT conditions most. At the optimum, `highest` is no more than `lowest`.
 */
export function kktViolation(all: DualVariables, group: Int32Array) {
  const { residuals } = all;
  const ups = worstViolators(all, group, 1);
  const downs = worstViolators(all, group, -1);
  const highest = ups.length > 0 ? residuals[ups[0]] : -Infinity;
  const lowest = downs.length > 0 ? residuals[downs[0]] : Infinity;
  const violators = [...ups.filter((i) => residuals[i] > lowest), ...downs.filter((i) => residuals[i] < highest)];
  return { highest, lowest, violators };
}

/** The violators, after the free members of the last set: dropping those would zigzag. */
export function nextWorkingSet(all: DualVariables, last: readonly number[], violators: number[]): number[] {
  const carriedOver = last.filter((i) => isFree(all, i)).slice(-MAX_CARRIED_OVER);
  return [...new Set(carriedOver.concat(violators))];
}

export function pickMembers(
  { coefficients, residuals, lower, upper }: DualVariables,
  members: Int32Array,
): DualVariables {
  return {
    coefficients: pick(coefficients, members),
    residuals: pick(residuals, members),
    lower: pick(lower, members),
    upper: pick(upper, members),
  };
}
