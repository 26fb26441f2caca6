import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { positionsWhere, range } from '../../core/numeric/arrays.ts';
import { deriveSeed, Random, stratifiedSample } from '../../core/numeric/random.ts';
import { defineLearner, learnerSchema, type TrainingSet } from '../definition.ts';
import { pickTrainingRows, withoutWeightless } from '../training-set.ts';
import { nestedLearner, transparent, type Wrapped } from './nested.ts';

/** The rows of each class that has any. */
function rowsByClass({ y, classCount }: TrainingSet): Int32Array[] {
  if (classCount === 0) throw new InputError('sampled: a regression has no classes to balance. Leave out "balance".');
  const rowsOf = (label: number) => positionsWhere(y.length, (row) => y[row] === label);
  return Array.from(range(0, classCount), rowsOf).filter((rows) => rows.length > 0);
}

/** As many rows of each group as the smallest has and `maxRows` allows, ascending. */
function sampleEvenly(groups: Int32Array[], maxRows: number, random: Random): Int32Array {
  const size = Math.min(Math.floor(maxRows / groups.length), ...groups.map((rows) => rows.length));
  if (size === 0) throw new InputError(`sampled: ${maxRows} rows cannot hold ${groups.length} classes. Raise maxRows.`);
  return stratifiedSample(groups, size, random);
}

export const sampled = defineLearner({
  schema: learnerSchema('sampled', {
    learner: nestedLearner.describe('The learner that gets a random sample of the rows, in their order.'),
    maxRows: z.int().min(1).optional().describe('The most rows to keep. Default: all.'),
    balance: z.boolean().default(false).describe('Drops rows until every class is as small as the smallest.'),
  }),
  title: 'Sampled rows',
  description: 'Trains another learner on a sample of the rows.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  modelBytes: ({ maxRows = Infinity }, rowCount, innerBytes) => innerBytes(Math.min(rowCount, maxRows)),
  async fit(given, { learner, maxRows = Infinity, balance, seed }, engine) {
    const data = withoutWeightless(given);
    const rowCount = data.y.length;
    if (!balance && rowCount <= maxRows) return { model: await engine.fit(learner, data, seed) };
    const groups = balance ? rowsByClass(data) : [range(0, rowCount)];
    const rows = sampleEvenly(groups, maxRows, new Random(deriveSeed(seed, rowCount)));
    return { model: await engine.fit(learner, pickTrainingRows(data, rows), seed) };
  },
  ...transparent<Wrapped>(),
  outline: ({ state }, outlineOf) => outlineOf(state.model),
});
