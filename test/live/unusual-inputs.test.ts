import { expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { signalsAt } from '../../src/forecast/latest-signals.ts';
import { inputBounds, unusualInputNotices } from '../../src/forecast/unusual-inputs.ts';
import { engineOn } from '../../src/learn/engine.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { signalBlocks } from '../../src/report/signal-table.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { pricesTo, runOn } from './support.ts';

const histories = simulatePrices({ stocks: 3, bars: 700 });
const { symbol } = histories[0];
const QUICK = { learner: { kind: 'extra-trees', trees: 3, minLeaf: 20 } };
const noticesOf = ({ noticeDetails }) => noticeDetails.filter(({ code }) => code === 'unusual-inputs');

test('the bounds are the extremes of training, and a margin that shrinks with its length', () => {
  const x = Matrix.fromRows(Array.from({ length: 1000 }, (_, row) => [row, 7]));
  const margin = (18 / 30) * 0.98 * 899;
  const { low, high } = inputBounds(x, range(0, 900));
  expect([...low, ...high]).toEqual([expect.closeTo(-margin, 6), 7, expect.closeTo(899 + margin, 6), 7]);
});

test('ordinary days are seldom unusual', async () => {
  const { model, dataset, predictions } = await runStudy(buildMarket(histories), QUICK, { threads: 1 });
  const unseen = predictions.row.filter((_, i) => predictions.fold[i] === predictions.folds.length - 1);
  const signals = await signalsAt(model, dataset, unseen, engineOn(inline));
  expect(signals.length).toBeGreaterThan(50);
  expect(signals.filter(({ unusualInputs }) => unusualInputs.length > 0).length).toBeLessThan(0.02 * signals.length);
}, 60_000);

test('a run names a wild own column beside its stock, unless the model has no bounds', async () => {
  const market = buildMarket(histories);
  const stocks = market.stocks.map((stock, i) => ({
    ...stock,
    extras: { mood: stock.close.map((_, bar) => (i === 0 && bar === 699 ? -500 : Math.sin(bar))) },
  }));
  const features = ['move_20', 'mood'];
  const { summary, model, dataset } = await runStudy({ ...market, stocks }, { ...QUICK, features }, { threads: 1 });
  expect(noticesOf(summary)).toMatchObject([{ message: expect.stringContaining(`for ${symbol} (mood: low).`) }]);
  const marked = signalBlocks(summary)
    .at(-1)
    .rows.filter((row) => row.at(-1).value === 'Outside its training: mood: low');
  expect(marked.map(([stock]) => stock)).toEqual([symbol]);
  const last = dataset.rowOfBar[0].slice(-1);
  const unbounded = await signalsAt({ ...model, bounds: undefined }, dataset, last, engineOn(inline));
  expect(unusualInputNotices(unbounded)).toEqual([]);
}, 60_000);

test('the signals command warns of a last price in the wrong unit', async () => {
  const { folder } = await runOn(pricesTo(histories, '2002-06-03'));
  const inCents = ['open', 'high', 'low', 'close'].map((name) => [
    name,
    histories[0][name].map((price, bar) => (bar === 699 ? 100 * price : price)),
  ]);
  const prices = priceFolder([{ ...histories[0], ...Object.fromEntries(inCents) }, ...histories.slice(1)]);
  const { stdout, stderr } = await treecast(['signals', folder, prices]);
  expect(stderr).toContain(`outside what the model was trained on for ${symbol} (`);
  expect(stdout).toMatch(new RegExp(`${symbol} .*Outside its training`));
}, 60_000);
