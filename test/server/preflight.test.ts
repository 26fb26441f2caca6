import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulatePrices } from '../../src/market/simulate.ts';
import { preflight } from '../../src/server/preflight.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = priceFolder(simulatePrices({ stocks: 3, bars: 400 }));
const good = readdirSync(folder).map((name) => join(folder, name));
const others = scratchFolder();
const file = (name, text) => {
  writeFileSync(join(others, name), text);
  return join(others, name);
};
const check = (config) => preflight(parseStudy({ prices: good, ...config }));

test('a study that can run has nothing against it', async () => {
  expect(await check({})).toMatchObject({ refused: [], problems: [], obstacle: undefined });
});

test('every option that does not suit the prices is named at once', async () => {
  expect((await check({ testFrom: '2090-01-01', features: ['rsii'] })).problems).toEqual([
    expect.stringMatching(/^features: .*"rsii"/),
    expect.stringMatching(/^testFrom: .*the prices end on/),
  ]);
});

test.each([
  [20, /has only 20 bars/],
  [80, /80 bars are too few/],
])('%i bars are refused', async (bars, words) => {
  const { problems } = await check({ prices: priceFolder(simulatePrices({ stocks: 1, bars })) });
  expect(problems).toEqual([expect.stringMatching(words)]);
});

test('daily bars beside intraday ones are an obstacle, and both are still listed', async () => {
  const minutes = Array.from({ length: 30 }, (_, i) => `2020-01-02 10:${10 + i},${10 + i / 100}\n`);
  const read = await check({ prices: [...good, file('FAST.csv', `date,close\n${minutes.join('')}`)] });
  expect(read.obstacle).toMatch(/intraday bars/);
  expect(read.symbols).toHaveLength(4);
});

test('each bad file is named, and hides no good one', async () => {
  const bad = ['notes.csv', 'list.csv'].map((name) => file(name, 'to do\nbuy milk\n'));
  const { refused, symbols } = await check({ prices: [bad[0], ...good, bad[1]] });
  expect(refused.map(({ path }) => path)).toEqual(bad);
  expect(symbols).toHaveLength(3);
});

test("a file's reading options are its own", async () => {
  const prices = ['EU.csv', 'US.csv', 'AEU.csv'].map((name) => file(name, 'date,close\n01/02/2020,5\n'));
  const { symbols } = await check({ prices, data: { dateOrder: 'mdy', files: { 'EU.csv': { dateOrder: 'dmy' } } } });
  expect(Object.fromEntries(symbols.map(({ symbol, last }) => [symbol, last.date]))).toEqual({
    EU: '2020-02-01',
    US: '2020-01-02',
    AEU: '2020-01-02',
  });
});

test('of two files that disagree about a stock, the later is set apart', async () => {
  const rival = file('SIM0001.csv', 'date,close\n2000-01-04,1\n2000-01-05,2\n');
  const { refused, symbols } = await check({ prices: [...good, rival] });
  expect(refused).toEqual([{ path: rival, message: expect.stringContaining('they disagree') }]);
  expect(symbols).toHaveLength(3);
});
