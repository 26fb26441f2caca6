import * as z from 'zod';
import { deriveSeed } from '../../numeric/random.ts';
import { sharesOf } from '../../numeric/statistics.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { nestedLearner } from './nested.ts';
import { type VotingEnsemble, votingMethods, votingOptions } from './voting-ensemble.ts';

export const votingLearner = defineLearner({
  schema: learnerSchema('voting', {
    learners: z.array(nestedLearner).describe('The members, each fitted on all the rows.'),
    weights: z.array(z.number().positive()).optional().describe("Each member's say. Default: all alike."),
    ...votingOptions,
  }).refine(({ learners, weights = learners }) => weights.length === learners.length, {
    path: ['weights'],
    error: 'give one weight for each of the learners.',
  }),
  title: 'Voting',
  description: 'Combines several learners.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  async fit(data, { learners, weights = learners.map(() => 1), seed }, engine): Promise<VotingEnsemble> {
    const models = await Promise.all(learners.map((learner, i) => engine.fit(learner, data, deriveSeed(seed, i))));
    return { members: sharesOf(weights).map((weight, i) => ({ model: models[i], weight })) };
  },
  ...votingMethods,
});
