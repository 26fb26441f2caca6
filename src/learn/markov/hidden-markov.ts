import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { range } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { Random } from '../../core/numeric/random.ts';
import { defineLearner, type Engine, type Fitted, learnerSchema, type TrainingSet } from '../definition.ts';
import { holdOut, pickTrainingColumns, pickTrainingRows, withoutWeightless } from '../training-set.ts';
import { nestedLearner } from '../wrappers/nested.ts';
import { onlyMember, votingMethods } from '../wrappers/voting.ts';
import { emptyFilter, forwardFilter, probabilityOfNext, UNSEEN } from './filter.ts';
import { fitHierarchy } from './fit-hierarchy.ts';
import { flattened, type Hierarchy, randomHierarchy } from './hierarchy.ts';

const schema = learnerSchema('hidden-markov', {
  learner: nestedLearner.describe('The learner whose calls the model observes, each beside what then happened.'),
  steps: z
    .int()
    .min(0)
    .max(1000)
    .default(0)
    .describe(
      "Earlier steps in each row. After today's columns come, newest first, each step's columns and its class.",
    ),
  regimes: z.int().min(1).max(10).default(3).describe('States of the upper level.'),
  states: z.int().min(1).max(10).default(2).describe('States within each regime.'),
  rounds: z.int().min(1).default(40).describe('The most rounds of expectation-maximisation.'),
  tolerance: z.number().min(0).default(1e-4).describe('The gain in log-likelihood per sequence that is worth a round.'),
  smoothing: z
    .number()
    .positive()
    .default(1)
    .describe('Imagined observations, spread evenly over each set of chances.'),
  maxSequences: z.int().min(1).default(500).describe('The most rows, drawn at random, whose steps it is fitted on.'),
  validationShare: z
    .number()
    .gt(0)
    .lt(1)
    .default(0.3)
    .describe('The share of rows that it is fitted on. A trial fit of the learner calls them unseen.'),
});

export interface HiddenMarkov {
  /** A voting ensemble of one, which sees today's columns. */
  readonly members: readonly [{ model: Fitted; weight: 1; columns: Int32Array }];
  readonly steps: number;
  /** symbol = prediction · classCount + outcome, where NO_CALL counts as the prediction `classCount`. */
  readonly hierarchy: Hierarchy;
  readonly logLikelihoods: readonly number[];
}

const LAYOUT = "After today's columns, give for each earlier step the same columns and then its class.";

function widthOf({ columnCount }: Matrix, steps: number): number {
  const width = (columnCount - steps) / (steps + 1);
  if (width >= 1 && Number.isInteger(width)) return width;
  throw new InputError(`hidden-markov: ${columnCount} columns are not a day and ${steps} earlier steps. ${LAYOUT}`);
}

/** The symbol that each row's prediction makes with class 0. */
async function predictionSymbols(model: Fitted, x: Matrix, first: number, engine: Engine): Promise<Float64Array> {
  const predictions = await engine.predict(model, Matrix.pickColumns(x, range(first, first + model.columnCount)));
  return predictions.map((prediction) => (prediction < 0 ? model.classCount : prediction) * model.classCount);
}

/** For each row, the symbols of its earlier steps, oldest first, and then that of today's prediction with class 0. */
async function sequencesOf(model: Fitted, x: Matrix, steps: number, engine: Engine) {
  const { columnCount: width, classCount } = model;
  const symbols = new Int32Array(x.rowCount * (steps + 1));
  for (let back = 0; back <= steps; back++) {
    const first = Math.max(0, back * (width + 1) - 1);
    const predictions = await predictionSymbols(model, x, first, engine);
    for (let row = 0; row < x.rowCount; row++) {
      const outcome = back === 0 ? 0 : x.values[Matrix.rowStart(x, row) + first + width];
      if (outcome < 0 || outcome >= classCount || outcome % 1 > 0)
        throw new InputError(`hidden-markov: column ${first + width} holds ${outcome}, which is no class. ${LAYOUT}`);
      symbols[row * (steps + 1) + steps - back] = Number.isNaN(outcome) ? UNSEEN : predictions[row] + outcome;
    }
  }
  return (row: number) => symbols.subarray(row * (steps + 1), (row + 1) * (steps + 1));
}

/** In-sample predictions are right too often, so the hidden model learns from predictions on a validation set. */
async function fit(data: TrainingSet, options: z.output<typeof schema> & { seed: number }, engine: Engine) {
  const { learner, steps, seed } = options;
  const columns = range(0, widthOf(data.x, steps));
  const fitOn = (rows: TrainingSet) => engine.fit(learner, pickTrainingColumns(rows, columns), seed);
  const { train, validation } = holdOut(data, options.validationShare, seed) ?? { train: data, validation: data };
  const [model, trial] = await Promise.all([fitOn(data), fitOn(train)]);

  const random = new Random(seed);
  const counted = withoutWeightless(validation);
  const rowCount = counted.y.length;
  const { x, y } = pickTrainingRows(counted, random.sample(rowCount, Math.min(rowCount, options.maxSequences)));
  const sequenceOf = await sequencesOf(trial, x, steps, engine);
  const sequences = Array.from(y, (outcome, row) => sequenceOf(row).with(steps, sequenceOf(row)[steps] + outcome));
  const first = randomHierarchy({ ...options, symbols: (data.classCount + 1) * data.classCount }, random);
  return { members: [{ model, weight: 1, columns }], steps, ...fitHierarchy(first, sequences, options) } as const;
}

/** The probability of each outcome given today's prediction, in the states that the forward filter expects. */
async function outputs({ state, classCount }: Fitted<HiddenMarkov>, x: Matrix, engine: Engine) {
  const { members, steps, hierarchy } = state;
  const sequenceOf = await sequencesOf(members[0].model, x, steps, engine);
  const chain = flattened(hierarchy);
  const filtered = emptyFilter(chain, steps);
  const probabilities = new Float64Array(x.rowCount * classCount);
  for (let row = 0, start = 0; row < x.rowCount; row++, start += classCount) {
    const symbols = sequenceOf(row);
    forwardFilter(chain, symbols.subarray(0, steps), filtered);
    let total = 0;
    for (let k = 0; k < classCount; k++) {
      probabilities[start + k] = probabilityOfNext(chain, filtered, symbols[steps] + k);
      total += probabilities[start + k];
    }
    for (let k = 0; k < classCount; k++) probabilities[start + k] /= total;
  }
  return probabilities;
}

export const hiddenMarkov = defineLearner<typeof schema, HiddenMarkov>({
  schema,
  title: 'Hierarchical hidden Markov model',
  description: 'Supposes that the market moves between a few hidden states.',
  tasks: ['classification'],
  namedColumns: ({ steps }) => (steps > 0 ? [Infinity] : undefined),
  fit,
  outputs,
  importances: votingMethods.importances,
  unwrap: onlyMember,
});
