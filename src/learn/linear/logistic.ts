import * as z from 'zod';
import type { Executor } from '../../core/executor.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import { softmaxRows } from '../../core/numeric/softmax.ts';
import { defineLearner, type Explanation, type Fitted, learnerSchema, type TrainingSet } from '../definition.ts';
import { toProbabilities } from '../explain/to-probabilities.ts';
import { productSumsTask } from '../linalg/moments.ts';
import { onnxLinks } from '../onnx/graph.ts';
import { amongAllClasses, totalLoss } from '../targets.ts';
import { holdOut } from '../training-set.ts';
import { logRange } from '../tuning/space.ts';
import { linearScores, meanScoresOf, onnxScores, scoreContributions } from './linear-model.ts';
import { type LogisticState, logisticLossTask, logisticProblem } from './logistic-problem.ts';

/** Of two classes, the first has the score 0. */
function scorePerClass(state: LogisticState, x: Matrix): Float64Array {
  const scores = linearScores(state, x);
  if (state.classes.length !== 2) return scores;
  const pairs = new Float64Array(2 * scores.length);
  for (let row = 0; row < scores.length; row++) pairs[2 * row + 1] = scores[row];
  return pairs;
}

export function logisticProbabilities(
  { state, classCount }: Pick<Fitted<LogisticState>, 'state' | 'classCount'>,
  x: Matrix,
): Float64Array {
  const { classes } = state;
  return amongAllClasses(softmaxRows(scorePerClass(state, x), classes.length), classes, classCount);
}

/** Each column's pull on the log-odds, converted to probability. */
export function explainLogistic({ state, classCount }: Fitted<LogisticState>, x: Matrix): Explanation {
  const { classes } = state;
  const scores = { base: meanScoresOf(state), contributions: scoreContributions(state, x) };
  const { base, contributions } = toProbabilities(scores, x.columnCount, classes.length === 2 ? 'logistic' : 'softmax');
  return {
    base: amongAllClasses(base, classes, classCount),
    contributions: amongAllClasses(contributions, classes, classCount),
  };
}

const DEFAULT_STRENGTH = 1;
const STRENGTHS_TRIED = 15;
/** Past the best strength, weaker ones only overfit more, and they are the slowest to solve. */
const PATIENCE = 3;

const schema = learnerSchema('logistic-regression', {
  penalty: z
    .enum(['ridge', 'lasso', 'none'])
    .default('ridge')
    .describe('A ridge shrinks all coefficients; a lasso sets some to 0.'),
  strength: z
    .union([z.number().min(0), z.literal('auto')])
    .default(DEFAULT_STRENGTH)
    .describe('The weight of the penalty: 1 / C in scikit-learn. "auto" takes the best on held-out rows.'),
  validationShare: z.number().gt(0).lt(1).default(0.2).describe('The share of rows held out to choose the strength.'),
  tolerance: z.number().positive().default(1e-4).describe('Stop when a step would move the log-odds by less.'),
  maxIterations: z.int().min(1).default(300).describe('The most steps to take.'),
});

export type LogisticOptions = z.output<typeof schema> & { seed: number };

async function chooseStrength(data: TrainingSet, options: LogisticOptions, executor: Executor): Promise<number> {
  const split = holdOut(data, options.validationShare, options.seed);
  if (!split) return DEFAULT_STRENGTH;
  const problem = await logisticProblem(split.train, options, executor);
  let best = { strength: DEFAULT_STRENGTH, loss: Infinity, step: 0 };
  for (const [step, strength] of (await problem.strengths(STRENGTHS_TRIED)).entries()) {
    const model = { state: await problem.solve(strength), classCount: data.classCount };
    const loss = totalLoss(logisticProbabilities(model, split.validation.x), split.validation);
    if (loss < best.loss) best = { strength, loss, step };
    if (step - best.step >= PATIENCE) break;
  }
  // Evidence grows with the rows, so the penalty must too if it is to shrink as much as it did in the trial.
  return (best.strength * data.y.length) / split.train.y.length;
}

export const logisticRegression = defineLearner({
  schema,
  title: 'Logistic regression',
  description: 'A weighted sum of the features, turned into chances.',
  tasks: ['classification'],
  needsComplete: true,
  needsScaled: true,
  spreadsFit: true,
  workerTasks: [productSumsTask, logisticLossTask],
  defaultSpace: { strength: logRange(0.1, 10_000) },
  async fit(data, options, { executor }): Promise<LogisticState> {
    const asked = options.penalty === 'none' ? 0 : options.strength;
    const strength = asked === 'auto' ? await chooseStrength(data, options, executor) : asked;
    return (await logisticProblem(data, options, executor)).solve(strength);
  },
  outputs: logisticProbabilities,
  explain: explainLogistic,
  toOnnx(graph, { state, classCount }, x) {
    const { classes } = state;
    const probabilities = onnxLinks[classes.length === 2 ? 'logistic' : 'softmax'](graph, onnxScores(graph, state, x));
    if (classes.length === classCount) return graph.likeliest(probabilities);
    const widening = new Float32Array(classes.length * classCount);
    for (const [i, label] of classes.entries()) widening[i * classCount + label] = 1;
    return graph.likeliest(
      graph.apply('MatMul', [probabilities, graph.floats(widening, [classes.length, classCount])]),
    );
  },
});
