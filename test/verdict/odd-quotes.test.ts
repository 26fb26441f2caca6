import { expect, test } from 'vitest';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runStudy } from '../../src/study/run-study.ts';

const closesOnly = ({ symbol, time, close }) => ({ symbol, time, close });
const walks = (options) => simulatePrices({ stocks: 8, bars: 1000, ...options });
const staggered = { staggeredCloses: true, marketShare: 0.8 };
const study = {
  learner: 'ridge-regression',
  label: { kind: 'return', horizon: 2 },
  features: ['own_return_5', 'return_5'],
};

test.each([
  ['quoted at the bid or the ask', walks({ spread: 0.04, volume: 20_000 })],
  ['whose opens are copies', walks({ spread: 0.04, copiedOpens: true, volume: 20_000 })],
  ['given as bouncing closes', walks({ spread: 0.04 }).map(closesOnly)],
  ['that close at different hours', walks(staggered).map(closesOnly)],
  ['that close at different hours, with copied opens', walks({ ...staggered, copiedOpens: true })],
])('random walks %s seem foreseeable from the close, but show no direction or profit', async (_, histories) => {
  const { summary } = await runStudy(buildMarket(histories), study);
  expect(summary.forecast.rankIc).toBeGreaterThan(0.03);
  expect([summary.verdict.direction, summary.verdict.profit]).not.toContain('supported');
});
