import { expect, test } from 'vitest';
import { fitThresholds } from '../../src/dataset/labels.ts';
import { predictionsCsv } from '../../src/io/results/row-files.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { outcomesOf } from '../../src/verdict/outcomes.ts';

test.each([
  ['a calm rise', [-0.002, -0.004, 0.003, 0.01, 0.012, 0.014, 0.02], { sellBelow: -0.003, buyAbove: 0.012 }],
  ['no fall at all', [0.001, 0.002, 0.003], { sellBelow: -0.002, buyAbove: 0.002 }],
  ['doublings', [0.1, 0.5, 1.8, 2.5, 3], { sellBelow: -0.99, buyAbove: 0.99 }],
  ['crashes', [-1, -0.9999, -0.9, -0.5, -0.2], { sellBelow: -0.9, buyAbove: 0.9 }],
  ['no move at all', [0, 0, 0], { sellBelow: -0.03, buyAbove: 0.04 }],
])('a fall is below zero and a rise above it, after %s', (_, moves, thresholds) => {
  expect(fitThresholds(Float64Array.from(moves))).toEqual(thresholds);
});

test('thresholds fitted on a calm first year give way once large moves are common', async () => {
  const [{ symbol, time, close }] = simulatePrices({ stocks: 1, bars: 1300, clustering: false, volatility: 0.02 });
  let price = 100;
  const calmAtFirst = close.map((_, bar) => {
    price *= bar === 0 ? 1 : (close[bar] / close[bar - 1]) ** (bar < 400 ? 0.1 : 1);
    return price;
  });
  const market = buildMarket([{ symbol, time, close: calmAtFirst }]);
  const result = await runStudy(market, { learner: 'naive-bayes', features: ['move_20'] });
  const { summary, dataset, predictions } = result;
  expect(summary.folds[0].sellBelow).toBeGreaterThan(-0.01);
  expect(summary.folds.every(({ sellBelow, buyAbove }) => sellBelow < 0 && buyAbove > 0)).toBe(true);
  for (const shown of [summary.folds.at(-1), summary.label, summary.signals[0]])
    expect(shown).toMatchObject({ sellBelow: -0.03, buyAbove: 0.04 });

  const [header, ...lines] = [...predictionsCsv(result)].join('').trim().split('\n');
  expect(header).toMatch(/,sell_below,buy_above$/);
  const { target, row } = outcomesOf(dataset, predictions);
  const byTheFile = Array.from(row, (at, i) => {
    const [low, high] = lines[i].split(',').slice(-2).map(Number);
    const move = calmAtFirst[dataset.bar[at] + 10] / calmAtFirst[dataset.bar[at]] - 1;
    return Number(move >= low) + Number(move > high);
  });
  expect([...target]).toEqual(byTheFile);
});
