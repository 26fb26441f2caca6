import * as z from 'zod';
import type { LearnerDefinition } from '../definition.ts';
import { defineLearner, type Engine, learnerSchema, type TrainingSet } from '../definition.ts';
import { momentsOf, productSumsTask, scaledWithDiagonal } from '../linalg/moments.ts';
import { solverFor } from '../linalg/whitening.ts';
import { weightedRows } from '../training-set.ts';
import { logRange } from '../tuning/space.ts';
import {
  type LinearState,
  linearScores,
  linearState,
  meanScoresOf,
  onnxScores,
  scoreContributions,
} from './linear-model.ts';

async function fitLeastSquares(data: TrainingSet, strength: number, { executor }: Engine): Promise<LinearState> {
  const { means, scatter, targetMean, targetScatter } = await momentsOf(weightedRows(data), executor);
  const solve = solverFor(scaledWithDiagonal(scatter, 1, () => strength));
  return linearState(solve(targetScatter), Float64Array.of(targetMean), means);
}

const leastSquares = {
  tasks: ['regression'],
  needsComplete: true,
  spreadsFit: true,
  workerTasks: [productSumsTask],
  outputs: ({ state }, x) => linearScores(state, x),
  explain: ({ state }, x) => ({ base: meanScoresOf(state), contributions: scoreContributions(state, x) }),
  toOnnx: (graph, { state }, x) => graph.likeliest(onnxScores(graph, state, x)),
} satisfies Partial<LearnerDefinition<z.ZodObject, LinearState>>;

export const linearRegression = defineLearner({
  ...leastSquares,
  schema: learnerSchema('linear-regression', {}),
  title: 'Linear regression',
  description: 'A weighted sum of the features, for a return or a price.',
  fit: (data, _, engine) => fitLeastSquares(data, 0, engine),
});

export const ridgeRegression = defineLearner({
  ...leastSquares,
  schema: learnerSchema('ridge-regression', {
    strength: z.number().min(0).default(1).describe("How hard coefficients are pulled to 0: scikit-learn's alpha."),
  }),
  title: 'Ridge regression',
  description: 'A weighted sum whose weights are kept small, for a return or a price.',
  needsScaled: true,
  defaultSpace: { strength: logRange(1, 100_000) },
  fit: (data, { strength }, engine) => fitLeastSquares(data, strength, engine),
});
