import { range } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import type { Engine, TrainingSet } from '../definition.ts';
import { type Importance, shuffleColumns } from '../importance.ts';
import type { ValidationSplit } from '../training-set.ts';
import { highest } from '../tuning/ranking.ts';
import type { Scoring } from '../tuning/validation-score.ts';

export interface PermutationImportance {
  /** With nothing shuffled. */
  readonly score: number;
  readonly importances: readonly Importance[];
  /** Of a column of random numbers that the model learnt from too. */
  readonly control: Importance;
  /** The columns that clear both zero and the control by two standard deviations, most important first. */
  readonly columns: readonly number[];
}

function withControl(data: TrainingSet, random: Random): TrainingSet {
  const { rowCount, columnCount } = data.x;
  const x = Matrix.pickColumns(data.x, [...range(0, columnCount), 0]);
  for (let row = 0; row < rowCount; row++) x.values[Matrix.rowStart(x, row) + columnCount] = random.next();
  return { ...data, x };
}

export async function importanceAgainstControl(
  given: ValidationSplit,
  { learner, metric, seed, repeats = 5, signal }: Scoring & { repeats?: number; signal?: AbortSignal },
  engine: Engine,
): Promise<PermutationImportance> {
  const random = new Random(deriveSeed(seed, given.train.x.columnCount));
  const split = { train: withControl(given.train, random), validation: withControl(given.validation, random) };
  const model = await engine.fit(learner, split.train, seed);
  const { score, importances } = await shuffleColumns(model, split, { metric, repeats, random, signal }, engine);
  const control = importances.pop() as Importance;
  const clears = ({ mean, deviation }: Importance) => mean - 2 * deviation > Math.max(0, control.mean);
  const columns = highest(importances.map(({ mean }) => mean)).filter((column) => clears(importances[column]));
  return { score, importances, control, columns };
}
