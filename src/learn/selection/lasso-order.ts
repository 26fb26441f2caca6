import { inline } from '../../core/executor.ts';
import { median } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { logisticRegression } from '../linear/logistic.ts';
import { logisticProblem } from '../linear/logistic-problem.ts';
import { highest } from '../tuning/ranking.ts';
import { fitScaling, standardise } from '../wrappers/scaled.ts';

const STEPS = 20;

export interface LassoOrder {
  /** Falling. */
  readonly strengths: readonly number[];
  /** By column, then strength: the length of its standardised coefficients over the classes. */
  readonly sizes: readonly (readonly number[])[];
  /** The first to come in as the penalty weakens, in that order. */
  readonly columns: readonly number[];
}

function withClasses(data: TrainingSet): TrainingSet {
  if (data.classCount > 0) return data;
  const middle = median(data.y);
  return { ...data, y: data.y.map((target) => Number(target > middle)), classCount: 2 };
}

/** The path of a lasso logistic regression on standardised columns. A numeric target is split at its median. */
export async function lassoOrder(data: TrainingSet, maxCount = Infinity): Promise<LassoOrder> {
  const { columnCount } = data.x;
  const spec = logisticRegression.schema.parse({ kind: 'logistic-regression', penalty: 'lasso' });
  const x = standardise(fitScaling(data), data.x);
  const problem = await logisticProblem(withClasses({ ...data, x }), spec, inline);
  const strengths = await problem.strengths(STEPS);
  const sizes = Array.from({ length: columnCount }, (): number[] => []);
  const entered = new Set<number>();
  for (const strength of strengths) {
    const { coefficients } = await problem.solve(strength);
    const now = sizes.map((_, column) => Math.hypot(...coefficients.filter((_, i) => i % columnCount === column)));
    for (const column of highest(now)) {
      sizes[column].push(now[column]);
      if (now[column] > 0) entered.add(column);
    }
  }
  return { strengths, sizes, columns: [...entered].slice(0, maxCount) };
}
