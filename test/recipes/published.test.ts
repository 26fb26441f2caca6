import { describe, expect, test } from 'vitest';
import { simulatePrices } from '../../src/market/simulate.ts';
import { scoresOfConfusion } from '../../src/metrics/class-scores.ts';
import { zoneScores } from '../../src/recipes/digest/world-markets/experiments.ts';
import { settingsFrom } from '../../src/recipes/registry.ts';
import { runRecipe } from '../../src/recipes/run-recipe.ts';
import { spreadOf } from '../../src/recipes/sector-votes/scores.ts';
import { onBalancedClasses } from '../../src/recipes/significant-moves/forest.ts';

const renamed = (history, symbol) => ({ ...history, symbol });
const titlesOf = ({ document }) => document.sections.map(({ title }) => title).join('\n');

describe('on random walks, which nobody can forecast', { timeout: 60_000 }, () => {
  test('significant-moves finds skill as published and none as tradable', async () => {
    const histories = simulatePrices({ stocks: 6, bars: 1500, clustering: false });
    const [accuracy] = (await runRecipe('significant-moves', { histories }, { set: { trees: 20 } })).figures;
    expect(accuracy.asPublished).toBeGreaterThan(0.55);
    expect(accuracy.asTradable).toBeLessThan(0.43);
  });

  test("nvidia-forest's forest beats yesterday's close only as published", async () => {
    const histories = simulatePrices({ stocks: 1, bars: 900 });
    const [, mape] = (await runRecipe('nvidia-forest', { histories }, { set: { trees: 20 } })).figures;
    expect(mape.asPublished).toBeLessThan(mape.baseline / 2);
    expect(mape.asTradable).toBeGreaterThan(mape.baseline);
  });

  test('world-markets reads a shared move as published, and guesses as tradable', async () => {
    const walks = simulatePrices({ stocks: 2, bars: 600, marketShare: 0.9 });
    const histories = [renamed(walks[0], '^IXIC'), renamed(walks[1], 'Dax')];
    const [accuracy] = (await runRecipe('world-markets', { histories })).figures;
    expect(accuracy.name).toContain('NASDAQ');
    expect(accuracy.asPublished).toBeGreaterThan(0.75);
    expect(accuracy.asTradable).toBeLessThan(0.6);
  });
});

describe('significant-moves', { timeout: 60_000 }, () => {
  const walks = simulatePrices({ stocks: 5, bars: 900, start: '2019-10-01' });
  const end = walks[0].time.indexOf(Date.UTC(2022, 9, 28));
  const twitter = Object.entries(walks[0]).map(([name, value]) => [name, value.subarray?.(0, end) ?? value]);
  const histories = [renamed(Object.fromEntries(twitter), 'TWTR'), ...walks.slice(1)];

  test('keeps the traded stocks out of training, and sells TWTR at its takeover price', async () => {
    const run = (prices) => runRecipe('significant-moves', { histories: prices }, { set: { trees: 5 } });
    const [result, without] = [await run(histories), await run(histories.slice(1))];
    expect(result.figures[0]).toEqual(without.figures[0]);
    const firstClose = walks[0].close[walks[0].time.indexOf(Date.UTC(2022, 0, 18))];
    expect(result.figures[1].baseline).toBeCloseTo(54.2 / firstClose - 1, 6);
  });

  test('trading that ends before the takeover values TWTR at its close', async () => {
    const { figures } = await runRecipe(
      'significant-moves',
      { histories },
      { set: { trees: 5, tradeTo: '2022-06-30' } },
    );
    const closeOn = (date) => walks[0].close[walks[0].time.indexOf(Date.parse(date))];
    expect(figures[1].baseline).toBeCloseTo(closeOn('2022-06-30') / closeOn('2022-01-18') - 1, 6);
  });

  test('each switch adds its side study', async () => {
    const set = { trees: 3, sample: 500, compare: true, importances: true, subsets: 2, tune: 1, protocols: true };
    expect(titlesOf(await runRecipe('significant-moves', { histories }, { set }))).toMatch(
      /Table 1.*Table 2.*Table 3.*options.*protocol.*Table 4.*Table 5.*Table 6/s,
    );
  });

  test('a common class counts no more than a rare one', () => {
    const scores = scoresOfConfusion([
      [90, 10],
      [5, 5],
    ]);
    expect(onBalancedClasses(scores).accuracy).toBeCloseTo((0.9 + 0.5) / 2);
    expect(onBalancedClasses(scores).precision[1]).toBeCloseTo(0.5 / (0.1 + 0.5));
  });
});

test('sector-votes finds a stock that follows its peer by a day', { timeout: 60_000 }, async () => {
  const [leader, other] = simulatePrices({ stocks: 2, bars: 400 });
  const close = leader.close.map((_, bar) => leader.close[Math.max(0, bar - 1)]);
  const histories = [leader, other, { symbol: 'ECHO', time: leader.time, close }];
  const set = { model: 'lasso', best: 1, members: 2, refit: 'month' };
  const { figures, document } = await runRecipe('sector-votes', { histories }, { set });
  expect(document.sections.at(-1).text).toContain('stocks: ECHO.');
  const sharpe = figures.at(-1);
  expect(sharpe.asPublished).toBeGreaterThan(8);
  expect(sharpe.asTradable).toBeLessThan(4);
});

test('accuracies are tested against one half by a one-sided t test', () => {
  // Mean 0.6 and deviation 0.1 give t = √3 on 2 degrees of freedom, where the tail is 1/2 - t / (2√(2 + t²)).
  expect(spreadOf([0.5, 0.6, 0.7, NaN]).pValue).toBeCloseTo(0.5 - Math.sqrt(3 / 5) / 2, 8);
});

test('the neutral zone cuts forecasts and outcomes at the same width', () => {
  const moves = { target: Float64Array.of(-0.02, 0.005, 0.02, 0.03), outputs: Float64Array.of(-0.011, 0.02, 0, 0.02) };
  expect(zoneScores(moves, 0.01).confusion).toEqual([
    [1, 0, 0],
    [0, 0, 1],
    [0, 1, 1],
  ]);
});

test('typed options take their own types, so a numeric ticker stays text', () => {
  expect(settingsFrom('significant-moves', { trees: '50', compare: 'TRUE', simulate: '0700, MSFT' })).toEqual({
    trees: 50,
    compare: true,
    simulate: ['0700', 'MSFT'],
  });
});

test.each([
  ['nvidia-forest', { stocks: 3, bars: 700 }, {}, /`set.symbol: NAME`/],
  ['nvidia-forest', { stocks: 1, bars: 700 }, { testFrom: '2030-01-01' }, /testFrom must leave/],
  ['significant-moves', { stocks: 1, bars: 700, minutes: 5 }, {}, /These bars are intraday/],
  ['significant-moves', { stocks: 1, bars: 700 }, { simulate: ['SIM0001'] }, /none to learn from/],
  ['significant-moves', { stocks: 1, bars: 700 }, { tree: 5 }, /Did you mean "trees"/],
  ['sector-votes', { stocks: 1, bars: 700 }, {}, /No sector here has 2 stocks/],
  ['world-markets', { stocks: 3, bars: 700 }, {}, /No US index is here/],
])('%s refuses %o with %o', async (name, simulation, set, message) => {
  await expect(runRecipe(name, { histories: simulatePrices(simulation) }, { set })).rejects.toThrow(message);
});
