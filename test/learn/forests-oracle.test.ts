import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { covariance, mean } from '../../src/core/numeric/statistics.ts';
import { decisionTree, learner, pruningPath } from '../../src/learn/public.ts';
import fixture from './fixtures/forests.json' with { type: 'json' };

const trainCount = fixture.weights.length;
const train = Matrix.fromRows(fixture.x.slice(0, trainCount));
const unseen = Matrix.fromRows(fixture.x.slice(trainCount));
const near = (values: number[], digits = 7) => values.map((value) => expect.closeTo(value, digits));

test.each(fixture.trees)("a decision tree with $options is scikit-learn's", async (expected) => {
  const y = fixture.targets[expected.options.task].slice(0, trainCount);
  const weights = expected.weighted ? fixture.weights : undefined;
  const model = await decisionTree(expected.options).fit(train, y, { weights });
  const outputs = await (model.classCount > 0 ? model.predictProbabilities(unseen) : model.predict(unseen));
  expect([...outputs.subarray(0, expected.outputs.length)]).toEqual(near(expected.outputs, 6));
  expect([...model.state.importances]).toEqual(near(expected.importances, 6));
  const { alphas, leafCounts } = pruningPath(model);
  expect(alphas.slice(1)).toEqual(near(expected.alphas, 6));
  expect([leafCounts[0], leafCounts.at(-1)]).toEqual([expected.leaves, 1]);
});

test.each(fixture.forests)('$spec scores no more than a point below scikit-learn', async ({ spec, score }) => {
  const y = fixture.targets[spec.task];
  const truth = y.slice(trainCount);
  const scores = [];
  for (let seed = 0; seed < 6; seed++) {
    const predicted = await (await learner({ ...spec, seed }).fit(train, y.slice(0, trainCount))).predict(unseen);
    const accuracy = mean(truth.map((target, row) => +(target === predicted[row])));
    const squaredError = mean(truth.map((target, row) => (target - predicted[row]) ** 2));
    scores.push(spec.task === 'regression' ? 1 - squaredError / covariance(truth, truth) : accuracy);
  }
  expect(mean(scores)).toBeGreaterThan(score - 0.01);
});
