import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { readFiles } from '../../src/io/prices/read-files.ts';
import { scratchFolder } from '../support/scratch.ts';

/** Small files that claim a megabyte each, which is enough to call on threads. */
function manyFiles(contentOf) {
  const folder = scratchFolder();
  return Array.from({ length: 70 }, (_, i) => {
    const path = join(folder, `S${i}.csv`);
    writeFileSync(path, contentOf(i));
    return { path, size: 1_000_000, savedAt: 0 };
  });
}

function threeThreads() {
  const sent = [];
  const run = (task, input) => {
    sent.push(...input.paths);
    return inline.run(task, input);
  };
  return { sent, executor: { slots: 3, sharesMemory: true, run } };
}

const prices = (i) => `Date,Close\n2024-01-16,${i + 1}\n`;

test('the caller and its threads share the files, and the readings keep their order', async () => {
  const files = manyFiles(prices);
  const { sent, executor } = threeThreads();
  const readings = await readFiles(files, {}, { executor });
  expect(readings.map(([{ histories }]) => histories[0].close[0])).toEqual(files.map((_, i) => i + 1));
  expect(sent.length).toBeGreaterThan(0);
  expect(sent.length).toBeLessThan(files.length);
});

test('a file that cannot be read stops them all', async () => {
  const files = manyFiles((i) => (i === 2 ? '' : prices(i)));
  const { sent, executor } = threeThreads();
  await expect(readFiles(files, {}, { executor })).rejects.toThrow('S2.csv: the file is empty');
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(sent.length).toBeLessThan(10);
});
