import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { readExtras } from '../../src/io/extras/read-extras.ts';
import { readHoldings } from '../../src/io/holdings-file.ts';
import { readPrices } from '../../src/io/prices/read-prices.ts';
import { plainReading, readContent } from '../support/reading.ts';
import { scratchFolder } from '../support/scratch.ts';
import { workbook } from '../support/workbook.ts';

const close = [10.5, 11.5, 12.5];
const days = ['2024-01-16', '2024-01-17', '2024-01-18'];
const minutes = ['2024-01-16T09:30:00', '2024-01-16T09:35:00', '2024-01-16T09:40:00'];
const fixture = (name) => readFileSync(new URL(`fixtures/${name}.parquet`, import.meta.url));

describe('Parquet from pandas and pyarrow', () => {
  it.each([
    ['period-days', days],
    ['period-weeks', ['2024-01-19', '2024-01-26', '2024-02-02']],
    ['period-months', ['2024-01-31', '2024-02-29', '2024-03-31']],
    ['period-quarters', ['2024-03-31', '2024-06-30', '2024-09-30']],
    ['period-years', ['2024-12-31', '2025-12-31', '2026-12-31']],
    ['int96-zone', days],
    ['arrow-zone', days],
    ['arrow-offset', days],
    ['time-ms', minutes],
    ['time-ns', minutes],
  ])('gives the times of %s', async (name, dates) => {
    expect((await readContent(fixture(name))).symbols.X).toMatchObject({ dates, close });
  });

  it('has no stock for its row index', async () => {
    expect((await readContent(fixture('row-index'))).symbols).toEqual({ AAA: { dates: days, close } });
  });

  async function readPartitions(files) {
    const root = scratchFolder();
    for (const [folder, columns] of Object.entries(files)) {
      mkdirSync(join(root, folder), { recursive: true });
      const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
      writeFileSync(join(root, folder, 'part-0.parquet'), Buffer.from(parquetWriteBuffer({ columnData })));
    }
    return plainReading(await readPrices(root)).symbols;
  }

  it('takes its symbols from its folders', async () => {
    const bars = { date: days, close };
    const symbols = await readPartitions({ 'ticker=%5EGSPC/year=2024': bars, 'ticker=MSFT/year=2024': bars });
    expect(Object.keys(symbols)).toEqual(['^GSPC', 'MSFT']);
  });

  it('takes its dates from its folders', async () => {
    const files = days.map((day, i) => [`date=${day}`, { symbol: ['A'], close: [close[i]] }]);
    expect(await readPartitions(Object.fromEntries(files))).toEqual({ A: { dates: days, close } });
  });
});

it('a workbook is read past a tab that holds a chart', async () => {
  const file = workbook({ Chart: null, Prices: [['Date', 'Close'], ...days.map((day, i) => [day, close[i]])] });
  expect((await readContent(file)).symbols).toEqual({ X: { dates: days, close } });
});

it('a zip archive with one digit changed is refused', async () => {
  const zip = Buffer.from(zipSync({ 'A.csv': strToU8('Date,Close\n2024-01-16,10.5\n') }, { level: 0 }));
  expect((await readContent(zip)).symbols.A.close).toEqual([10.5]);
  zip.write('9', zip.indexOf('10.5'));
  await expect(readContent(zip)).rejects.toThrow(/zip archive is damaged/);
});

describe('another encoding', () => {
  // 日期,收盘 in GBK.
  const gbk = Buffer.from('\xc8\xd5\xc6\xda,\xca\xd5\xc5\xcc\n2024-01-16,10.5\n', 'latin1');

  it.each([
    ['a file', gbk],
    ['a gzip archive', gzipSync(gbk)],
    ['a zip archive', zipSync({ 'X.csv': gbk })],
  ])('is read from %s only when it is named', async (_, file) => {
    expect((await readContent(file, { encoding: 'gbk' })).symbols.X.close).toEqual([10.5]);
    await expect(readContent(file)).rejects.toThrow(/`data.encoding/);
  });

  it('must exist', () => expect(readContent(gbk, { encoding: 'klingon' })).rejects.toThrow(/not an encoding/));

  it('holds for the other tables too', async () => {
    const path = join(scratchFolder(), 'table.csv');
    writeFileSync(path, 'symbol,sector,date,shares\nMÜ,Santé,2024-01-16,5\n', 'latin1');
    const tables = { sectors: path, ownColumns: [path], membership: path };
    const encoding = 'windows-1252';
    expect(await readExtras({ ...tables, encoding })).toMatchObject({
      sectors: new Map([['MÜ', 'Santé']]),
      ownColumns: [{ symbol: 'MÜ' }],
      membership: [{ symbol: 'MÜ' }],
    });
    expect((await readHoldings(path, ['MÜ'], { cash: 0, encoding })).shares).toEqual({ MÜ: 5 });
    await expect(readExtras(tables)).rejects.toThrow(/`data.encoding/);
  });
});
