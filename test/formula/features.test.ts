import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { run, select, signals } from '../../dist/index.js';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { observe } from '../../src/dataset/dataset.ts';
import { alpha158 } from '../../src/dataset/features/alpha158.ts';
import { featureContexts } from '../../src/dataset/features/feature-context.ts';
import { featuresNamed } from '../../src/dataset/features/feature-sets.ts';
import { observeNewcomers } from '../../src/live/newcomers.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { featureMask } from '../../src/search/tune-study.ts';
import { priceLevels } from '../../src/study/audit/feature-habits.ts';
import { featureTable } from '../../src/study/feature-table.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { bars } from '../indicators/reference.ts';
import { treecast } from '../support/cli.ts';
import { marketOfCloses } from '../support/market.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import reference from './fixtures/alpha158.json';

const histories = simulatePrices({ stocks: 3, bars: 900 });
const market = buildMarket(histories);
const STRETCH = 'close / sma(close, 50) - 1';

test.each([
  [`[default, "${STRETCH}"]`, STRETCH],
  [`[default, ${STRETCH}]`, STRETCH],
  ['[default, macd(close, 8, 21, 5).signal]', 'macd(close, 8, 21, 5).signal'],
  [`[default, stretch: ${STRETCH}]`, `stretch: ${STRETCH}`],
  [`\n- default\n- stretch: ${STRETCH}`, `stretch: ${STRETCH}`],
  [`[default, { name: stretch, formula: "${STRETCH}" }]`, `stretch: ${STRETCH}`],
])('a config may list a formula as %j', (list, entry) => {
  expect(parseStudy(parse(`features: ${list}`)).features).toEqual(['default', entry]);
});

test('a formula is a column of the table, called by its name or else by its text', () => {
  const table = featureTable(marketOfCloses({ A: [10, 11, 13] }), ['close - close[1]', 'up: close > 10 ? 1 : -1']);
  expect(table.names).toEqual(['close - close[1]', 'up']);
  expect([...table.values]).toEqual([NaN, -1, 1, 1, 2, 1]);
});

test('one that needs a column which the prices lack is left out, with a notice', () => {
  const { names, notices } = featureTable(marketOfCloses({ A: [10, 11] }), ['close', 'flow: mfi(14)']);
  expect(names).toEqual(['close']);
  expect(notices.join()).toContain('no volume, so these features are left out: flow');
});

test.each([
  [['defualt'], 'Did you mean "default"?'],
  [['paper-25'], 'No feature or feature set is called "paper-25"'],
  [['close / smaa(close)'], 'Did you mean "sma"?'],
  [['1 + 1'], 'the same number on every bar'],
  [['paper-24', 'rsi: rsi(close, 7)'], 'Two features are called "rsi"'],
  [['a: close', 'a: open'], 'Two features are called "a"'],
])('%j is refused', (entries, message) => {
  expect(() => featureTable(market, entries)).toThrow(message);
});

test('a formula that is a price level is flagged as a leak, and a ratio is not', async () => {
  const features = [STRETCH, 'level: sma(close, 20)'];
  const { summary } = await runStudy(market, { features, learner: 'naive-bayes' }, { threads: 1 });
  expect(JSON.stringify(summary)).toContain('which stocks went on to have them: level.');
});

test('a newcomer is ranked against the universe, and not against other newcomers', () => {
  const prices = marketOfCloses({ A: [10], B: [20], X: [30], Y: [40] });
  const { x } = observeNewcomers(prices, new Set(['A', 'B']), featuresNamed(['csRank(close)'], prices), 0);
  expect([...Matrix.column(x, 0).slice(2)]).toEqual([Math.fround(5 / 6), Math.fround(5 / 6)]);
});

describe('stored studies', () => {
  const features = [`stretch: ${STRETCH}`, 'csRank(returns(close, 5))'];
  const config = { prices: priceFolder(histories), features, learner: 'naive-bayes' };

  test('a saved model rebuilds its formulas, and gives the signals of its run', async () => {
    const out = join(scratchFolder(), 'run');
    const first = await run(config, { out, threads: 1 });
    expect(parse(readFileSync(join(out, 'study.yaml'), 'utf8')).features).toEqual(features);
    expect(first.record.signals).toHaveLength(3);
    expect((await signals(out)).signals).toMatchObject(
      first.record.signals.map(({ symbol, score }) => ({ symbol, score })),
    );
  });

  test('a search keeps the whole formula of a named feature that it chooses', async () => {
    const out = join(scratchFolder(), 'search');
    await select(
      { ...config, features: [features[0], 'r: rsi(close)'] },
      { out, threads: 1, methods: ['forward'], folds: 2 },
    );
    const chosen = parse(readFileSync(join(out, 'study.yaml'), 'utf8')).features;
    expect(featuresNamed(chosen, market).map(({ entry }) => entry)).toEqual(chosen);
    expect(featureMask(features, market)).toEqual({ features: { someOf: features } });
  });

  test('--set is not cut at the commas of a formula', async () => {
    const { stdout } = await treecast(['features', config.prices, '--set', `rsi,${STRETCH},m:macd(close,8,21)`]);
    expect(stdout.slice(0, stdout.indexOf('\n'))).toBe(`date,symbol,rsi,"${STRETCH}",m`);
  });
});

describe('alpha158', () => {
  test("has the peer script's values", () => {
    const stock = {
      ...market.stocks[0],
      ...bars,
      volume: bars.volume.map((shares) => shares * reference.volumeScale),
      begins: {},
    };
    const context = featureContexts({ ...market, stocks: [stock] })(stock);
    expect(alpha158.map(({ name }) => name).sort()).toEqual(Object.keys(reference.features).sort());
    for (const { name, compute } of alpha158) {
      const values = compute(stock, context);
      const expected = reference.features[name].map((value) => expect.closeTo(value, 5));
      expect(
        reference.sampled.map((bar) => values[bar]),
        name,
      ).toEqual(expected);
    }
  });

  test('is the same in a table, whose stocks share memory, as for each stock alone', () => {
    const prices = buildMarket(simulatePrices({ stocks: 4, bars: 130, turnover: 1 }));
    const features = featuresNamed(['alpha158', 'sum(csRank(std(close, 5)), 3)'], prices);
    const { values, rowOfBar } = featureTable(
      prices,
      features.map(({ name }) => name),
    );
    prices.stocks.forEach((stock, index) => {
      const context = featureContexts(prices)(stock);
      features.forEach(({ compute, warmUp }, column) => {
        const inTable = Float64Array.from(rowOfBar[index], (row) => values[row * features.length + column]);
        expect(inTable.slice(warmUp)).toEqual(compute(stock, context).slice(warmUp));
      });
    });
  });

  test('sees no level of price or volume, even with bars on which nothing traded', () => {
    const stocks = market.stocks.map((stock) => ({
      ...stock,
      volume: stock.volume.map((shares, bar) => (bar % 7 ? shares : 0)),
    }));
    expect(priceLevels(observe({ ...market, stocks }, alpha158))).toEqual([]);
  });
});
