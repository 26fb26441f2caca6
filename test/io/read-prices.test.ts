import { randomBytes } from 'node:crypto';
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, it, vi } from 'vitest';
import { inspectPrices } from '../../src/commands/inspect.ts';
import { findLayout } from '../../src/io/prices/layouts/find-layout.ts';
import { readPrices } from '../../src/io/prices/read-prices.ts';
import { readSheet } from '../../src/io/prices/read-sheet.ts';
import { fromYahooChart } from '../../src/io/prices/yahoo-chart.ts';
import { sheetOfRows } from '../../src/io/tables/sheet.ts';
import { plainReading, readContent } from '../support/reading.ts';
import { scratchFolder } from '../support/scratch.ts';

const readX = async (content, options = {}) => (await readContent(content, options)).symbols.X;
const stamped = (stamps) => `time,close\n${stamps.map((stamp) => `${stamp},1`).join('\n')}`;
const seconds = (time) => Date.parse(time) / 1000;

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

describe('date order and decimal mark', () => {
  it('are settled for every row by a single cell, however late', async () => {
    const { dates, close } = await readX(
      'Date;Close;Volume\n01/02/2024;1.234;5\n02/02/2024;1.235;5\n13/02/2024;1.236;1.000.000',
    );
    expect(dates).toEqual(['2024-02-01', '2024-02-02', '2024-02-13']);
    expect(close).toEqual([1234, 1235, 1236]);
  });

  it('are settled by a column that is not read', async () => {
    expect((await readX('"Date","Price","Change %"\n"2024-01-02","71,200","0.5%"')).close).toEqual([71200]);
  });

  it('are settled by a year and more of monthly dates', async () => {
    const months = Array.from({ length: 13 }, (_, i) => `${(i % 12) + 1}/01/${2020 + Math.floor(i / 12)}`);
    expect((await readX(stamped(months))).dates[1]).toBe('2020-02-01');
  });

  it('are asked for where nothing settles them', async () => {
    const content = 'Date;Close\n01/02/2024;1,234\n01/03/2024;1,235';
    await expect(readX(content)).rejects.toThrow(/line 2: .*"1,234".*`data.decimal: point` or `data.decimal: comma`/);
    await expect(readX(content, { decimal: 'comma' })).rejects.toThrow(
      '`data.dateOrder: dmy` or `data.dateOrder: mdy`',
    );
    expect(await readX(content, { decimal: 'comma', dateOrder: 'mdy' })).toEqual({
      dates: ['2024-01-02', '2024-01-03'],
      close: [1.234, 1.235],
    });
  });

  it('are not trusted in a column that a spreadsheet half converted', () => {
    const sheet = sheetOfRows('X.xlsx', [
      ['Date', 'Close'],
      [new Date('2024-12-01'), 1],
      ['15/01/2024', 2],
    ]);
    expect(() => readSheet(findLayout(sheet, {}), 'X', {})).toThrow('swapped their days and months');
  });

  it('may not change within a file', async () => {
    await expect(readX(stamped(['13/01/2024', '01/14/2024']))).rejects.toThrow(/line 3: .*date order dmy/);
    await expect(readX('Date;Close\n2024-01-02;1.5\n2024-01-03;1,5')).rejects.toThrow(/line 3: .*decimal point/);
  });
});

describe('times', () => {
  it.each(['Pacific/Kiritimati', 'America/Los_Angeles'])('do not shift on a machine in %s', async (zone) => {
    vi.stubEnv('TZ', zone);
    const { dates } = await readX(stamped(['2024-03-25', '"Mar 26, 2024"', '2024-03-27 00:00:00+09:00']));
    vi.unstubAllEnvs();
    expect(dates).toEqual(['2024-03-25', '2024-03-26', '2024-03-27']);
  });

  it.each([
    ['New York', 'T14:30Z', 8],
    ['New York at the close', 'T21:00Z', 8],
    ['UTC at its last second', 'T23:59:59Z', 8],
    ['Sydney', 'T23:00Z', 7],
    ['Tokyo at midnight', 'T15:00Z', 7],
  ])('of daily epochs from %s are its own dates', async (_, clock, first) => {
    const stamps = [0, 1, 2, 3, 4].map((day) => seconds(`2024-01-0${first}${clock}`) + day * 86_400);
    expect((await readX(stamped(stamps))).dates).toEqual(['08', '09', '10', '11', '12'].map((day) => `2024-01-${day}`));
  });

  it.each([
    ['Gmt time', ' ', '09:30'],
    ['Date (UTC)', ' ', '09:30'],
    ['Date,Time (UTC)', ',', '09:30'],
    ['Date (UTC+8)', ' ', '14:30'],
    ['Local time', ' ', '14:30'],
  ])('under the header %s are UTC only if it says so', async (header, gap, clock) => {
    const content = `${header},Close\n2024-01-15${gap}14:30:00,5\n2024-01-15${gap}14:35:00,6\n`;
    expect((await readX(content, { timeZone: 'America/New_York' })).dates[0]).toBe(`2024-01-15T${clock}:00`);
  });

  it('of intraday epochs are UTC, or the clock of a given zone across its change', async () => {
    const content = stamped(['06:30', '06:59', '07:00'].map((clock) => seconds(`2024-03-10T${clock}Z`)));
    expect(await readX(content)).toMatchObject({
      isUtc: true,
      dates: ['06:30', '06:59', '07:00'].map((clock) => `2024-03-10T${clock}:00`),
    });
    const local = await readX(content, { timeZone: 'America/New_York' });
    expect(local.dates).toEqual(['01:30', '01:59', '03:00'].map((clock) => `2024-03-10T${clock}:00`));
    expect(local.isUtc).toBeUndefined();
  });

  it.each([
    '<DATE>,<TIME>,<CLOSE>\n20240102,093000,1\n20240102,093500,1',
    'Date,Time,Close\n2024-01-02,930,1\n2024-01-02,935,1',
    '2024.01.02,09:30,1,1,1,1,5\n2024.01.02,09:35,1,1,1,1,5',
    '20240102,093000,1,1,1,1,5\n20240102,093500,1,1,1,1,5',
    'date,time,close\n2024-01-02,20240102093000000,1\n2024-01-02,20240102093500000,1',
    'date,timestamp,close\n2024-01-02,2024-01-02 09:30,1\n2024-01-02,2024-01-02 09:35,1',
  ])('join a date and a clock in %j', async (content) => {
    expect((await readX(content)).dates).toEqual(['2024-01-02T09:30:00', '2024-01-02T09:35:00']);
  });
});

