import * as z from 'zod';
import { defineLearner, type Engine, type LearnerSpec, learnerSchema, type TrainingSet } from '../definition.ts';
import { holdOut } from '../training-set.ts';
import { nestedLearner } from './nested.ts';
import { bestInverseTemperature, FLOOR, smoothedPrior, temper, temperExplanation } from './temperature.ts';

interface Trial {
  readonly learner: LearnerSpec;
  readonly share: number;
  readonly seed: number;
}

/** With too few rows to hold any out, no skill has been shown, so the class shares stand. */
async function fitInverseTemperature(
  data: TrainingSet,
  { learner, share, seed }: Trial,
  engine: Engine,
): Promise<number> {
  const parts = holdOut(data, share, seed);
  if (!parts) return 0;
  const model = await engine.fit(learner, parts.train, seed);
  return bestInverseTemperature(
    await engine.outputs(model, parts.validation.x),
    parts.validation,
    smoothedPrior(parts.train),
  );
}

export const calibratedLearner = defineLearner({
  schema: learnerSchema('calibrated', {
    learner: nestedLearner.describe('The learner whose probabilities are made as confident as they deserve.'),
    share: z.number().gt(0).lt(1).default(0.2).describe('The share of rows held out to measure that: the latest.'),
  }),
  title: 'Calibrated probabilities',
  description: "Corrects another learner's chances to match how often things happened.",
  tasks: ['classification'],
  spreadsFit: true,
  async fit(data, options, engine) {
    const [inverseTemperature, model] = await Promise.all([
      fitInverseTemperature(data, options, engine),
      engine.fit(options.learner, data, options.seed),
    ]);
    return { model, temperature: inverseTemperature, prior: smoothedPrior(data) };
  },
  outputs: async ({ state }, x, engine) => temper(await engine.outputs(state.model, x), state),
  explain({ state }, x, engine) {
    const explanation = engine.explain(state.model, x);
    return explanation && temperExplanation(explanation, x.columnCount, state);
  },
  importances: ({ state }, importancesOf) => importancesOf(state.model),
  toOnnx(graph, { state }, x, convert) {
    const { model, prior, temperature: inverseTemperature } = state;
    const logs = graph.apply('Log', [graph.apply('Add', [convert(model, x).outputs, graph.floats(FLOOR)])]);
    const tempered = graph.apply('Mul', [logs, graph.floats(inverseTemperature)]);
    const margins = graph.apply('Add', [
      tempered,
      graph.floats(prior.map((fraction) => (1 - inverseTemperature) * Math.log(fraction))),
    ]);
    return graph.likeliest(graph.apply('Softmax', [margins], { axis: 1 }));
  },
});
