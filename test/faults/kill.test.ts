import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { fetchPrices, readRunRecord, run, signals, tune } from '../../dist/index.js';
import { writeAtomically } from '../../src/io/atomic-write.ts';
import { saveFile } from '../../src/io/files.ts';
import { checkOutputFolder, writeFolder } from '../../src/io/output-folder.ts';
import { RUN_FILES } from '../../src/io/results/run-folder.ts';
import { readSignalLog } from '../../src/io/results/signal-log.ts';
import { dailyRows, priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';
import {
  command,
  config,
  diskFault,
  draftsIn,
  executor,
  filesIn,
  killedAtEachStep,
  prices,
  study,
  TUNE,
  threadFault,
  tuning,
  workspaceWithRun,
} from './support.ts';

const RUN = ['run', '--config', config, '--threads', '1'];

describe('a kill at any step of writing', () => {
  test('leaves the earlier run or the new one, whole, and the next writer clears up', async () => {
    const { cwd, out } = await workspaceWithRun();
    const earlier = filesIn(out);
    const found = new Set();
    for (const left of await killedAtEachStep([...RUN, '--out', 'out'], cwd)) {
      const folder = join(left, 'out');
      const isNew = (await readRunRecord(folder)).createdAt === (await readRunRecord(out)).createdAt;
      found.add(isNew);
      expect(filesIn(folder)).toEqual(isNew ? filesIn(out) : earlier);
      await writeFolder({ folder, kind: 'run' }, { 'result.json': '' });
      expect(draftsIn(folder)).toEqual([]);
    }
    expect([...found]).toEqual([false, true]);
  });

  test('leaves a folder that was empty fit for the next run', async () => {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'out'));
    const states = await killedAtEachStep([...RUN, '--out', 'out'], cwd);
    for (const left of states) {
      await checkOutputFolder({ folder: join(left, 'out'), kind: 'run' }, RUN_FILES);
      expect([{}, filesIn(join(cwd, 'out'))]).toContainEqual(filesIn(join(left, 'out')));
    }
  });

  test('leaves no folder of a search, which resumes to the same result', async () => {
    const cwd = scratchFolder();
    const states = await killedAtEachStep([...TUNE, '--threads', '1', '--out', 'out'], cwd);
    const { createdAt, ...whole } = JSON.parse(filesIn(join(cwd, 'out'))['search.json']);
    for (const left of states) expect(readdirSync(left).filter((name) => !name.startsWith('.'))).toEqual([]);
    for (const left of [states[0], states[3], states.at(-1)]) {
      const { record } = await tune(study, { ...tuning, out: join(left, 'out'), executor });
      const saved = { ...whole.study, prices: [relative(join(left, 'out'), prices)] };
      expect(JSON.parse(JSON.stringify(record))).toMatchObject({ ...whole, study: saved });
      expect(draftsIn(left)).toEqual([]);
    }
  });

  test('leaves each ticker of a download with its earlier prices or its new ones', async () => {
    const service = await priceService({ A: dailyRows(20) });
    await fetchPrices('A');
    service.prices.A = dailyRows(30);
    const states = await killedAtEachStep(['fetch', 'A', '--out', 'csv'], service.cache);
    const barsOf = async (options) => (await fetchPrices('A', options)).downloads[0].history.time.length;
    const found = [];
    for (const left of states) {
      vi.stubEnv('TREECAST_CACHE', left);
      found.push(await barsOf({ offline: true }));
      expect(existsSync(join(left, 'csv/A.csv'))).toBe(false);
      expect([await barsOf({ out: join(left, 'csv') }), draftsIn(left)]).toEqual([30, []]);
    }
    expect(found).toEqual([20, 20, 30, 30, 30]);
  });

  test('of a refit and its log loses no earlier signals, and the next update gives the same', async () => {
    const { cwd, out } = await workspaceWithRun();
    await signals(out);
    const states = await killedAtEachStep(['signals', 'out', prices, '--refit', '--threads', '1'], cwd);
    const logOf = async (folder) => (await readSignalLog(folder)).batches.map(({ loggedAt, ...batch }) => batch);
    expect([states.length, (await logOf(out)).length]).toEqual([3, 2]);
    for (const left of states) {
      await signals(join(left, 'out'), { prices: [prices], refit: true, executor });
      expect(await logOf(join(left, 'out'))).toEqual(await logOf(out));
      expect(draftsIn(left)).toEqual([]);
    }
  });
});

describe('a real signal', () => {
  test.each([
    ['SIGINT', 0],
    ['SIGTERM', 0],
    ['SIGKILL', 1],
  ])('%s during writing leaves no run and %i drafts, and none after the next run', async (SIGNAL, drafts) => {
    const cwd = scratchFolder();
    const running = command(RUN, { cwd, env: diskFault({ SIGNAL, SIGNAL_AT: 'predictions.csv' }) });
    const { stderr } = await running;
    const runs = join(cwd, 'runs');
    expect([running.child.signalCode, stderr, draftsIn(runs).length]).toEqual([SIGNAL, '', drafts]);
    expect(readdirSync(runs).filter((name) => !name.startsWith('.'))).toEqual([]);
    await run(study, { out: join(runs, 'next'), executor });
    expect(draftsIn(runs)).toEqual([]);
  });

  test('a program that listens for Ctrl-C itself gets it once, and its folder is written', async () => {
    const [folder, listener] = [join(scratchFolder(), 'out'), vi.fn()];
    process.once('SIGINT', listener);
    const writing = writeFolder({ folder, kind: 'run' }, { 'a.txt': 'whole' });
    process.emit('SIGINT', 'SIGINT');
    await writing;
    expect([listener.mock.calls.length, filesIn(folder)]).toEqual([1, { 'a.txt': 'whole' }]);
  });

  test('Ctrl-C ends a calculation that never yields', async () => {
    const cwd = scratchFolder();
    const endless =
      "export const features = [{ name: 'endless', compute() { process.kill(process.pid, 'SIGINT'); for (;;); } }];";
    writeFileSync(join(cwd, 'plugin.mjs'), endless);
    const running = command(['run', prices, '--plugin', 'plugin.mjs', '--features', 'endless'], { cwd });
    const { stderr } = await running;
    expect(running.child.signalCode, stderr).toBe('SIGINT');
  });

  test('Ctrl-C ends a search whose fits never end', async () => {
    const env = threadFault({ THREAD_FAULT: 'signal', OTHERS_HANG: '1' });
    const running = command(TUNE, { cwd: scratchFolder(), env });
    await running;
    expect(running.child.signalCode).toBe('SIGINT');
  });

  test('Ctrl-C ends a download that gets no answer', async () => {
    const service = await priceService({});
    const running = command(['fetch', 'A', '--timeout', '3600']);
    service.intercept = () => running.child.kill('SIGINT');
    await running;
    expect(running.child.signalCode).toBe('SIGINT');
  });
});

test("a draft stays while its writer lives, another machine's for a day, and a user's own file always", async () => {
  const folder = scratchFolder();
  const [fresh, stale, own] = ['.a.00000000-99999999-00000000.part', '.b.00000000-1-00000000.part', '.own.part'];
  for (const name of [fresh, stale, own]) writeFileSync(join(folder, name), '');
  for (const name of [stale, own]) utimesSync(join(folder, name), 0, 0);
  await writeAtomically(folder, 'live', async (draft) => {
    writeFileSync(draft, '');
    // Under another name, because a process sweeps each folder once.
    await saveFile(join(relative('.', folder), 'other'), '');
    expect(existsSync(draft)).toBe(true);
  });
  expect(draftsIn(folder)).toEqual([fresh, own]);
});
