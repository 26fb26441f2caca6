import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../../src/io/config-file.ts';
import { scratchFolder } from '../support/scratch.ts';

test.each(['utf8', 'utf16le'])(
  'a config in %s with a byte-order mark, as PowerShell writes it, is read',
  async (encoding) => {
    const path = join(scratchFolder(), 'study.yaml');
    writeFileSync(path, '\ufeffprices: [0700]\r\nseed: 2\r\n', encoding);
    expect(await readConfig(path)).toEqual({ prices: ['0700'], seed: 2 });
  },
);

test.each([
  ['seed: *mine', /\*mine refers to no earlier &mine/],
  ['prices: *.csv', /put it in quotes/],
  ['learner: &own { kind: scaled, learner: *own }', /\*own is inside its own anchor/],
  [`a: &a [1, 1]\nb: &b [${Array(20).fill('*a')}]\nc: [${Array(20).fill('*b')}]`, /aliases repeat too much/],
])('the bad alias in %j is bad input, with its cure', async (text, message) => {
  const path = join(scratchFolder(), 'study.yaml');
  writeFileSync(path, text);
  await expect(readConfig(path)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
});

test('a good alias stands for its anchor', async () => {
  const path = join(scratchFolder(), 'study.yaml');
  writeFileSync(path, 'learner: &tree { kind: decision-tree }\nscorer: *tree');
  expect((await readConfig(path)).scorer).toEqual({ kind: 'decision-tree' });
});