describe('rows that are dropped', () => {
  it('are summed up in warnings, and impossible values stay', async () => {
    const rows = [
      '2024-01-02,-1,5',
      '2024-01-03,null,null',
      '2024-01-04,null,null',
      'soon,1,5',
      '2024-01-05,2,5',
      '2024-01-05,3,5',
      '2024-01-08,4',
    ];
    const { symbols, warnings } = await readContent(['Date,Close,Volume', ...rows].join('\n'));
    expect(symbols.X).toEqual({ dates: ['2024-01-02', '2024-01-05'], close: [-1, 3], volume: [5, 5] });
    expect(warnings.map(({ date, message }) => `${date} ${message}`)).toEqual([
      expect.stringMatching(/line 5: "soon"/),
      expect.stringMatching(/line 8: the file breaks off/),
      expect.stringMatching(/^2024-01-03 Dropped 2 rows/),
      expect.stringMatching(/^2024-01-05 Dropped 1 duplicate row; in 1 the close differs/),
    ]);
  });
});

describe('a file that could be misread', () => {
  const twoStocks = [10, 11, 12, 15, 16].map((day) => `2024-01-${day},A,1\n2024-01-${day},B,2`).join('\n');

  it.each([
    [`Date,Papier,Close\n${twoStocks}`, /`data.columns.symbol: HEADER`/],
    ['Date,Close,Volume\n2024-01-02,1,234.5,100\n', /line 2: 4 cells/],
    ['Date,Close,Close\n2024-01-02,1,2\n', /two columns are called "Close"/],
    ['Date,Open,High,Low\n2024-01-02,1,2,1\n', /no close column/],
    ['Symbol,Date,Close\nA,2024-01-02,1\n,2024-01-03,1\n', /line 3: this row has prices but no symbol/],
    ['1704153600,9,12,10,11,5\n1704240000,9,12,10,11,5\n', /there is no header/],
    ['Date,Close\n2024-01-02,"1\n2024-01-03,2"\n', /line 2: a quotation mark/],
    [Buffer.from('Datum;Eröffnung;Schluss\n2024-01-02;1;2\n', 'latin1'), /`data.encoding: windows-1252`/],
    ['<!DOCTYPE html><p>Too many requests', /web page/],
    ['[{"date":"2024-01-02","close":', /JSON is broken/],
    ['PAR1 and no more', /Parquet file is damaged/],
    ['', /empty/],
  ])('is refused: %j', (content, message) => expect(readContent(content)).rejects.toThrow(message));
});

describe('a folder', () => {
  const january = 'Date,Close\n2024-01-30,1\n2024-01-31,2\n';

  it('is read to any depth, past notes, hidden files and locks', async () => {
    const folder = folderOf({
      'A.csv': january,
      'more/B.csv': january,
      README: 'Hi',
      '.DS_Store': '\0',
      '~$A.xlsx': 'x',
    });
    const onProgress = vi.fn();
    expect(
      Object.keys(plainReading(await readPrices([folder, join(folder, 'A.csv')], { onProgress })).symbols),
    ).toEqual(['A', 'B']);
    expect(onProgress).toHaveBeenLastCalledWith({
      stage: 'Reading prices',
      done: 2 * january.length,
      total: 2 * january.length,
    });
  });

  it("joins a symbol's files where they agree, and names them where they do not", async () => {
    const later = (close) =>
      folderOf({ 'A.csv': january, 'A (1).csv': `Date,Close,Volume\n2024-01-31,${close},5\n2024-02-01,3,6\n` });
    const { symbols, warnings } = plainReading(await readPrices(later(2)));
    expect(symbols.A).toMatchObject({ close: [1, 2, 3], volume: [Number.NaN, 5, 6] });
    expect(warnings[0].message).toMatch(/^Joined from/);
    await expect(readPrices(later(4))).rejects.toThrow(/A is in both .*A \(1\).csv and .*A.csv, .*2024-01-31/);
  });

  it('is refused when it is empty or missing, and stops on a signal', async () => {
    await expect(readPrices(folderOf({}))).rejects.toThrow('no price files');
    await expect(readPrices(join(folderOf({}), 'gone'))).rejects.toThrow('no such file');
    await expect(readPrices(folderOf({ 'A.csv': january }), { signal: AbortSignal.abort('stop') })).rejects.toBe(
      'stop',
    );
  });
});

