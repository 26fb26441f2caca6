import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadData, loadModel, saveData, saveModel } from '../../src/io/models/data-file.ts';
import { scratchFolder } from '../support/scratch.ts';

const format = { name: 'sample', version: 1 };

test('an array of several chunks comes back whole, from a folder that did not exist', async () => {
  const path = join(scratchFolder(), 'new', 'a.bin');
  const cells = new Int32Array(5_000_000).map((_, i) => i);
  await saveData(path, format, { cells, empty: new Float32Array() });
  const loaded = await loadData(path, format);
  expect(Buffer.from(loaded.cells.buffer).equals(Buffer.from(cells.buffer))).toBe(true);
  expect(loaded.empty).toEqual(new Float32Array());
  expect(statSync(path).size).toBeLessThan(cells.byteLength + 200);
});

test('a save that fails leaves the old file and nothing else', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'a.bin');
  await saveData(path, format, 'old');
  await expect(saveData(path, format, { run() {} })).rejects.toThrow('not plain data');
  expect(await loadData(path, format)).toBe('old');
  expect(readdirSync(folder)).toEqual(['a.bin']);
});

test('a missing file, a folder and a truncated file are each refused by name', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'a.bin');
  await expect(loadModel(path)).rejects.toThrow(`${path}: no such file`);
  await expect(loadModel(folder)).rejects.toThrow(`${folder}: that is a folder`);
  await expect(saveData(folder, format, 1)).rejects.toThrow(`${folder}: that is a folder`);
  await saveData(path, format, new Float64Array(100));
  truncateSync(path, 500);
  await expect(loadData(path, format)).rejects.toThrow(`${path}: this sample file is truncated`);
});

test('a model that was not awaited is refused before anything is written', async () => {
  const folder = scratchFolder();
  await expect(saveModel(join(folder, 'a.bin'), Promise.resolve())).rejects.toThrow('not a fitted model');
  expect(readdirSync(folder)).toEqual([]);
});
