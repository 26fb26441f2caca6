import { type ComputeOptions, executorFor } from '../core/executor.ts';
import { Random } from '../core/numeric/random.ts';
import { parseOptions } from '../core/parse-options.ts';
import { type ClassLabel, numberedClasses } from '../metrics/classes.ts';
import { checkedInputs, checkedTrainingSet, type FeatureRows } from './checks.ts';
import type { Fitted } from './definition.ts';
import { engineOn } from './engine.ts';
import { type Importance, type ImportanceOptions, importanceSchema, shuffleColumns } from './importance.ts';
import { plainModel } from './stored-model.ts';

/**
 * How far a model's score falls when each column is shuffled. Give rows that it did not learn from; `crossValidate` does
 * so for every fold.
 *
 * @example
 * const x = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(7 * i)]);
 * const y = x.map(([first]) => first > 0);
 * const model = await extraTrees().fit(x.slice(0, 150), y.slice(0, 150));
 * console.log(await permutationImportance(model, x.slice(150), y.slice(150)));
 */
export async function permutationImportance(
  model: Fitted,
  x: FeatureRows,
  y: ArrayLike<ClassLabel>,
  { threads, executor, ...options }: ImportanceOptions & ComputeOptions = {},
): Promise<Importance[]> {
  const { seed, ...shuffling } = parseOptions(importanceSchema, options, 'permutationImportance');
  const fitted = plainModel(model);
  const { classCount, columnCount, classes = numberedClasses(classCount) } = fitted;
  const task = classCount === 0 ? 'regression' : 'classification';
  const data = checkedTrainingSet(task, checkedInputs(x, columnCount), y, { classes });
  const engine = engineOn(executorFor({ threads, executor }));
  const split = { train: data, validation: data };
  return (await shuffleColumns(fitted, split, { ...shuffling, random: new Random(seed) }, engine)).importances;
}
