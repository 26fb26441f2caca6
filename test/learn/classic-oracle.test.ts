import { describe, expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { mean } from '../../src/core/numeric/statistics.ts';
import { learner } from '../../src/learn/learner.ts';
import { marginsOf } from '../../src/learn/svm/svm-model.ts';
import { expectWithin, fixtureTable } from './classic-tables.ts';
import fixture from './fixtures/classic.json';

// docs/classic-learners.md states these.
const tolerances = {
  'linear-regression': 1e-7,
  'ridge-regression': 1e-7,
  'logistic-regression': 2e-3,
  'naive-bayes': 1e-7,
  qda: 1e-7,
  'nearest-neighbors': 1e-7,
  svm: 1e-2,
};

const numbered = (tables) => tables.map((table, i) => [i + 1, table]);
const areZero = (values) => Array.from(values, (value) => value === 0);

describe.each(numbered(fixture.exact))('on seeded table %d', (_, table) => {
  const cases = table.cases.map((expected) => [JSON.stringify(expected.spec), expected]);
  test.each(cases)('%s agrees with scikit-learn', async (_, expected) => {
    const { spec, predictions, probabilities, coefficients, intercepts, margins } = expected;
    const { x, y, testX } = fixtureTable(table, spec.task);
    const model = await learner(spec).fit(x, y, { weights: table.weights ?? undefined });
    const tolerance = tolerances[spec.kind];
    expectWithin(await model.predict(testX), predictions, tolerance);
    if (probabilities) expectWithin(await model.predictProbabilities(testX), probabilities, tolerance);
    if (coefficients) {
      expectWithin(
        [...model.state.coefficients, ...model.state.intercepts],
        [...coefficients, ...intercepts],
        tolerance,
      );
      expect(areZero(model.state.coefficients)).toEqual(areZero(coefficients));
    }
    if (margins) {
      // scikit-learn turns the sign round when there are only two classes.
      const signed = margins.map((margin) => (model.classCount === 2 ? -margin : margin));
      expectWithin(await marginsOf(model.state, testX, inline), signed, tolerance);
    }
  });
});

describe.each(numbered(fixture.random))('on larger table %d', (_, table) => {
  async function networkErrors(task, error) {
    const { x, y, testX, testY } = fixtureTable(table, task);
    const errors = [0, 1, 2, 3, 4].map(async (seed) => {
      const model = await learner({ kind: 'neural-network', task, hiddenLayers: [20], learningRate: 0.01, seed }).fit(
        x,
        y,
      );
      return mean((await model.predict(testX)).map((value, row) => error(value, testY[row])));
    });
    return mean(await Promise.all(errors));
  }

  test("a network's accuracy is within a point of scikit-learn's", async () => {
    const accuracy = 1 - (await networkErrors('classification', (label, truth) => Number(label !== truth)));
    expect(accuracy).toBeGreaterThan(table.networkAccuracy - 0.01);
  });

  test("a network's R² is within a point of scikit-learn's", async () => {
    const { testY } = fixtureTable(table, 'regression');
    const middle = mean(testY);
    const variance = mean(testY.map((value) => (value - middle) ** 2));
    const error = await networkErrors('regression', (value, truth) => (value - truth) ** 2);
    expect(1 - error / variance).toBeGreaterThan(table.networkR2 - 0.01);
  });

  test("an SVM's probabilities have a log loss within 0.01 of scikit-learn's", async () => {
    const { x, y, testX, testY } = fixtureTable(table);
    const model = await learner('svm').fit(x, y);
    const chances = await model.predictProbabilities(testX);
    const logLoss = -mean(testY.map((label, row) => Math.log(chances[row * model.classCount + label])));
    expect(logLoss).toBeLessThan(table.svmLogLoss + 0.01);
  });
});
