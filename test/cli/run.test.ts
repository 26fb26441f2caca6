import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { readRunRecord } from '../../src/io/results/run-folder.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { treecast } from '../support/cli.ts';
import { hasSharedPrices, sharedPath } from '../support/needs.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const prices = priceFolder(simulatePrices({ stocks: 5, bars: 450 }));
const newRun = () => join(scratchFolder(), 'run');
const read = (...parts) => readFileSync(join(...parts), 'utf8');
const contents = (folder) => readdirSync(folder).map((name) => [name, read(folder, name)]);

function fileWith(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

describe('run', async () => {
  const out = newRun();
  const first = await treecast(['run', prices, '--out', out, '--threads', '2', '--json']);

  test('writes the run folder and prints one JSON document', () => {
    expect(first.status).toBe(0);
    expect(readdirSync(out)).toEqual(
      expect.arrayContaining([
        'report.html',
        'result.json',
        'study.yaml',
        'model.treecast',
        'signals.csv',
        'trades.csv',
        'equity.csv',
      ]),
    );
    expect(read(out, 'predictions.csv')).toMatch(
      /^date,symbol,p_sell,p_hold,p_buy,score,signal,volatility,q05,q25,q50,q75,q95\n2000-\d\d-\d\d,SIM0001,0\./,
    );
    expect(JSON.parse(first.stdout)).toMatchObject({
      forecast: { logLossSkill: expect.any(Number), balancedAccuracy: expect.any(Number), rankIc: expect.any(Number) },
      backtest: { finalEquity: expect.any(Number), maxDrawdown: expect.any(Number) },
      verdict: { size: expect.any(String) },
      pricesHash: expect.stringMatching(/^[0-9a-f]{64}$/),
    });
  });

  test('its study.yaml reruns it exactly, from anywhere and on any number of threads', async () => {
    const again = newRun();
    const { stdout } = await treecast(['run', '--config', join(out, 'study.yaml'), '--out', again, '--threads', '1'], {
      cwd: scratchFolder(),
    });
    expect(read(again, 'predictions.csv')).toBe(read(out, 'predictions.csv'));
    expect(read(again, 'study.yaml')).toBe(read(out, 'study.yaml'));
    expect(stdout).toMatch(/^Verdict on SIM0001, .*SIM0005, [\d,]+ bars/m);
    expect(stdout).toContain('Direction is unproven');
  });

  test('a failed run leaves an earlier one as it was', async () => {
    const before = contents(out);
    expect((await treecast(['run', prices, '--out', out, '--learner', 'ridge-regression'])).status).toBe(2);
    expect(contents(out)).toEqual(before);
  });

  test("neither a backtest nor an export overwrites the run's files", async () => {
    const traded = await treecast(['backtest', prices, '--signals', join(out, 'predictions.csv'), '--out', out]);
    const exported = await treecast(['export', out, '--onnx', join(out, 'model.treecast')]);
    expect([traded, exported]).toMatchObject(
      Array(2).fill({ status: 2, stderr: expect.stringContaining('overwritten') }),
    );
  });

  test('Ctrl-C stops the workers and leaves nothing', async () => {
    const endless = fileWith('study.yaml', 'learner: { kind: extra-trees, trees: 100000 }');
    const stopped = newRun();
    const running = treecast(['run', prices, '--config', endless, '--out', stopped]);
    await sleep(2500);
    running.child.kill('SIGINT');
    const { status } = await running;
    expect(status ?? 130).toBe(130);
    expect(existsSync(stopped)).toBe(false);
  });

  test("a new run replaces an old one and keeps the user's other files", async () => {
    writeFileSync(join(out, 'notes.txt'), 'mine');
    await treecast(['run', prices, '--out', out, '--learner', 'naive-bayes']);
    expect(read(out, 'study.yaml')).toContain('naive-bayes');
    expect(read(out, 'notes.txt')).toBe('mine');
    expect(readdirSync(out).filter((name) => name.startsWith('.'))).toEqual(['.treecast-files.json']);
  });

  test('a replacement that a kill cut short is finished by the next reader', async () => {
    mkdirSync(join(out, '.ready'));
    writeFileSync(join(out, '.ready', 'result.json'), '{ "format": 2, "version": "9.0.0" }');
    await expect(readRunRecord(out)).rejects.toThrow('written by treecast 9.0.0');
  });
});

describe('bad input exits with 2, its cause and no stack trace', () => {
  const config = (text) => [prices, '--config', fileWith('study.yaml', text)];
  test.concurrent.each([
    ['a missing path', ['no/such/folder'], /no such file or folder/],
    ['an unreadable file', [fileWith('x.csv', '\u0000\u0001 nonsense')], /x\.csv/],
    ['a file of a few bars', [priceFolder(simulatePrices({ stocks: 1, bars: 5 }))], /only 5 bars.*longer history/],
    ['no prices', [], /Name files, folders or tickers/],
    ['a mistyped option', [prices, '--test-form', '2001-01-01'], /--test-from/],
    ['a date that is none', [prices, '--test-from', '2001-02-30'], /year-month-day/],
    ['a date after the prices', [prices, '--test-from', '2031-01-01'], /prices end on 2001/],
    ['a mistyped key', config('lable: {}'), /unknown option "lable". Did you mean "label"/],
    ['a mistyped nested key', config('learner: { kind: extra-trees, tres: 5 }'), /learner: .*Did you mean "trees"/],
    ['a mistyped learner', config('learner: extratrees'), /Did you mean "extra-trees"/],
    ['a threshold in per cent', config('label: { sellBelow: -3 }'), /fractions/],
    ['a kind with no key', config('validation: holdout'), /write it as \{ kind: holdout \}/],
    ['broken YAML', config('label: [1'), /not valid YAML/],
    [
      "a folder with the user's own signals.csv",
      [prices, '--out', join(fileWith('signals.csv', 'mine'), '..')],
      /would be overwritten/,
    ],
  ])('%s', async (_, args, message) => {
    const { status, stderr, stdout } = await treecast(['run', ...args], { cwd: scratchFolder() });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([status, stdout]).toEqual([2, '']);
  });
});

test('features prints every bar, with empty cells during warm-up', async () => {
  const { stdout } = await treecast(['features', join(prices, 'SIM0001.csv'), '--set', 'boll_m,willr']);
  const lines = stdout.trim().split('\n');
  const closes = read(prices, 'SIM0001.csv')
    .split('\n')
    .slice(1, 15)
    .map((line) => Number(line.split(',')[4]));
  expect([lines[0], lines[13], lines.length]).toEqual(['date,symbol,boll_m,willr', '2000-01-19,SIM0001,,', 451]);
  expect(Number(lines[14].split(',')[2])).toBeCloseTo(closes.reduce((a, b) => a + b) / 14, 10);
});

describe.runIf(hasSharedPrices())('on real prices', () => {
  test('the figures agree with an independent script', async () => {
    const folder = sharedPath('market/unseen');
    const out = newRun();
    const { stdout } = await treecast(['run', folder, '--test-from', '2019-01-01', '--out', out, '--json'], {
      env: { TREECAST_THREADS: '' },
    });
    const script = sharedPath('tools/score-predictions.mjs');
    const expected = JSON.parse(execFileSync(process.execPath, [script, folder, join(out, 'predictions.csv')]));
    const { forecast } = JSON.parse(stdout);
    expect(expected.logLossSkill).toBeGreaterThan(0.03);
    for (const name of ['logLossSkill', 'rankIc']) expect(forecast[name]).toBeCloseTo(expected[name], 3);
    // The script balances by the class shares of whole years, and so calls a few close rows otherwise.
    expect(Math.abs(forecast.balancedAccuracy - expected.balancedAccuracy)).toBeLessThan(0.001);
  });
});

test('audit names a leaking feature from a plugin, and exits with 1', async () => {
  const plugin = fileWith(
    'mine.mjs',
    "export const features = [{ name: 'peek', compute: ({ close }) => close.map((_, bar) => close[bar + 1]) }];",
  );
  const { status, stdout } = await treecast([
    'audit',
    prices,
    '--plugin',
    plugin,
    '--features',
    'peek',
    '--learner',
    'qda',
    '--out',
    newRun(),
  ]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('The feature "peek"')]);
});

test('a study that cannot fit in memory says so before it starts', async () => {
  const huge = fileWith('study.yaml', 'learner: { kind: extra-trees, trees: 100000 }');
  const { status, stderr } = await treecast(['run', prices, '--config', huge, '--out', newRun()], {
    env: { TREECAST_MEMORY_GB: '1' },
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/needs about .* GB.*fewer trees/)]);
});

test('a TREECAST_THREADS that is no count is named', async () => {
  const { status, stderr } = await treecast(['run', prices, '--out', newRun()], { env: { TREECAST_THREADS: 'all' } });
  expect([status, stderr]).toEqual([2, expect.stringContaining('TREECAST_THREADS is all')]);
});
