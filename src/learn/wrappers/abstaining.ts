import * as z from 'zod';
import { argMax } from '../../core/numeric/arrays.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { rocCurve } from '../../metrics/roc.ts';
import { defineLearner, type Engine, type Fitted, learnerSchema, NO_CALL, type TrainingSet } from '../definition.ts';
import { columnsOf, FLOAT_ROUNDING, oneHot, predictIf, rowSums, type Tensor } from '../onnx/graph.ts';
import { classTotals } from '../targets.ts';
import { nestedLearner, passThrough, type Wrapped } from './nested.ts';
import { ROUNDING } from './voting.ts';

export interface Abstaining extends Wrapped {
  /** The least probability of a prediction or, under the ROC rule, the probability of up from which only up stands. */
  readonly threshold: number;
}

/** The point of the curve that maximises TPR - slope · FPR, which is the one whose mistakes cost least. */
async function rocOptimalThreshold(model: Fitted, data: TrainingSet, costRatio: number, engine: Engine) {
  const { x, y, classCount, weights } = data;
  const up = classCount - 1;
  const upProbabilities = (await engine.outputs(model, x)).filter((_, cell) => cell % classCount === up);
  const { thresholds, truePositiveRates, falsePositiveRates } = rocCurve(
    upProbabilities,
    (row) => y[row] === up,
    weights,
  );
  const totals = classTotals(data);
  const slope = (costRatio * sum(totals.subarray(0, up))) / totals[up];
  return thresholds[argMax(truePositiveRates.map((rate, i) => rate - slope * falsePositiveRates[i]))];
}

export const abstaining = defineLearner({
  schema: learnerSchema('abstaining', {
    learner: nestedLearner.describe('The learner whose doubtful calls are withheld.'),
    rule: z
      .enum(['confidence', 'roc'])
      .default('confidence')
      .describe('With roc, an up call (the highest class) stands; another needs the ROC-optimal threshold to agree.'),
    confidence: z.number().min(0).max(1).default(0.55).describe('The probability that a call needs, unless by roc.'),
    costRatio: z.number().positive().default(1).describe('For roc: the cost of a false up over that of a false down.'),
  }),
  title: 'Abstaining',
  description: 'Makes no call when another learner is unsure.',
  tasks: ['classification'],
  spreadsFit: true,
  async fit(data, { learner, rule, confidence, costRatio, seed }, engine): Promise<Abstaining> {
    const model = await engine.fit(learner, data, seed);
    return {
      model,
      threshold: rule === 'roc' ? await rocOptimalThreshold(model, data, costRatio, engine) : confidence,
    };
  },
  ...passThrough<Abstaining>(),
  async decide({ spec, classCount, state: { model, threshold } }, x, engine) {
    const [predictions, probabilities] = await Promise.all([engine.predict(model, x), engine.outputs(model, x)]);
    const up = classCount - 1;
    const reaches = (cell: number) => probabilities[cell] >= threshold - ROUNDING;
    const stands = (prediction: number, start: number) =>
      spec.rule === 'roc' ? prediction === up || !reaches(start + up) : reaches(start + prediction);
    return predictions.map((prediction, row) =>
      prediction !== NO_CALL && stands(prediction, row * classCount) ? prediction : NO_CALL,
    );
  },
  toOnnx(graph, fitted, x, convert) {
    const { spec, classCount, state } = fitted;
    const { outputs, decide } = convert(state.model, x);
    const isConfident = (probability: Tensor) =>
      graph.apply('GreaterOrEqual', [probability, graph.floats(state.threshold - FLOAT_ROUNDING)]);
    function stands(prediction: Tensor): Tensor {
      if (spec.rule !== 'roc')
        return isConfident(rowSums(graph, graph.apply('Mul', [outputs, oneHot(graph, prediction, classCount)])));
      const looksDown = graph.apply('Not', [isConfident(columnsOf(graph, outputs, [classCount - 1]))]);
      return graph.apply('Or', [graph.apply('Equal', [prediction, graph.integers(classCount - 1)]), looksDown]);
    }
    return {
      outputs,
      decide() {
        const prediction = decide();
        return predictIf(graph, stands(prediction), prediction);
      },
    };
  },
});