describe('the limits', () => {
  it('refuse a large file by its size alone', async () => {
    const path = join(folderOf({ 'A.csv': '' }), 'A.csv');
    truncateSync(path, 500_000_001);
    await expect(readPrices(path)).rejects.toThrow('limit of 500,000,000 bytes');
  });

  it('refuse an archive by the size that it declares', async () => {
    const zip = Buffer.from(zipSync({ 'A.csv': randomBytes(1_000_000) }));
    zip.writeUInt32LE(600_000_000, zip.lastIndexOf('PK\x01\x02') + 24);
    await expect(readContent(zip)).rejects.toThrow('limit of 500,000,000 bytes');
  });

  it('refuse a workbook by its furthest cell, and too many columns', async () => {
    const zip = zipSync({ 'xl/worksheets/sheet1.xml': strToU8('<row r="1048576"><c r="XFD1048576"/></row>') });
    await expect(readContent(zip)).rejects.toThrow('limit of 50,000,000 cells');
    await expect(readContent('a,'.repeat(100_001))).rejects.toThrow('limit of 100,000 columns');
  });
});

describe("Yahoo's chart", () => {
  const [monday, tuesday, wednesday] = [1641769200, 1641855600, 1641942000];
  const meta = { symbol: 'ALL.AX', currency: 'AUD', exchangeTimezoneName: 'Australia/Sydney' };
  const reply = (result) => ({ chart: { result: [{ meta, ...result }], error: null } });

  it('gives local dates, one last bar, and events on the next bar that exists', () => {
    const json = reply({
      timestamp: [monday, tuesday, wednesday, wednesday + 3600],
      indicators: { quote: [{ close: [1, null, 3, 4] }] },
      events: { splits: { [tuesday]: { numerator: 4, denominator: 1 } }, dividends: { [monday]: { amount: 0.5 } } },
    });
    expect(plainReading(fromYahooChart(json)).symbols['ALL.AX']).toEqual({
      dates: ['2022-01-10', '2022-01-12'],
      close: [4, 4],
      adjClose: [1, 4],
      split: [1, 4],
      dividend: [2, 0],
      currency: 'AUD',
      timeZone: 'Australia/Sydney',
    });
  });

  it("is inspected in UTC when intraday, while studies keep the exchange's clock", async () => {
    const json = reply({ timestamp: [monday, monday + 300], indicators: { quote: [{ close: [1, 2] }] } });
    expect(plainReading(fromYahooChart(json)).symbols['ALL.AX'].dates[0]).toBe('2022-01-10T10:00:00');
    const { symbols } = await inspectPrices(folderOf({ 'chart.json': JSON.stringify(json) }));
    expect(symbols[0].first.date).toBe('2022-01-09T23:00:00Z');
  });

  it('gives nothing for an empty range, and passes on an error', () => {
    expect(fromYahooChart(reply({ indicators: { quote: [{}] } })).histories).toEqual([]);
    expect(() => fromYahooChart({ chart: { result: null, error: { description: 'No data found' } } })).toThrow(
      'No data found',
    );
  });
});

it('names a stray file in a folder, and says to keep it apart', async () => {
  const folder = folderOf({ 'A.csv': 'Date,Close\n2020-01-02,1\n', 'sectors.csv': 'symbol,sector\nA,Energy\n' });
  await expect(readPrices(folder)).rejects.toThrow(/sectors.csv, line 1: .*keep it apart/);
});

it('leaves out a file with only a header, unless it is the only one', async () => {
  const folder = folderOf({ 'A.csv': 'Date,Close\n2020-01-02,1\n', 'B.csv': 'Date,Close\n\n' });
  const { histories, warnings } = await readPrices(folder);
  expect([histories.length, warnings]).toEqual([
    1,
    [{ symbol: 'B', date: null, code: 'empty-file', severity: 'medium', message: expect.stringContaining('no rows') }],
  ]);
  await expect(readPrices(join(folder, 'B.csv'))).rejects.toThrow('no rows follow the header');
});

it('prices pasted inside a Markdown fence are read without remark', async () => {
  const folder = folderOf({ 'X.csv': '```csv\ndate,close\n2024-01-30,10\n2024-01-31,11\n```\n' });
  const { histories, warnings } = await readPrices(folder);
  expect([[...histories[0].close], warnings]).toEqual([[10, 11], []]);
});
