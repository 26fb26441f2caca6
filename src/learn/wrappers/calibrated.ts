import * as z from 'zod';
import { range } from '../../core/numeric/arrays.ts';
import { atMost } from '../../core/numeric/random.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { holdOut, pickTrainingRows } from '../training-set.ts';
import { nestedLearner } from './nested.ts';
import { bestInverseTemperature, FLOOR, smoothedPrior, temper, temperExplanation } from './temperature.ts';

export const calibrated = defineLearner({
  schema: learnerSchema('calibrated', {
    learner: nestedLearner.describe('The learner whose probabilities are made as confident as they deserve.'),
    share: z.number().gt(0).lt(1).default(0.2).describe('The share of rows held out to measure that: the latest.'),
    maxRows: z.int().min(1).optional().describe('The most held-out rows to measure it on. Default: all.'),
  }),
  title: 'Calibrated probabilities',
  description: "Corrects another learner's chances to match how often things happened.",
  tasks: ['classification'],
  spreadsFit: true,
  async fit(data, { learner, share, maxRows = Infinity, seed }, engine) {
    const { train, validation } = holdOut(data, share, seed) ?? {};
    const [trial, model] = await Promise.all([
      train && engine.fit(learner, train, seed),
      engine.fit(learner, data, seed),
    ]);
    const prior = smoothedPrior(data);
    // With too few rows to hold any out, no skill has been shown, so the prior stands.
    if (!trial || !train || !validation) return { model, temperature: 0, prior };
    const scored = pickTrainingRows(validation, atMost(maxRows, range(0, validation.y.length), seed));
    const probabilities = await engine.outputs(trial, scored.x);
    return { model, temperature: bestInverseTemperature(probabilities, scored, smoothedPrior(train)), prior };
  },
  outputs: async ({ state }, x, engine) => temper(await engine.outputs(state.model, x), state),
  explain({ state }, x, engine) {
    const explanation = engine.explain(state.model, x);
    return explanation && temperExplanation(explanation, x.columnCount, state);
  },
  importances: ({ state }, importancesOf) => importancesOf(state.model),
  toOnnx(graph, { state }, x, convert) {
    const { model, prior, temperature: beta } = state;
    const logs = graph.apply('Log', [graph.apply('Add', [convert(model, x).outputs, graph.floats(FLOOR)])]);
    const tempered = graph.apply('Mul', [logs, graph.floats(beta)]);
    const margins = graph.apply('Add', [
      tempered,
      graph.floats(prior.map((fraction) => (1 - beta) * Math.log(fraction))),
    ]);
    return graph.likeliest(graph.apply('Softmax', [margins], { axis: 1 }));
  },
});
