import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { range } from '../../core/numeric/arrays.ts';
import { defineLearner, type Engine, type Fitted, learnerSchema, type TrainingSet } from '../definition.ts';
import { columnsOf } from '../onnx/graph.ts';
import { holdOut, pickTrainingColumns, withoutWeightless } from '../training-set.ts';
import { validationOptions } from '../tuning/tuned.ts';
import { subsetScorer } from '../tuning/validation-score.ts';
import { nestedLearner } from '../wrappers/nested.ts';
import { type Member, onlyMember, votingMethods } from '../wrappers/voting.ts';
import { SELECTION_METHODS, selectorOptions, selectors } from './selectors.ts';

const schema = learnerSchema('selected', {
  learner: nestedLearner.describe('The learner that gets only the chosen columns.'),
  method: z.enum(SELECTION_METHODS).default('permutation').describe('How they are chosen, on held-out rows.'),
  columns: z.array(z.int().min(0)).min(1).optional().describe('Keep these, counted from 0, in place of choosing.'),
  ...selectorOptions,
  ...validationOptions,
});

/** A voting ensemble of one, so that its explanations and importances are of the columns that it was given. */
export interface Selection {
  readonly members: readonly [Required<Member>];
}

/** Where nothing stands out, or the rows are too few to tell, every column stays. */
async function chooseColumns(data: TrainingSet, options: z.output<typeof schema> & { seed: number }, engine: Engine) {
  const { columnCount } = data.x;
  if (options.columns?.some((column) => column >= columnCount))
    throw new InputError(`selected: there are only ${columnCount} columns. Name those from 0 to ${columnCount - 1}.`);
  if (options.columns) return Int32Array.from(options.columns);
  const split = holdOut(withoutWeightless(data), options.validationShare, options.seed);
  const found =
    split &&
    (await selectors[options.method]({ ...options, split, engine, judge: subsetScorer(split, options, engine) }));
  return found?.columns.length ? Int32Array.from(found.columns).sort() : range(0, columnCount);
}

const asAverage = (fitted: Fitted<Selection>) => ({ ...fitted, spec: { ...fitted.spec, rule: 'soft' } });

export const selected = defineLearner<typeof schema, Selection>({
  schema,
  title: 'Selected columns',
  description: 'Chooses features for another learner inside each fold.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  namedColumns: ({ columns }) => columns,
  async fit(data, options, engine): Promise<Selection> {
    const columns = await chooseColumns(data, options, engine);
    const model = await engine.fit(options.learner, pickTrainingColumns(data, columns), options.seed);
    return { members: [{ model, columns, weight: 1 }] };
  },
  outputs: (fitted, x, engine) => votingMethods.outputs(asAverage(fitted), x, engine),
  decide: (fitted, x, engine) => votingMethods.decide(fitted, x, engine),
  explain: (fitted, x, engine) => votingMethods.explain(asAverage(fitted), x, engine),
  importances: votingMethods.importances,
  toOnnx(graph, { state }, x, convert) {
    const [{ model, columns }] = state.members;
    return convert(model, columnsOf(graph, x, columns));
  },
  unwrap: onlyMember,
  outline(fitted, outlineOf) {
    const { model, restate } = onlyMember(fitted);
    return outlineOf(model).map((node) => ({ ...node, condition: node.condition && restate(node.condition) }));
  },
});
