import { expect, test } from 'vitest';
import { defaultFeatures } from '../../src/dataset/features/default-features.ts';
import { rankFeatures, samplingFor } from '../../src/forecast/feature-importance.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { featuresTable, importanceTables, meaningOfFeature } from '../../src/report/run/feature-blocks.ts';
import { runStudy } from '../../src/study/run-study.ts';

test('features that helped beyond luck come first, then the rest by influence', () => {
  // b: mean 0.2, deviation 0.01, so t = 34.6 on 2 degrees of freedom. a: t = 0.87.
  const falls = [
    [0.9, 0.19, 0],
    [0.3, 0.2, 0],
    [-0.3, 0.21, 0],
  ];
  const batches = falls.map((row) => ({ of: 'size', rows: 10, falls: row, shifts: [3, 1, 4] }));
  expect(rankFeatures(['a', 'b', 'c'], batches)).toEqual([
    {
      of: 'size',
      rows: 30,
      features: [
        { feature: 'b', influence: 1 / 8, skillLost: expect.closeTo(0.2), isSignificant: true },
        { feature: 'c', influence: 4 / 8, skillLost: 0, isSignificant: false },
        { feature: 'a', influence: 3 / 8, skillLost: expect.closeTo(0.3), isSignificant: false },
      ],
    },
  ]);
});

test.each([1, 3, 10, 47])('the sample of %i folds stays bounded however large the market', (folds) => {
  const parts = Array.from({ length: folds }, (_, fold) => samplingFor(fold, folds, 1e7, 30));
  expect(parts.reduce((total, { batches, rows }) => total + batches * rows * 30, 0)).toBe(24_000);
});

test('a study finds the one feature that foretells direction, and measures nothing on a leaking split', async () => {
  // Each price zigzags, so its last move foretells the next.
  const histories = simulatePrices({ stocks: 4, bars: 700 }).map(({ symbol, time, close }) => ({
    symbol,
    time,
    close: close.map((price, bar) => price * (bar % 2 ? 1.05 : 1)),
  }));
  const config = {
    features: ['noise: sma(close, 20) / sma(close, 40)', 'last: close / sma(close, 2)'],
    label: { kind: 'direction' },
    learner: { kind: 'logistic-regression' },
  };
  const study = (more) => runStudy(buildMarket(histories), { ...config, ...more }, { threads: 1 });
  const [{ of, features }, ...others] = (await study()).summary.importance;
  expect([of, others]).toEqual(['direction', []]);
  expect(features.map(({ feature, isSignificant }) => [feature, isSignificant])).toEqual([
    ['last', true],
    ['noise', false],
  ]);
  expect((await study({ validation: { kind: 'in-sample' } })).summary.importance).toEqual([]);
});

test('every default feature is explained, also in a run that stored no titles or importance', () => {
  const features = defaultFeatures.map(({ name }) => name);
  for (const name of features) expect(meaningOfFeature(name), name).toMatch(/^[A-Z][^#]+\.$/);
  expect(importanceTables({ features })).toEqual([]);
  expect(featuresTable({ features }).rows[0]).toEqual(['range_5', expect.stringContaining('5 bars')]);
});
