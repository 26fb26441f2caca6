import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backtestFile, exportOnnx, readStudy, run, signals, simulatePrices, tune } from '../../dist/index.js';
import { withRelativePaths } from '../../src/commands/inputs/study-paths.ts';
import { inline } from '../../src/core/executor.ts';
import { listFiles } from '../../src/io/prices/list-files.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { filesIn } from '../faults/support.ts';
import { upTo } from '../support/market.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const histories = simulatePrices({ stocks: 2, bars: 500 });
const dateOf = (bar) => new Date(histories[0].time[bar]).toISOString().slice(0, 10);
const study = { features: ['return_5', 'return_20'], learner: { kind: 'decision-tree', maxDepth: 2 } };
const tuning = { method: 'grid', space: { 'learner.maxDepth': [1, 3] }, executor: inline };
const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

/** A folder with prices up to bar 490, a table of sectors, and a run in runs/a. */
async function project() {
  const root = scratchFolder();
  const [prices, sectors, out] = ['prices', 'sectors.csv', 'runs/a'].map((name) => join(root, name));
  mkdirSync(prices);
  priceFolder(upTo(histories, histories[0].time[490]), prices);
  writeFileSync(sectors, 'symbol,sector\nSIM0001,Banks\nSIM0002,Oil\n');
  const trading = { benchmark: join(prices, 'SIM0001.csv'), stops: { stopLoss: 0.05 } };
  const config = { ...study, prices, data: { sectors }, trading };
  await run(config, { out, executor: inline });
  return { root, prices, out, config };
}

function elsewhere() {
  const path = join(scratchFolder(), 'deeper/down');
  mkdirSync(dirname(path));
  return path;
}

describe('a project', () => {
  test('names its own place in no file of a run or a search', async () => {
    const { root, out, config } = await project();
    const { folder } = await tune(config, { ...tuning, out: join(root, 'runs/b') });
    for (const text of [out, folder].flatMap((one) => Object.values(filesIn(one)))) expect(text).not.toContain(root);
    expect(filesIn(out)['study.yaml']).toContain('prices:\n  - ../../prices\n');
  });

  test('that was moved gives the same signals, and reruns into its own folder', async () => {
    const { root, out } = await project();
    const [before, moved] = [await signals(out), elsewhere()];
    renameSync(root, moved);
    const folder = join(moved, 'runs/a');
    expect((await signals(folder)).signals).toEqual(before.signals);
    const { 'predictions.csv': predictions } = filesIn(folder);
    await run(await readStudy(join(folder, 'study.yaml')), { out: folder, executor: inline });
    expect(filesIn(folder)['predictions.csv']).toBe(predictions);
  });

  test("that was copied reads its own prices, not the original's", async () => {
    const { root, out } = await project();
    const copy = elsewhere();
    cpSync(root, copy, { recursive: true });
    priceFolder(histories, join(copy, 'prices'));
    expect((await signals(join(copy, 'runs/a'))).asOf).toBe(dateOf(499));
    expect((await signals(out)).asOf).not.toBe(dateOf(499));
  });
});

test('a run finds its prices through a link to it, and when moved alone, which it says', async () => {
  const { out, prices } = await project();
  const [link, moved] = [elsewhere(), elsewhere()];
  const { notices } = await signals(out);
  symlinkSync(out, link);
  expect((await signals(link)).notices).toEqual(notices);
  renameSync(out, moved);
  expect((await signals(moved)).notices[0]).toContain(`moved without its inputs, so they were read from ${prices}`);
});

test('a run of the first release, with absolute paths, still opens', async () => {
  const [set, out] = [join(import.meta.dirname, '../stored/fixtures/v1'), elsewhere()];
  cpSync(join(set, 'run'), out, { recursive: true });
  edit(join(out, 'study.yaml'), (text) => text.replace('../prices', join(set, 'prices')));
  expect((await signals(out)).signals).toHaveLength(2);
  edit(join(out, 'study.yaml'), (text) => text.slice(0, text.indexOf('  stops:')));
  await expect(signals(out)).rejects.toThrow('study.yaml is incomplete');
});

test('tickers, and paths that share only the root with the run, are saved as they are', () => {
  const prices = ['AAPL', '/data/prices', '/home/me/run/DATA', '/home/me/run', '/home/me/x.csv'];
  const saved = withRelativePaths(parseStudy({ prices }), '/home/me/run');
  expect(saved.prices).toEqual(['AAPL', '/data/prices', './DATA', './', '../x.csv']);
});

describe('a folder of prices', () => {
  test.each(['runs/a', 'out', '.'])('with results in "%s" gives the same run again', async (name) => {
    const prices = priceFolder(histories, join(dirname(elsewhere())));
    const out = join(prices, name);
    const first = await run({ ...study, prices }, { out, executor: inline });
    await signals(out);
    await exportOnnx(out, join(out, 'model.onnx'));
    await backtestFile(prices, join(out, 'predictions.csv'), { out: join(prices, 'traded') });
    await tune({ ...study, prices }, { ...tuning, out: join(prices, 'tuned') });
    cpSync(join(import.meta.dirname, '../stored/fixtures/v1/run'), join(prices, 'released'), { recursive: true });
    const { record } = await run({ ...study, prices }, { out, executor: inline });
    expect([record.pricesHash, record.warnings]).toEqual([first.record.pricesHash, first.record.warnings]);
  });

  test("is listed without markers or uploads, but with a user's files of any name", async () => {
    const folder = scratchFolder();
    const wanted = ['_GSPC.csv', 'equity.csv', 'part-0.parquet', 'uploads/A.csv'];
    const markers = ['_SUCCESS', '_common_metadata', '_committed_71', 'part-0.parquet.crc', '._SUCCESS.crc'];
    for (const name of [...wanted, ...markers, 'uploads/0123456789abcdef/A.csv']) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), 'date,close\n');
    }
    expect((await listFiles([folder])).map(({ path }) => relative(folder, path))).toEqual(wanted);
  });
});

describe('a damaged run', () => {
  test('whose study.yaml is cut off after any line gives no signals', async () => {
    const { out } = await project();
    const lines = filesIn(out)['study.yaml'].trimEnd().split('\n');
    for (let kept = 0; kept < lines.length; kept++) {
      writeFileSync(join(out, 'study.yaml'), lines.slice(0, kept).join('\n'));
      await expect(signals(out, { cash: 1000, force: true })).rejects.toThrow(/is incomplete.*Restore the file/);
    }
  });

  test('names a stop that was deleted, and one that was changed', async () => {
    const { out } = await project();
    edit(join(out, 'study.yaml'), (text) => text.replace('stopLoss: 0.05', 'stopLoss: 0.2'));
    expect((await signals(out)).notices[0]).toContain('did not test its trading.stops.stopLoss');
    edit(join(out, 'study.yaml'), (text) => text.replace(/ +stopLoss.*\n/, ''));
    await expect(signals(out)).rejects.toThrow('it has lost trading.stops.stopLoss');
  });

  test('whose result.json is hollow says which part', async () => {
    const { out } = await project();
    const whole = JSON.parse(filesIn(out)['result.json']);
    for (const field of ['verdict', 'findings', 'stocks', 'leaks', 'horizon', 'trading', 'createdAt'])
      for (const hollow of [undefined, null, {}]) {
        writeFileSync(join(out, 'result.json'), JSON.stringify({ ...whole, [field]: hollow }));
        await expect(signals(out)).rejects.toThrow(`is damaged, or is not from a run: it has no usable "${field}`);
      }
    rmSync(join(out, 'result.json'));
    await expect(signals(out)).rejects.toThrow('is not a run folder');
  });
});
