import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/numeric/statistics.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { auditStudy } from '../../src/study/audit/audit-study.ts';
import { runStudy } from '../../src/study/run-study.ts';

const histories = simulatePrices({ stocks: 12, bars: 420, marketShare: 0.5 });
const market = buildMarket(histories.map((history, i) => ({ ...history, symbol: i < 6 ? `${7200 + i}.T` : `US${i}` })));

function newYorkReturn({ day }, context) {
  const { close } = context.market.stocks.find(({ symbol }) => symbol === 'US6');
  return Array.from(day, (today) => close[today] / close[today - 1]);
}

const leaking = {
  'a centred average': ({ close }) =>
    close.map((price, bar) => price / mean(close.subarray(Math.max(0, bar - 2), bar + 3))),
  'a central difference': ({ close }) => close.map((price, bar) => (close[bar + 1] - close[bar - 1]) / price),
  'scaling on all the data': ({ close }) => close.map((price) => price / mean(close)),
  'the share of the history gone by': ({ close }) => close.map((_, bar) => bar / close.length),
  'a rare pivot': ({ close }) =>
    close.map((price, bar) => Number(price > 1.04 * close[bar - 1] && price > 1.02 * close[bar + 1])),
  'a same-day foreign close': newYorkReturn,
};

const studyOf = (compute) => [
  market,
  { features: ['move_20', 'mine'], learner: 'naive-bayes' },
  { plugins: { features: [{ name: 'mine', compute }] } },
];

describe.each(Object.entries(leaking))('%s', (_, compute) => {
  test('is named by the audit', async () => {
    const { passed, changes } = await auditStudy(...studyOf(compute));
    expect(passed).toBe(false);
    expect(changes.filter(({ what }) => what === 'feature').map(({ name }) => name)).toEqual(['mine']);
  });

  test('is refused by a run', async () => {
    await expect(runStudy(...studyOf(compute))).rejects.toThrow(
      /The feature "mine" .* changes with what happens after/,
    );
  });
});

test('the default features pass, also across exchanges that close at different hours', async () => {
  const audit = await auditStudy(market, { learner: 'naive-bayes' });
  expect(audit).toMatchObject({ passed: true, changes: [], implausible: [], priceLevels: [] });
  expect(audit.replayedDates).toHaveLength(3);
});

test("yesterday's foreign close is allowed", async () => {
  const { summary } = await runStudy(
    ...studyOf((stock, context) => [NaN, ...newYorkReturn(stock, context).slice(0, -1)]),
  );
  expect(summary.features).toContain('mine');
});

test('a feature that brings the future in from outside the market is called implausible', async () => {
  const { close } = histories[6];
  const { passed, implausible } = await auditStudy(
    ...studyOf(({ day }) => Array.from(day, (bar) => close[bar + 1] / close[bar])),
  );
  expect([passed, implausible.map(({ feature }) => feature)]).toEqual([false, ['mine']]);
});

test('a label that reaches past its horizon is refused', async () => {
  const labels = [
    {
      name: 'far',
      horizon: 1,
      classCount: 0,
      compute: ({ close }) => close.map((price, bar) => close[bar + 5] / price - 1),
    },
  ];
  await expect(runStudy(market, { label: { kind: 'custom', name: 'far' } }, { plugins: { labels } })).rejects.toThrow(
    'The label "far"',
  );
});

test('a split that trains on later rows changes forecasts and orders', async () => {
  const { changes } = await auditStudy(market, {
    features: 'return_5',
    learner: 'naive-bayes',
    validation: { kind: 'k-fold' },
  });
  expect(new Set(changes.map(({ what }) => what))).toEqual(new Set(['forecast', 'order']));
});

test('a running total depends on the history loaded, a window does not, and shuffling inflates a deep forest', async () => {
  const config = { features: ['ad', 'willr', 'boll_m'], learner: { kind: 'extra-trees', trees: 20 } };
  const { history, shuffle, priceLevels } = await auditStudy(market, config);
  expect(priceLevels).toEqual(['ad', 'boll_m']);
  expect(history[0].shifts[0]).toBeGreaterThan(0.5);
  expect(history[1].shifts).toEqual([0, 0, NaN, NaN]);
  expect(shuffle.shuffled.balancedAccuracy).toBeGreaterThan(shuffle.asStudied.balancedAccuracy + 0.1);
});
