import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadMarket } from '../../src/commands/inputs/load-market.ts';
import { withAbsolutePaths } from '../../src/commands/inputs/study-paths.ts';
import { inspectPrices } from '../../src/commands/inspect.ts';
import { InputError } from '../../src/core/input-error.ts';
import { formatTimes } from '../../src/core/time.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { dailyRows, priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';

function file(name, ...lines) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, lines.join('\n'));
  return path;
}

const PRICES = ['date,close', '2024-07-01,10', '2024-07-02,10.1', '2024-07-03,10.2', '2024-07-04,10.3'];
const stockWith = async (options) => (await loadMarket(file('A.csv', ...PRICES), options)).stocks[0];

describe('prices', () => {
  test('files and tickers mix, and a bad ticker is a warning and a failure', async () => {
    await priceService({ GOOD: dailyRows(5) });
    const market = await loadMarket([file('A.csv', ...PRICES), 'GOOD,NOPE']);
    expect(market.stocks.map(({ symbol }) => symbol)).toEqual(['A', 'GOOD']);
    expect(market.failures).toMatchObject([{ symbol: 'NOPE', reason: 'unknown-ticker', isCached: false }]);
    expect(market.warnings[0].symbol).toBe('NOPE');
  });

  test.each(['prises', 'AAPL.csv', 'AAPL.CSV', 'data/AAPL', './AAPL', 'DATA/', '2024', 'aapl'])(
    'the missing path %s is an error, and nothing is downloaded',
    async (path) => {
      const { requests } = await priceService({ GOOD: dailyRows(5) });
      await expect(loadMarket(['GOOD', path])).rejects.toThrow('no such file or folder');
      expect(requests).toEqual([]);
    },
  );

  test('tickers that all fail are bad input, and so is a series that fails', async () => {
    await priceService({ GOOD: dailyRows(5) });
    await expect(loadMarket('NOPE')).rejects.toThrow(InputError);
    await expect(loadMarket('GOOD', { series: ['^GOOD', 'GOOD'] })).rejects.toThrow('^GOOD: Yahoo has no prices');
  });

  test('a second load straight after asks nothing', async () => {
    const { requests } = await priceService({ GOOD: dailyRows(5) });
    expect(await loadMarket('GOOD')).toEqual(await loadMarket('GOOD'));
    expect(requests).toHaveLength(1);
  });

  test.each([
    ['A.csv', '2024-07-04T19:50:00Z', '2024-07-03'],
    ['A.csv', '2024-07-04T20:10:00Z', '2024-07-03'],
    ['A.csv', '2024-07-04T20:30:00Z', '2024-07-04'],
    ['7203.T.csv', '2024-07-04T05:00:00Z', '2024-07-03'],
    ['7203.T.csv', '2024-07-04T07:00:00Z', '2024-07-04'],
  ])('%s saved at %s has finished bars up to %s', async (name, saved, last) => {
    const path = file(name, ...PRICES);
    utimesSync(path, new Date(saved), new Date(saved));
    expect(formatTimes((await loadMarket(path)).calendar).at(-1)).toBe(last);
  });

  test('a weekly bar saved on Wednesday is unfinished', async () => {
    const path = file('A.csv', 'date,close', '2024-06-17,10', '2024-06-24,10.1', '2024-07-01,10.2');
    utimesSync(path, new Date('2024-07-03'), new Date('2024-07-03'));
    expect((await loadMarket(path)).warnings).toMatchObject([{ date: '2024-07-01' }]);
  });

  test("the stocks' time zone is not lent to a series", async () => {
    const { extras } = await stockWith({ timeZone: 'Asia/Tokyo', series: [file('SP500.csv', ...PRICES)] });
    expect([...extras.SP500]).toEqual([NaN, 10, 10.1, 10.2]);
  });

  test('prices that cannot form one market can still be inspected', async () => {
    const minutes = file('B.csv', 'date,close', '2024-07-01 09:30,5', '2024-07-01 09:31,0', '2024-07-01 09:32,5');
    const days = file('A.csv', 'date,close', ...dailyRows(9).map(({ date, close }) => `${date},${close}`));
    const { symbols, warnings } = await inspectPrices([days, minutes]);
    expect(symbols.map(({ bars }) => bars)).toEqual([9, 3]);
    expect(warnings.map(({ message }) => message).join()).toMatch(/B has intraday bars.*below zero/);
  });

  test('paths become absolute and tickers stay', () => {
    const folder = scratchFolder();
    const study = parseStudy({ data: { series: ['^GSPC', 'oil.csv'], sectors: 's.csv', adjust: false } });
    expect(withAbsolutePaths(study, folder).data).toMatchObject({
      series: ['^GSPC', join(folder, 'oil.csv')],
      sectors: join(folder, 's.csv'),
      adjust: false,
    });
  });
});

describe('extra tables', () => {
  test('sectors are matched in any case, and a symbol has only one', async () => {
    const sectors = file('s.csv', 'Ticker;GICS Sector', 'B;Energy', 'a;ENERGY');
    expect((await stockWith({ sectors })).sector).toBe('Energy');
    const twice = file('s.csv', 'symbol,sector', 'A,Energy', 'A,Banks');
    await expect(stockWith({ sectors: twice })).rejects.toThrow('A is in both Energy and Banks');
  });

  test('own columns go by the date of filing, not of the period, and skip empty cells', async () => {
    const rows = ['A,2024-06-30,2024-07-03,6,', 'a,2024-03-31,2024-07-01,5,0.5'];
    const { extras } = await stockWith({ ownColumns: [file('f.csv', 'symbol,date,filing date,eps,debt', ...rows)] });
    expect(extras).toEqual({ eps: Float64Array.of(NaN, 5, 5, 6), debt: Float64Array.of(NaN, 0.5, 0.5, 0.5) });
  });

  test('own columns with no symbol hold for every stock, and need a date of publication', async () => {
    expect([...(await stockWith({ ownColumns: [file('f.csv', 'date,rate', '2024-06-01,4')] })).extras.rate]).toEqual([
      4, 4, 4, 4,
    ]);
    await expect(stockWith({ ownColumns: [file('f.csv', 'period end,eps', '2024-06-30,4')] })).rejects.toThrow(
      'published',
    );
  });

  test('rows of several stocks are not taken for one series when their symbols are not found', async () => {
    const ownColumns = [file('f.csv', 'firm,date,eps', 'A,2024-07-01,4', 'B,2024-07-01,5')];
    await expect(stockWith({ ownColumns })).rejects.toThrow('Add a column called symbol');
  });

  test.each([
    ['stays', ['symbol,start,end', 'A,,2024-07-02', 'A,2024-07-04,']],
    ['changes', ['date,symbol,action', '2024-07-04,A,added', '2024-07-02,A,removed']],
    ['whole lists', ['date,tickers', '2024-06-03,"A,B"', '2024-07-02,B', '2024-07-04,"B,A"']],
  ])('membership can be given as %s', async (_, lines) => {
    expect([...(await stockWith({ membership: file('m.csv', ...lines) })).member]).toEqual([1, 0, 0, 1]);
  });

  test.each([
    [['symbol,start,end', 'A,2024-07-04,2024-07-02'], 'leaves before it joins'],
    [['date,symbol,action', '2024-07-04,A,renamed'], 'is not a change'],
    [['symbol,weight', 'A,1'], 'needs dates'],
  ])('the membership list %j is refused', async (lines, message) => {
    await expect(stockWith({ membership: file('m.csv', ...lines) })).rejects.toThrow(message);
  });
});
