import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatTime } from '../../src/core/time.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { treecast } from '../support/cli.ts';
import { hasSharedPrices, sharedPath } from '../support/needs.ts';
import { priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';

function wideCsv(histories) {
  const lines = Array.from(histories[0].time, (time, bar) => [
    formatTime(time),
    ...histories.map(({ close }) => close[bar]),
  ]);
  return [['Date', ...histories.map(({ symbol }) => symbol)], ...lines].join('\n');
}

async function replicate(...args) {
  const out = scratchFolder();
  const { status, stdout, stderr } = await treecast(['replicate', ...args, '--json', '--out', out, '--threads', '1']);
  expect(status, stderr).toBe(0);
  return { out, ...JSON.parse(stdout) };
}

describe('treecast replicate', { timeout: 120_000 }, () => {
  test("with no prices it downloads the recipe's own", async () => {
    const [{ time, close }] = simulatePrices({ stocks: 1, bars: 700, start: '2017-06-01' });
    const service = await priceService({
      NVDA: Array.from(time, (at, bar) => ({ date: formatTime(at), close: close[bar] })),
    });
    const { figures, out } = await replicate('nvidia-forest', '--set', 'trees=10');
    expect(service.requests.map(({ url }) => url.pathname.split('/').at(-1))).toEqual(['NVDA']);
    expect(figures[0]).toMatchObject({ name: 'Forest: RMSE', printed: 0.012109 });
    expect(readdirSync(out).sort()).toEqual([
      '.treecast-files.json',
      'document.json',
      'forecasts.csv',
      'report.html',
      'study.yaml',
    ]);
    expect(readFileSync(join(out, 'forecasts.csv'), 'utf8')).toMatch(/^date,symbol,forecast\n2019-01-01,NVDA,\d/);
  });

  test('each file of several stocks is a sector, and the saved study runs', async () => {
    const folder = join(scratchFolder(), 'sectors');
    const walks = simulatePrices({ stocks: 4, bars: 340 });
    mkdirSync(folder);
    writeFileSync(join(folder, 'banks.csv'), wideCsv(walks.slice(0, 2)));
    writeFileSync(join(folder, 'energy.csv'), wideCsv(walks.slice(2)));
    const { figures, out } = await replicate('sector-votes', folder, '--set', 'members=2', '--set', 'refit=month');
    expect(figures.filter(({ name }) => name.startsWith('SVM')).map(({ name, printed }) => [name, printed])).toEqual([
      ['SVM: accuracy, banks', null],
      ['SVM: accuracy, energy', 0.52],
    ]);
    const rerun = await treecast(['run', '--config', join(out, 'study.yaml'), '--out', scratchFolder(), '--json']);
    expect(
      JSON.parse(rerun.stdout)
        .signals.map(({ symbol }) => symbol)
        .sort(),
    ).toEqual(['SIM0001', 'SIM0002']);
  });

  test('a mistyped recipe is bad usage, with the nearest name', async () => {
    const { status, stderr } = await treecast(['replicate', 'world-market']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean "world-markets"?')]);
  });

  test.runIf(hasSharedPrices())('world-markets lands near scikit-learn, and its saved study repeats it', async () => {
    const { figures, out } = await replicate('world-markets', sharedPath('market/world/closes.csv'));
    expect(figures[0].asPublished).toBeCloseTo(0.711, 1);
    expect(figures[0].asTradable).toBeCloseTo(0.542, 1);
    const rerun = await treecast(['run', '--config', join(out, 'study.yaml'), '--out', scratchFolder(), '--json']);
    expect(JSON.parse(rerun.stdout).forecast.classes.called.accuracy).toBe(figures[0].asTradable);
  });
});
