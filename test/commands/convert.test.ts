import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import * as treecast from '../../dist/index.js';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const { toCsv, toJson, toRecords, toReport } = treecast;
const histories = treecast.simulatePrices({ stocks: 2, bars: 300 });
const market = treecast.buildMarket(histories);
const { signals } = treecast.signalsFrom(market, [{ date: '2000-03-01', symbol: 'SIM0001', signal: 'buy' }]);
const days = Array.from({ length: 120 }, (_, day) => day);
const validated = (labelOf) =>
  treecast.crossValidate(
    'decision-tree',
    days.map((day) => [day % 2]),
    days.map(labelOf),
    { dates: days, horizon: 1, importance: true },
  );

const results = {
  study: await treecast.runStudy(market, { learner: 'qda' }, { threads: 1 }),
  backtest: treecast.backtest(market, signals),
  features: treecast.featureTable(market, 'paper-15'),
  ranges: treecast.forecastRanges(market),
  'cross-validation': await validated((day) => (day % 2 ? '=Up' : 'down')),
};
const contentOf = (page) =>
  JSON.parse(gunzipSync(Buffer.from(page.match(/<script type="text\/plain">([^<]+)/)[1], 'base64')));

describe.each(Object.entries(results))('the result of a %s', (_, result) => {
  test('has records that say what its CSV says', () => {
    const records = toRecords(result);
    const lines = Papa.parse(toCsv(result), { header: true, skipEmptyLines: true }).data;
    expect(lines).toHaveLength(records.length);
    expect(records.length).toBeGreaterThan(50);
    const plain = (name) => name.replaceAll('_', '').toLowerCase();
    for (const row of [0, records.length - 1]) {
      const fields = new Map(Object.entries(records[row]).map(([name, value]) => [plain(name), value]));
      for (const [title, cell] of Object.entries(lines[row])) {
        const value = fields.get(plain(title));
        expect(cell.replace(/^'/, ''), title).toBe(Number.isNaN(value) ? '' : String(value));
      }
    }
  });

  test('has JSON with no array in disguise', () => {
    expect(toJson(result)).not.toContain('{"0":');
    expect(Object.values(JSON.parse(toJson(result))).some((table) => table?.length > 50 && 'date' in table[0])).toBe(
      true,
    );
  });

  test('has a report', async () => {
    const { run, document } = contentOf(await toReport(result));
    expect((run?.curves.dates ?? document.sections[0].blocks).length).toBeGreaterThan(0);
  });
});

test("a run's tables are its files", async () => {
  const [prices, out] = [priceFolder(histories), join(scratchFolder(), 'run')];
  const run = await treecast.run({ prices, learner: 'qda' }, { out, threads: 1 });
  for (const table of ['predictions', 'signals', 'equity', 'trades']) {
    expect(toCsv(run, table)).toBe(readFileSync(join(out, `${table}.csv`), 'utf8'));
  }
});

test('an equity curve stringifies as a list', () => {
  const { curves } = results.backtest;
  expect(JSON.stringify(curves)).not.toContain('{"0":');
  expect(JSON.parse(JSON.stringify(curves.equity))).toEqual([...curves.equity]);
  expect(toRecords(results.backtest)[0]).toMatchObject({ date: '2000-03-01', equity: 100_000, cash: 100_000 });
});

test("a cross-validation's labels keep their type and their letters, and stay text in a spreadsheet", async () => {
  const result = results['cross-validation'];
  expect(toCsv(result).split('\n', 3)).toEqual([
    'date,row,fold,truth,predicted,p_=Up,p_down',
    '20,20,0,down,down,0,1',
    "21,21,0,'=Up,'=Up,1,0",
  ]);
  expect(toCsv(result, 'folds')).toMatch(/^fold,train_rows,test_rows,train_from,.*\n0,19,20,0,18,20,39,1,/);
  expect(toCsv(await validated((day) => day % 2 === 1))).toContain('\n21,21,0,true,true,0,1\n');
  expect(JSON.stringify(await validated((day) => day % 2))).not.toContain('{"0":');
});

test('mistakes are named', () => {
  expect(() => toCsv(results.study, 'trade')).toThrow('Did you mean "trades"?');
  expect(() => toRecords(results.study.summary)).toThrow('takes the whole result');
  expect(() => toJson(Promise.resolve())).toThrow('Put await before');
  expect(toJson({ values: Float64Array.of(1, NaN) })).toBe('{"values":[1,null]}');
});
