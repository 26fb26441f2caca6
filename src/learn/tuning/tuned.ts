import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { range } from '../../core/numeric/arrays.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { holdOut, pickTrainingRows, type ValidationSplit, withoutWeightless } from '../training-set.ts';
import { nestedLearner, transparent, type Wrapped } from '../wrappers/nested.ts';
import { searchOptions, searchSpace } from './search-space.ts';
import { type Settings, spaceSchema, withSettings } from './space.ts';
import { fitAndScore, validationMetric } from './validation-score.ts';

/** A short trial learns from every third row. */
const SHORT_STRIDE = 3;

export const validationOptions = {
  metric: validationMetric,
  validationShare: z.number().gt(0).lt(1).default(0.25).describe('The share of rows held out to choose on.'),
};

function shortened(split: ValidationSplit): ValidationSplit {
  const train = withoutWeightless(split.train);
  const rows = range(0, Math.ceil(train.y.length / SHORT_STRIDE)).map((i) => i * SHORT_STRIDE);
  return { ...split, train: pickTrainingRows(train, rows) };
}

export const tuned = defineLearner({
  schema: learnerSchema('tuned', {
    learner: nestedLearner.describe('The learner whose options are chosen on held-out rows, then fitted on all.'),
    space: spaceSchema.optional().describe('What to try, by paths into `learner`. Default: its usual options.'),
    ...searchOptions,
    ...validationOptions,
  }),
  title: 'Tuned',
  description: "Searches another learner's options inside each fold.",
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  defaultSpace: {},
  async fit(data, options, engine): Promise<Wrapped & { settings: Settings }> {
    const { learner, metric, validationShare, seed } = options;
    const space = options.space ?? spaceSchema.parse(engine.defaultSpace(learner));
    if (Object.keys(space).length === 0)
      throw new InputError(`tuned: there is nothing to tune in ${learner.kind}. Say what to try in "space".`);
    const split = holdOut(data, validationShare, seed);
    if (!split) return { settings: {}, model: await engine.fit(learner, data, seed) };

    const short = shortened(split);
    const objective = async (settings: Settings, isShort: boolean) => {
      const scoring = { learner: withSettings(learner, settings), metric, seed };
      return (await fitAndScore(isShort ? short : split, scoring, engine)).score;
    };
    const [{ settings }] = (await searchSpace(space, objective, { ...options, slots: engine.executor.slots })).leaders;
    return { settings, model: await engine.fit(withSettings(learner, settings), data, seed) };
  },
  ...transparent<Wrapped & { settings: Settings }>(),
});
