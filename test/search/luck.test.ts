import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, signals, simulatePrices, tune } from '../../dist/index.js';
import { inline } from '../../src/core/executor.ts';
import { luckSection, withReading } from '../../src/report/search/luck.ts';
import { listResults } from '../../src/server/results/results.ts';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

test.each([
  [0.99, 0.54, 'unproven', /may be luck: .* 54(\.0)?% of the time\.$/],
  [0.6, 0.01, 'unproven', /may be luck: .*by chance\.$/],
  [0.6, NaN, 'unproven', /may be luck/],
  [0.99, NaN, 'too-little-data', /too small to tell/],
  [0.99, 0.01, 'supported', /hard to put down to luck/],
])(
  'a deflated Sharpe ratio of %f with a chance of overfitting of %f reads as %s',
  (deflatedSharpe, probability, status, words) => {
    const overfitting = withReading({ deflatedSharpe, probability });
    const section = luckSection({ trials: 24, overfitting });
    expect([overfitting.status, section.text]).toEqual([status, expect.stringMatching(words)]);
    expect(JSON.stringify(section)).not.toContain('beats luck');
  },
);

test('a verdict widened for earlier trials gives their count wherever it shows', async () => {
  const workspace = scratchFolder();
  const prices = priceFolder(simulatePrices({ stocks: 2, bars: 500 }));
  const study = { prices, features: ['return_5'], learner: { kind: 'decision-tree', maxDepth: 2 } };
  const tuning = { method: 'grid', space: { 'learner.maxDepth': [1, 3] } };
  const { document } = await tune(study, { ...tuning, out: join(workspace, 'tuned'), executor: inline });
  // Two candidates, the untuned study and the winner's final test.
  expect(document.lead).toContain('allowing for 4 studies tried');
  expect(document.sections[0].blocks[0].note).toContain('the 4 studies');

  const { folder } = await run(study, { out: join(workspace, 'run'), executor: inline });
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toContain('Verdict, allowing for 5 studies tried');
  expect([(await signals(folder)).trials, (await listResults(workspace))[0].trials]).toEqual([5, 5]);
  expect((await treecast(['signals', folder, '--threads', '1'])).stdout).toContain('the 5 studies tried');
});
