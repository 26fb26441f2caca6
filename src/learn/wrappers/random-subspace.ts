import pLimit from 'p-limit';
import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { pickTrainingColumns } from '../training-set.ts';
import { nestedLearner } from './nested.ts';
import { type VotingEnsemble, votingMethods, votingOptions } from './voting.ts';

function checkedGroups(groups: number[][] | undefined, columnCount: number): number[][] {
  const stray = groups?.flat().find((column) => column >= columnCount);
  if (stray !== undefined) {
    throw new InputError(`random-subspace: groups names column ${stray}. Use columns 0 to ${columnCount - 1}.`);
  }
  return groups ?? Array.from({ length: columnCount }, (_, column) => [column]);
}

function drawColumns(groups: number[][], share: number, random: Random): Int32Array {
  const drawn = random.sample(groups.length, Math.max(1, Math.round(share * groups.length)));
  return Int32Array.from(new Set([...drawn].flatMap((group) => groups[group]))).sort();
}

export const randomSubspace = defineLearner({
  schema: learnerSchema('random-subspace', {
    learner: nestedLearner.describe('The learner that each member is.'),
    members: z.int().min(1).max(10_000).default(10).describe('How many to fit, each on its own columns.'),
    share: z.number().gt(0).max(1).default(0.5).describe('The share of the columns, or groups, that each sees.'),
    groups: z
      .array(z.array(z.int().min(0)).min(1))
      .min(1)
      .optional()
      .describe('Lists of columns, counted from 0, that are drawn together. Default: each column alone.'),
    ...votingOptions,
  }),
  title: 'Random subspace',
  description: 'Combines copies of a learner that each see some of the features.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  modelBytes: ({ members }, rowCount, innerBytes) => members * innerBytes(rowCount),
  namedColumns: ({ groups }) => groups?.flat(),
  async fit(data, { learner, members: count, share, groups, seed }, engine): Promise<VotingEnsemble> {
    const choices = checkedGroups(groups, data.x.columnCount);
    const random = new Random(seed);
    const subspaces = Array.from({ length: count }, () => drawColumns(choices, share, random));
    // Each member copies its columns, so only as many start as can run.
    const members = await pLimit(engine.executor.slots).map(subspaces, async (columns, i) => {
      const model = await engine.fit(learner, pickTrainingColumns(data, columns), deriveSeed(seed, i));
      return { model, columns, weight: 1 / count };
    });
    return { members };
  },
  ...votingMethods,
});
