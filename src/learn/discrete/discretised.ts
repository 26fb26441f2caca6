import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { defineLearner, type Engine, type Fitted, learnerSchema, type TrainingSet } from '../definition.ts';
import { type MultiwayTree, testsOf } from '../multiway/multiway-tree.ts';
import { nestedLearner, passThrough, type Wrapped } from '../wrappers/nested.ts';
import { beforeCutting, type Cuts, evenCuts, toIntervals } from './intervals.ts';

export interface Discretised extends Wrapped {
  readonly cuts: Cuts;
  /** The C4.5 tree that chose the cuts, if one did. */
  readonly tree?: Fitted<MultiwayTree>;
}

const schema = learnerSchema('discretised', {
  learner: nestedLearner.describe('The learner that gets each value as the number of its interval.'),
  bins: z.int().min(2).max(1000).default(2).describe('The most intervals in a column. 2 binarises.'),
  method: z
    .enum(['quantiles', 'c45'])
    .default('quantiles')
    .describe(
      'Equally full intervals, or the cuts of a pruned C4.5 tree, which blanks the columns that it leaves out.',
    ),
  maxDepth: z.int().min(1).max(500).default(6).describe('For c45: the most tests on the way to a leaf.'),
  minLeaf: z.int().min(1).default(2).describe('For c45: a split needs two branches with this many rows.'),
});

type Options = z.output<typeof schema> & { seed: number };

/** Where the tree cuts a column more often than `bins` allows, the cuts nearest its root are kept. */
async function treeCuts(data: TrainingSet, { bins, maxDepth, minLeaf, seed }: Options, engine: Engine) {
  if (data.classCount === 0) throw new InputError('discretised: C4.5 needs classes. Use the method "quantiles".');
  const spec = { kind: 'c45', categorical: [], maxDepth, minLeaf };
  const tree = (await engine.fit(spec, data, seed)) as Fitted<MultiwayTree>;
  const found = Array.from({ length: data.x.columnCount }, () => new Set<number>());
  for (const test of testsOf(tree.state)) if (test) found[test.column].add(test.values[0]);
  return { tree, cuts: found.map((cuts) => [...cuts].slice(0, bins - 1).sort((a, b) => a - b)) };
}

export const discretised = defineLearner({
  schema,
  title: 'Discretised inputs',
  description: 'Cuts each feature into bands for another learner.',
  tasks: ['classification', 'regression'],
  async fit(data, options, engine): Promise<Discretised> {
    const { learner, method, bins, seed } = options;
    const cutting = method === 'c45' ? await treeCuts(data, options, engine) : { cuts: evenCuts(data.x, bins) };
    return { ...cutting, model: await engine.fit(learner, { ...data, x: toIntervals(cutting.cuts, data.x) }, seed) };
  },
  ...passThrough<Discretised>(({ cuts }, x) => toIntervals(cuts, x)),
  unwrap: ({ state: { model, cuts } }) => ({ model, restate: (condition) => beforeCutting(cuts, condition) }),
});
