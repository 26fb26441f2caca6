import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addDataOptions, dataOptionsFrom } from '../../src/cli/data-options.ts';
import { treecast } from '../support/cli.ts';
import { dailyRows, priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';

const optionsOf = (line) => dataOptionsFrom(addDataOptions(new Command()).parse(line, { from: 'user' }).opts());

test('only the flags given become options', () => {
  expect(optionsOf([])).toEqual({});
  expect(
    optionsOf('--no-adjust --series a --series b --column close=A=B --exchange GC=F=Europe/London'.split(' ')),
  ).toEqual({
    adjust: false,
    series: ['a', 'b'],
    columns: { close: 'A=B' },
    exchanges: { 'GC=F': 'Europe/London' },
  });
});

test('inspect shows rows as written, under any time zone, and lists what is mended', async () => {
  const path = join(scratchFolder(), 'X.csv');
  writeFileSync(path, 'date,close\n2024-03-25,5\n2024-03-26,5.1\n2024-03-27,510\n');
  const { stdout } = await treecast(['inspect', path, '--json'], { env: { TZ: 'America/Los_Angeles' } });
  expect(JSON.parse(stdout)).toEqual({
    symbols: [
      { symbol: 'X', bars: 3, first: { date: '2024-03-25', close: 5 }, last: { date: '2024-03-27', close: 510 } },
    ],
    warnings: [
      {
        symbol: 'X',
        date: '2024-03-27',
        code: 'rescaled',
        severity: 'high',
        message: expect.stringContaining('100 times larger'),
      },
    ],
  });
  expect((await treecast(['inspect', path])).stdout).toMatch(/X +2024-03-27 +Prices turn 100 times larger/);
});

test("a Sydney stock's epoch is its local date", async () => {
  const path = join(scratchFolder(), 'ALL.AX.csv');
  writeFileSync(path, 'timestamp,close\n1641855600,44\n1641942000,45\n');
  const { stdout } = await treecast(['inspect', path, '--json', '--time-zone', 'Australia/Sydney']);
  expect(JSON.parse(stdout).symbols[0].first.date).toBe('2022-01-11');
});

test('two processes can fetch at once, and the status tells whether all, some or none came', async () => {
  const { cache } = await priceService({ A: dailyRows(30) });
  const runs = await Promise.all(
    [['A', '--json'], ['A', 'NOPE'], ['NOPE']].map((args) => treecast(['fetch', ...args])),
  );
  expect(runs.map(({ status }) => status)).toEqual([0, 1, 2]);
  expect(JSON.parse(runs[0].stdout).symbols).toMatchObject([{ symbol: 'A', bars: 30, last: '2020-01-30' }]);
  expect(runs[1].stderr).toContain('NOPE: Yahoo has no prices');
  expect(readdirSync(join(cache, 'yahoo'))).toEqual(['daily-A.prices']);
  expect((await treecast(['inspect', 'A', '--offline'])).stdout).toContain('Using cached prices to 2020-01-30');
});

test('a warning about all the stocks is not crowded out by those about rows', async () => {
  const folder = scratchFolder();
  for (const symbol of ['A.NS', 'B.NS', 'C.NS', 'D.NS', 'E.NS', 'F.NS', 'G'])
    writeFileSync(join(folder, `${symbol}.csv`), 'date,close\n2024-03-25,5\n2024-03-26,null\n2024-03-27,5.1\n');
  const { stderr } = await treecast(['features', folder, '--set', 'default']);
  expect(stderr).toMatch(/nothing states the currency of G.*more about the prices/s);
});
