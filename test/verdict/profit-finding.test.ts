import { expect, test } from 'vitest';
import { runStudy } from '../../src/study/run-study.ts';
import { outcomeBlocks } from '../../src/verdict/outcomes.ts';
import { judge } from '../../src/verdict/verdict.ts';
import { simulatedMarket } from '../support/market.ts';

const quick = { learner: 'naive-bayes', features: ['move_20', 'return_20'] };
const { dataset, predictions, backtest } = await runStudy(simulatedMarket({ stocks: 3, bars: 900 }), quick);

/** The same swings, with this much more return on each bar. */
const drifting = (drift) => backtest.curves.benchmark.map((value, bar) => value * Math.exp(drift * bar));

function profitOf(curves, performance = backtest.performance) {
  const traded = { ...backtest, performance, curves: { ...backtest.curves, ...curves } };
  return judge({ dataset, outcomes: outcomeBlocks(dataset, predictions), backtest: traded, trials: 1, leaks: false })
    .profit;
}

test('profit is supported when the account beats holding, rebalanced or not', () => {
  expect(profitOf({ equity: drifting(0.002), rebalanced: drifting(0.001) }).status).toBe('supported');
});

test('beating only the holding that is never rebalanced proves nothing', () => {
  const finding = profitOf({ equity: drifting(0.002), rebalanced: drifting(0.003) });
  expect(finding).toMatchObject({ status: 'unproven', summary: expect.stringContaining('rebalanced monthly') });
  expect(finding.low).toBeLessThan(0);
});

test('large returns are written with separators', () => {
  const { summary } = profitOf({}, { totalReturn: 11.305, benchmarkReturn: -0.0001 });
  expect(summary).toContain('It returned 1,130.5%, and holding 0.0%.');
});
