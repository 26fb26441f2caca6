import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { rowsBetween } from '../../src/market/rows.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

test('studies tried on the same prices still count once those have grown, and a rerun adds none', async () => {
  const out = join(scratchFolder(), 'run');
  async function trialsOf({ seed = 1, bars, horizon }) {
    const [history] = simulatePrices({ stocks: 1, bars: 700, seed });
    const prices = priceFolder([rowsBetween(history, -Infinity, history.time[bars])]);
    const study = { prices, learner: 'naive-bayes', features: ['move_20', 'return_20'], label: { horizon } };
    return (await run(study, { out, threads: 1 })).record.trials;
  }
  expect(await trialsOf({ bars: 690, horizon: 10 })).toBe(1);
  expect(await trialsOf({ bars: 690, horizon: 15 })).toBe(2);
  expect(await trialsOf({ bars: 691, horizon: 15 })).toBe(2);
  expect(await trialsOf({ bars: 692, horizon: 20 })).toBe(3);
  expect(await trialsOf({ seed: 2, bars: 690, horizon: 10 })).toBe(1);
});
