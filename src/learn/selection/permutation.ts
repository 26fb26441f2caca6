import { range } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import { mean, standardDeviation } from '../../core/numeric/statistics.ts';
import type { Engine, TrainingSet } from '../definition.ts';
import type { ValidationSplit } from '../training-set.ts';
import { highest } from '../tuning/ranking.ts';
import { type Scoring, scoreModel } from '../tuning/validation-score.ts';

/** How far the held-out score falls when a column is shuffled, over several shuffles. */
export interface Importance {
  readonly mean: number;
  readonly deviation: number;
}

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

function withShuffled({ train, validation }: ValidationSplit, column: number, random: Random): ValidationSplit {
  const x = Matrix.zeros(validation.x.rowCount, validation.x.columnCount);
  x.values.set(validation.x.values);
  random.shuffle(Matrix.column(x, column)).forEach((value, row) => {
    x.values[Matrix.rowStart(x, row) + column] = value;
  });
  return { train, validation: { ...validation, x } };
}

export async function permutationImportance(
  given: ValidationSplit,
  { learner, metric, seed, repeats = 5, signal }: Scoring & { repeats?: number; signal?: AbortSignal },
  engine: Engine,
): Promise<PermutationImportance> {
  const random = new Random(deriveSeed(seed, given.train.x.columnCount));
  const split = { train: withControl(given.train, random), validation: withControl(given.validation, random) };
  const model = await engine.fit(learner, split.train, seed);
  const scoreOn = async (rows: ValidationSplit) => (await scoreModel(model, rows, metric, engine)).score;
  const score = await scoreOn(split);

  const importances: Importance[] = [];
  for (const column of range(0, model.columnCount)) {
    signal?.throwIfAborted();
    const scores = await Promise.all(
      Array.from({ length: repeats }, () => scoreOn(withShuffled(split, column, random))),
    );
    importances.push({ mean: score - mean(scores), deviation: standardDeviation(scores) || 0 });
  }
  const control = importances.pop() as Importance;
  const clears = ({ mean, deviation }: Importance) => mean - 2 * deviation > Math.max(0, control.mean);
  const columns = highest(importances.map(({ mean }) => mean)).filter((column) => clears(importances[column]));
  return { score, importances, control, columns };
}
