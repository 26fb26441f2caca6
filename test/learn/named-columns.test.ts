import { expect, test } from 'vitest';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { pastOf, upTo } from '../support/market.ts';

const [{ symbol, ...columns }, ...early] = simulatePrices({ stocks: 3, bars: 480, seed: 2 });
const late = { symbol, ...Object.fromEntries(Object.entries(columns).map(([name, all]) => [name, all.slice(400)])) };
const histories = [late, ...early.map(({ symbol, time, close }) => ({ symbol, time, close }))];
const extras = { sectors: new Map([[symbol, 'Energy']]) };
const trees = { kind: 'extra-trees', trees: 4, minLeaf: 5 };

test.each([
  { kind: 'selected', columns: [0, 9, 14, 20, 25], learner: trees },
  { kind: 'sampled', learner: { kind: 'selected', columns: [0, 9, 14, 20, 25], learner: trees } },
  { kind: 'random-subspace', members: 3, groups: [[0, 25], [9, 14], [20]], rule: 'soft', learner: trees },
  { kind: 'voting', rule: 'soft', learners: [trees, { kind: 'id3', categorical: [], maxDepth: 2 }] },
  { kind: 'voting', rule: 'soft', learners: [trees, { kind: 'selected', columns: [20], learner: trees }] },
])('a later listing with fuller bars changes no earlier forecast of %j', async (learner) => {
  const time = columns.time[390];
  const config = { learner, validation: { refit: 'quarter' } };
  const [whole, earlier] = await Promise.all(
    [histories, upTo(histories, time)].map((prices) => runStudy(buildMarket(prices, {}, extras), config)),
  );
  expect(earlier.predictions.day.length).toBeGreaterThan(0);
  expect(pastOf(earlier, time)).toEqual(pastOf(whole, time));
});
