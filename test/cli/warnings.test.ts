import { expect, test } from 'vitest';
import { mostSeriousFirst } from '../../src/cli/output.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

test('warnings go by scope, then the tested period, then severity, then the latest', () => {
  const inOrder = [
    ['', null, 'medium'],
    ['Z', null, 'high'],
    ['Y', '2015-01-01', 'high'],
    ['X', null, 'medium'],
    ['W', '2020-12-31T15:00:00', 'medium'],
    ['V', '2012-01-01', 'medium'],
    ['U', '2019-01-01', 'low'],
    ['B', '2021-01-01', 'high'],
    ['A', '2011-12-31', 'low'],
  ].map(([symbol, date, severity]) => ({ symbol, date, severity }));
  expect(mostSeriousFirst(inOrder.toReversed(), { from: '2012-01-01', to: '2020-12-31' })).toEqual(inOrder);
});

test("a run shows a change of scale in the tested years first, though it is the last stock's", async () => {
  const histories = simulatePrices({ stocks: 7, bars: 600 });
  function rescaleFrom(history, bar) {
    for (const name of ['open', 'high', 'low', 'close'])
      history[name] = history[name].map((price, i) => (i < bar ? price : 100 * price));
    history.adjClose = history.close;
  }
  for (const history of histories) history.high[550] = history.low[550] * 0.98;
  rescaleFrom(histories[0], 100);
  rescaleFrom(histories[6], 520);
  const study = ['--learner', 'naive-bayes', '--features', 'return_5', '--test-from', '2001-09-01', '--threads', '1'];
  const { stderr } = await treecast(['run', priceFolder(histories), ...study], { cwd: scratchFolder() });
  expect(stderr).toMatch(/^SIM0007 .*rescaled/);
  expect(stderr).not.toMatch(/SIM0001 .*rescaled/);
});
