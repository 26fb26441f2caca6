import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fetchPrices, run, signals, tune } from '../../dist/index.js';
import { saveFile } from '../../src/io/files.ts';
import { settleFolder, writeFolder } from '../../src/io/output-folder.ts';
import { readSignalLog } from '../../src/io/results/signal-log.ts';
import { cliPath } from '../support/cli.ts';
import { dailyRows, priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';
import { draftsIn, executor, filesIn, onFullDisk, prices, study, tuning, workspaceWithRun } from './support.ts';

const FULL = 'the disk is full';
const always = () => true;
const isTrial = (_kind, path) => path.includes('.treecast-trials');

function shell(script, ...args) {
  return spawnSync('sh', ['-c', script, process.execPath, cliPath, ...args], { encoding: 'utf8' });
}

test('at whichever step the disk fills, a folder holds its earlier files or all the new ones', async () => {
  const [earlier, later] = ['earlier', 'later'].map((text) => ({ a: text, b: text }));
  const found = [];
  for (const fillsAt of [1, 2, 3, 4, 5, 6, 7]) {
    const folder = scratchFolder();
    await writeFolder({ folder, kind: 'run' }, earlier);
    let step = 0;
    const writing = onFullDisk(
      () => ++step >= fillsAt,
      () => writeFolder({ folder, kind: 'run' }, later),
    );
    await expect(writing).rejects.toThrow(`${folder}: ${FULL}`);
    settleFolder(folder);
    found.push(filesIn(folder));
    expect(draftsIn(folder)).toEqual([]);
  }
  expect(found).toEqual([earlier, earlier, earlier, earlier, later, later, later]);
});

test('a run says so, and leaves the earlier one', async () => {
  const { cwd, out } = await workspaceWithRun();
  const earlier = filesIn(out);
  await expect(onFullDisk(always, () => run(study, { out, executor }))).rejects.toThrow(`${out}: ${FULL}`);
  expect([filesIn(out), draftsIn(cwd)]).toEqual([earlier, []]);
});

test('a search that cannot store its trials says why, and counts them all the same', async () => {
  const search = () => tune(study, { ...tuning, out: join(scratchFolder(), 'out'), executor });
  const [{ record }, usual] = [await onFullDisk(isTrial, search), await search()];
  expect(record.notices).toContainEqual(expect.stringContaining(FULL));
  expect([record.trials, record.findings]).toEqual([usual.record.trials, usual.record.findings]);
});

test('a download says so, keeps the cache, and drops the requests that are left', async () => {
  const service = await priceService(Object.fromEntries([...'ABCDEFGH'].map((name) => [name, dailyRows(20)])));
  // The ticker that was downloaded longest ago goes first.
  await fetchPrices('A');
  await fetchPrices([...'BCDEFGH']);
  const earlier = filesIn(join(service.cache, 'yahoo'));
  const dropped = [];
  service.intercept = (response) => {
    if (response.req.url.includes('/A?')) return false;
    return dropped.push(new Promise((closed) => response.on('close', closed)));
  };
  const fetching = onFullDisk(always, () => fetchPrices([...'ABCDEFGH'], { timeout: 3600 }));
  await expect(fetching).rejects.toThrow(`daily-A.prices: ${FULL}`);
  await Promise.all(dropped);
  expect([filesIn(join(service.cache, 'yahoo')), draftsIn(service.cache)]).toEqual([earlier, []]);
});

test('a daily update still gives its signals, says what it could not store, and stores it next time', async () => {
  const { out } = await workspaceWithRun();
  await signals(out);
  const update = () => signals(out, { prices: [prices], refit: true, executor });
  const cramped = await onFullDisk(always, update);
  expect([cramped.notices[0], cramped.log.error]).toEqual([
    expect.stringContaining(FULL),
    expect.stringContaining(FULL),
  ]);
  expect([existsSync(join(out, 'refit.treecast')), draftsIn(out)]).toEqual([false, []]);
  expect(await update()).toMatchObject({ signals: cramped.signals, log: { added: 2 } });
  expect(await readSignalLog(out)).toMatchObject({ batches: { length: 2 }, damagedLines: 1 });
});

test.runIf(process.platform === 'linux')(
  'a write that the system cuts short never passes for a whole file',
  async () => {
    await priceService({ A: dailyRows(200) });
    const out = scratchFolder();
    await fetchPrices('A', { out });
    const earlier = filesIn(out);
    const { status, stderr } = shell('ulimit -f 1; "$0" "$@"', 'fetch', 'A', '--offline', '--out', out);
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining(`${out}: the file is larger than this system allows`),
    ]);
    expect([filesIn(out), readdirSync(out)]).toEqual([earlier, ['.treecast-files.json', 'A.csv']]);
  },
);

test.runIf(process.platform === 'linux')('output that finds no room is a failure', () => {
  const { status, stderr } = shell('"$0" "$@" > /dev/full', 'inspect', prices);
  expect([status, stderr]).toEqual([1, expect.stringContaining(FULL)]);
});

test('a file that is replaced keeps its permissions, and a link to it stays a link', async () => {
  const folder = scratchFolder();
  const [file, link] = [join(folder, 'file'), join(folder, 'link')];
  writeFileSync(file, 'old');
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  await saveFile(link, 'new');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    'new',
    0o600,
    true,
  ]);
});
