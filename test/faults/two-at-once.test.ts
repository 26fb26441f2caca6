import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRunModel, readRunRecord, run, signals, track } from '../../dist/index.js';
import { openRun, readModels } from '../../src/commands/daily/model.ts';
import { checkOutputFolder, settleFolder, writeFolder } from '../../src/io/output-folder.ts';
import { readSignalLog } from '../../src/io/results/signal-log.ts';
import { scratchFolder } from '../support/scratch.ts';
import { watchDisk } from './disk.mjs';
import { command, config, draftsIn, executor, filesIn, prices, study, workspaceWithRun } from './support.ts';

test('two runs into one new folder both succeed, and all its files are from one of them', async () => {
  const cwd = scratchFolder();
  const args = ['run', '--config', config, '--threads', '1', '--out', 'out', '--seed'];
  const ended = await Promise.all(['1', '2'].map((seed) => command([...args, seed], { cwd })));
  expect(ended).toMatchObject([{ status: 0 }, { status: 0 }]);
  const out = join(cwd, 'out');
  const seed = Number(/^seed: (\d)/m.exec(filesIn(out)['study.yaml'])[1]);
  const alone = await run({ ...study, seed }, { out: join(scratchFolder(), 'out'), executor });
  for (const name of ['predictions.csv', 'trades.csv', 'equity.csv'])
    expect(filesIn(out)[name]).toBe(filesIn(alone.folder)[name]);
  expect(await readRunModel(out)).toEqual(await readRunModel(alone.folder));
  expect((await readRunRecord(out)).signals).toEqual((await readRunRecord(alone.folder)).signals);
  expect(draftsIn(cwd)).toEqual([]);
});

test.each([1, 2, 3, 4])("a rival that publishes just before a writer's rename %i never mixes with it", async (at) => {
  const folder = scratchFolder();
  const setOf = (text) => ({ a: text, b: text });
  const rival = scratchFolder();
  await writeFolder({ folder: rival, kind: 'run' }, setOf('rival'));
  let renames = 0;
  const undo = watchDisk((kind) => {
    if (kind !== 'rename' || ++renames !== at) return;
    settleFolder(folder);
    cpSync(rival, join(folder, '.ready'), { recursive: true });
  });
  await writeFolder({ folder, kind: 'run' }, setOf('own')).finally(undo);
  expect([filesIn(folder), draftsIn(folder)]).toEqual([setOf(at === 1 ? 'own' : 'rival'), []]);
});

test('a search does not overwrite part of a run that reached its folder first', async () => {
  const folder = join(scratchFolder(), 'out');
  const ofRun = { 'result.json': 'run', 'study.yaml': 'run' };
  const ofSearch = { 'document.json': 'search', 'study.yaml': 'search' };
  await checkOutputFolder({ folder, kind: 'document' }, Object.keys(ofSearch));
  await writeFolder({ folder, kind: 'run' }, ofRun);
  await expect(writeFolder({ folder, kind: 'document' }, ofSearch)).rejects.toThrow('would be overwritten');
  expect([filesIn(folder), draftsIn(folder)]).toEqual([ofRun, []]);
});

test('two refits at once leave one whole model, and their signals count once', async () => {
  const { cwd, out } = await workspaceWithRun();
  const args = ['signals', 'out', prices, '--refit', '--threads', '1', '--json'];
  const ended = await Promise.all([command(args, { cwd }), command(args, { cwd })]);
  const { model } = await signals(out, { prices: [prices] });
  expect(ended.map(({ stdout }) => JSON.parse(stdout).model)).toEqual([model, model]);
  expect([(await readSignalLog(out)).damagedLines, draftsIn(cwd)]).toEqual([0, []]);
  expect((await track(out, { prices: [prices] })).pending).toBe(2);
});

test("a daily update never pairs one run's study with the model of the run that replaced it", async () => {
  const { out } = await workspaceWithRun();
  const opened = await openRun(out);
  await run(study, { out, executor });
  await expect(readModels(opened)).rejects.toThrow('replaced by a new run while it was being read');
});
