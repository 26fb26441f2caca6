import { expect, test } from 'vitest';
import { learner, Matrix } from '../../dist/index.js';
import { noisyTable } from './classic-tables.ts';

const { x, labels } = noisyTable(70_000, 8);

// Each table is large enough for its fit or its prediction to be divided.
test.each([
  ['logistic-regression', 70_000],
  ['ridge-regression', 70_000],
  ['nearest-neighbors', 8000],
  ['svm', 2600],
  [{ kind: 'svm', task: 'regression' }, 1800],
  [{ kind: 'neural-network', maxEpochs: 3 }, 3010],
])('%j gives the same bits on one thread and on two', async (spec, rowCount) => {
  const predict = async (threads) => {
    const model = await learner(spec).fit(Matrix.sliceRows(x, 0, rowCount), labels.slice(0, rowCount), { threads });
    const rows = Matrix.sliceRows(x, 0, 8000);
    return (model.classCount === 0 ? await model.predict(rows) : await model.predictProbabilities(rows)).join();
  };
  expect(await predict(2)).toBe(await predict(1));
});
