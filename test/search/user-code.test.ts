// Each plugin here has the same text whatever value it captured.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, simulatePrices, tune } from '../../dist/index.js';
import { inline } from '../../src/core/executor.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const study = {
  prices: priceFolder(simulatePrices({ stocks: 2, bars: 900 })),
  features: ['return_5'],
  learner: { kind: 'decision-tree', maxDepth: 2 },
};
const holding = (weight) => () => ({ SIM0001: weight });
const rising = (name, least) => ({
  ...{ name, horizon: 1, classCount: 2 },
  compute: ({ close }) =>
    close.map((price, bar) => (bar + 1 < close.length ? Number(close[bar + 1] / price > least) : NaN)),
});
const change = (bars) => ({
  name: 'change',
  compute: ({ close }) => close.map((price, bar) => price / close[bar - bars]),
});

test.each([
  [
    'strategy',
    3,
    { customStrategy: 'a' },
    { customStrategy: ['a', 'b'] },
    (sign) => ({ strategies: { a: holding(sign / 2), b: holding(-sign / 2) } }),
  ],
  [
    'label',
    1,
    { label: { kind: 'custom', name: 'a' } },
    { 'label.name': ['a', 'b'] },
    (sign) => ({ labels: [rising('a', 1), rising('b', 1 + sign / 100)] }),
  ],
  [
    'feature',
    4,
    { features: ['change'] },
    { 'learner.maxDepth': [1, 3] },
    (sign) => ({ features: [change(10 + 5 * sign)] }),
  ],
])(
  'a %s whose captured value changed is tried afresh and counts again; a rerun does not count',
  async (_, leastAdded, config, space, pluginsFor) => {
    const out = join(scratchFolder(), 'out');
    async function tuned(sign, folder = out) {
      const options = { space, method: 'grid', keepShare: 1, plugins: pluginsFor(sign), out: folder, executor: inline };
      return (await tune({ ...study, ...config }, options)).record;
    }
    const [first, rerun, changed] = [await tuned(1), await tuned(1), await tuned(-1)];
    expect(changed.leaders).toEqual((await tuned(-1, join(scratchFolder(), 'out'))).leaders);
    expect(changed.leaders).not.toEqual(first.leaders);
    expect(rerun.trials).toBe(first.trials);
    expect(changed.trials).toBeGreaterThanOrEqual(first.trials + leastAdded);
  },
);

test("each value captured by a run's strategy is one trial", async () => {
  const out = join(scratchFolder(), 'out');
  const counts = [];
  for (const weight of [0.5, 0.8, 0.5]) {
    const plugins = { strategies: { a: holding(weight) } };
    counts.push((await run({ ...study, customStrategy: 'a' }, { out, plugins, executor: inline })).record.trials);
  }
  expect(counts).toEqual([1, 2, 2]);
});
