import { normalised } from '../../core/numeric/statistics.ts';
import type { Covariance } from '../../forecast/risk/covariance.ts';
import { allocate, type Budget } from './allocate.ts';
import { minimiseRisk } from './minimise-risk.ts';

/** A sector this close to its cap is at it. */
const AT_CAP = 1 - 1e-9;

/** The stocks that are free to move: those of each full sector, which can only trade places, and then all others. */
function freeGroups(weights: Float64Array, { maxWeight, maxSectorWeight, sectors }: Budget): number[][] {
  const isFree = (i: number) => weights[i] > 0 && weights[i] < maxWeight;
  const full = sectors.filter(
    (members) => members.reduce((total, i) => total + weights[i], 0) >= AT_CAP * maxSectorWeight,
  );
  const groups = full.map((members) => [...members.filter(isFree)]);
  const grouped = new Set(groups.flat());
  const others: number[] = [];
  for (let i = 0; i < weights.length; i++) if (isFree(i) && !grouped.has(i)) others.push(i);
  return [...groups, others];
}

/** The long-only weights of least variance within the budget. */
export function minimumVariance(covariance: Covariance, budget: Budget): Float64Array {
  const slope = covariance.specificVariance.map((variance) => 1 / variance);
  const cap = slope.slice().fill(budget.maxWeight);
  const offset = new Float64Array(slope.length);
  return minimiseRisk(covariance, (a) => {
    for (let i = 0; i < a.length; i++) offset[i] = -a[i] * slope[i];
    const weights = allocate({ offset, slope, cap }, budget);
    return { weights, penalty: 0, slope, groups: freeGroups(weights, budget), keepsSums: true };
  });
}

/** The weights at which every stock adds the same variance: those that minimise ½ wᵀΣw − Σ log wᵢ (Spinu, 2013). */
export function riskParity(covariance: Covariance): Float64Array {
  const d = covariance.specificVariance;
  const groups = [[...d.keys()]];
  return normalised(
    minimiseRisk(covariance, (a) => {
      const [weights, slope] = [new Float64Array(a.length), new Float64Array(a.length)];
      let penalty = 0;
      for (let i = 0; i < a.length; i++) {
        // The positive root of d w² + a w = 1.
        const root = Math.sqrt(a[i] * a[i] + 4 * d[i]);
        weights[i] = 2 / (a[i] + root);
        slope[i] = weights[i] / root;
        penalty -= Math.log(weights[i]);
      }
      return { weights, penalty, slope, groups, keepsSums: false };
    }),
  );
}

/** Each gives the proportions of `count` stocks. Only those that need the covariance ask for it. */
export const BASE_WEIGHTS = {
  equal: (count) => new Float64Array(count).fill(1),
  'inverse-volatility': (_count, covariance) => covariance().volatility.map((volatility) => 1 / volatility),
  'risk-parity': (_count, covariance) => riskParity(covariance()),
  'minimum-variance': (_count, covariance, budget) => minimumVariance(covariance(), budget),
} satisfies Record<string, (count: number, covariance: () => Covariance, budget: Budget) => Float64Array>;

export type Base = keyof typeof BASE_WEIGHTS;
