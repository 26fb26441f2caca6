import * as z from 'zod';
import { executorFor } from '../../core/executor.ts';
import { parseOptions } from '../../core/parse-options.ts';
import type { ClassLabel } from '../../metrics/classes.ts';
import { checkComplete, checkedTrainingSet, type FeatureRows } from '../checks.ts';
import type { LabelOf } from '../labels.ts';
import { type FitOptions, type Model, toModel } from '../learner.ts';
import { logisticRegression } from './logistic.ts';
import { type LogisticState, logisticProblem } from './logistic-problem.ts';

const pathSchema = z.strictObject({
  steps: z.int().min(2).max(1000).default(20).describe('How many strengths to fit.'),
  strengths: z.array(z.number().min(0)).optional().describe('The strengths to fit instead, best given falling.'),
});

/**
 * A lasso logistic regression at each of a series of strengths. By default they fall from the weakest that leaves no
 * coefficient to a thousandth of it, so the models show in what order columns come in.
 */
export async function lassoPath<Label extends ClassLabel>(
  rows: FeatureRows,
  y: ArrayLike<Label>,
  { weights, classes: order, threads, executor, ...path }: z.input<typeof pathSchema> & FitOptions = {},
): Promise<Model<LogisticState, LabelOf<Label>>[]> {
  const { steps, strengths } = parseOptions(pathSchema, path, 'lassoPath');
  const { classes, ...data } = checkedTrainingSet('classification', rows, y, { weights, classes: order });
  const { x, classCount } = data;
  const spec = logisticRegression.schema.parse({
    kind: 'logistic-regression',
    task: 'classification',
    penalty: 'lasso',
  });
  checkComplete(x, spec.kind);
  const problem = await logisticProblem(data, spec, executorFor({ threads, executor }));
  const models: Model<LogisticState, LabelOf<Label>>[] = [];
  for (const strength of strengths ?? (await problem.strengths(steps))) {
    const state = await problem.solve(strength);
    const fitted = { spec: { ...spec, strength }, classCount, classes, columnCount: x.columnCount, state };
    models.push(toModel(fitted, { threads, executor }));
  }
  return models;
}
