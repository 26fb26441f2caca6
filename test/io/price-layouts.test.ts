import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { readContent } from '../support/reading.ts';
import { workbook } from '../support/workbook.ts';

const dates = ['2024-01-16', '2024-01-17'];
const close = [10.5, 11.5];
const bars = { dates, open: [10, 11], high: [12, 13], low: [9, 8], close, volume: [1500, 2500] };
const plain = 'Date,Open,High,Low,Close,Volume\n2024-01-16,10,12,9,10.5,1500\n2024-01-17,11,13,8,11.5,2500\n';
const body = plain.slice(plain.indexOf('\n') + 1);
const records = dates.map((date, i) => ({
  date,
  open: bars.open[i],
  high: bars.high[i],
  low: bars.low[i],
  close: close[i],
  volume: bars.volume[i],
}));
const investing = (header) =>
  `\ufeff${header}\n"17.01.2024","11,50","11,00","13,00","8,00","2,50K","9,52%"\n"16.01.2024","10,50","10,00","12,00","9,00","1,50K","0,10%"`;

describe('the same bars', () => {
  it.each(
    Object.entries({
      'Investing.com in German': investing('"Datum","Zuletzt","Eröffn.","Hoch","Tief","Vol.","+/- %"'),
      'Investing.com in French': investing('"Date","Dernier","Ouv."," Plus Haut","Plus Bas","Vol.","Variation %"'),
      'Investing.com in Portuguese': investing('"Data","Último","Abertura","Máxima","Mínima","Vol.","Var%"'),
      'Investing.com in Polish': investing('"Data","Ostatnio","Otwarcie","Max.","Min.","Wol.","Zmiana%"'),
      'Investing.com in Chinese': investing('"日期","收盘","开盘","高","低","交易量","涨跌幅"'),
      'lines that a spreadsheet has put in quotes': plain.replace(/,([^,\n]+)/g, ',""$1""').replace(/.+/g, '"$&"'),
      'Yahoo in French': `Date,Ouverture,Élevé,Faible,Clôture*,Volume\n${body}`,
      "LSEG's field codes": `Date,OPEN_PRC,HIGH_1,LOW_1,TRDPRC_1,ACVOL_UNS\n${body}`,
      "R's table with no name for its rows": plain.replace('Date,', ''),
      "R's table with numbered rows": plain.replace(/^2024-01-1(\d)/gm, '$1,$&'),
      'tabs and an unnamed last column': plain.replace(/00$/gm, '00,3').replaceAll(',', '\t'),
      "pandas' numbered columns": `,0,1,2,3,4,5\n${body.replace(/^2024-01-1(\d)/gm, '$1,$&')}`,
      'a chart with an indicator called High': `time,open,high,low,close,Volume,High\n${body.replaceAll('\n', ',99\n')}`,
      'a row of tickers with no label': plain.replace('\n', '\n,X,X,X,X,X\n'),
      'JSON with described columns': JSON.stringify({
        datatable: { columns: Object.keys(records[0]).map((name) => ({ name })), data: records.map(Object.values) },
      }),
      "Excel's Unicode text": Buffer.from(`\ufeff${plain.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
      'titles, comments and a footer': `sep=,\n"Acme" prices, 2024-01-18\n\n${plain}# end\n,,,,,\n`,
      'units in the header': `Date (UTC),Open ($),High ($),Low ($),Close*,Volume [shares]\n${body}`,
      'spaces around quotes': plain.replace(/[^,\n]+/g, ' "$&" '),
      "R's space-separated zoo": plain.replace('Date', '"Index"').replaceAll(',', ' '),
      'a column given twice': plain.replace(/,\w+$/gm, '$&$&'),
      'an unnamed column of dates': plain.replace('Date', ''),
      'the close first': 'Close,Date,Open,High,Low,Volume\n10.5,2024-01-16,10,12,9,1500\n11.5,2024-01-17,11,13,8,2500',
      'no header': `Daily prices\n${body}`,
      'spreadsheet day numbers': plain.replace(dates[0], '45307').replace(dates[1], '45308'),
      'two-digit years': plain.replace(dates[0], '16-Jan-24').replace(dates[1], '17-Jan-24'),
      'Binance in milliseconds, then microseconds':
        '1705363200000,10,12,9,10.5,1500,1705449599999,1,1,1,1,0\n1705449600000000,11,13,8,11.5,2500,1705535999999999,1,1,1,1,0',
      CryptoDataDownload:
        'https://www.CryptoDataDownload.com\nunix,date,symbol,open,high,low,close,Volume BTC,Volume USD\n1705363200,2024-01-16 00:00:00,X,10,12,9,10.5,1500,1\n1705449600,2024-01-17 00:00:00,X,11,13,8,11.5,2500,1',
      "NSE's bhavcopy, with a block deal":
        'SYMBOL,SERIES,OPEN,HIGH,LOW,CLOSE,LAST,PREVCLOSE,TOTTRDQTY,TIMESTAMP\nX,EQ,10,12,9,10.5,1,1,1500,16-JAN-2024\nX,EQ,11,13,8,11.5,1,1,2500,17-JAN-2024\nX,BL,7,7,7,7,1,1,99,17-JAN-2024',
      'JSON records in a wrapper': JSON.stringify({ symbol: 'X', historical: records }),
      'JSON lines': records.map((record) => JSON.stringify(record)).join('\r\n'),
      'JSON columns by letter': JSON.stringify({
        s: 'ok',
        t: [1705363200, 1705449600],
        o: bars.open,
        h: bars.high,
        l: bars.low,
        c: close,
        v: bars.volume,
      }),
      'JSON fields and items': JSON.stringify({
        data: { fields: Object.keys(records[0]), items: records.map(Object.values) },
      }),
      "pandas' JSON": JSON.stringify(
        Object.fromEntries(
          ['open', 'high', 'low', 'close', 'volume'].map((field) => [
            field,
            { 1705363200000: bars[field][0], 1705449600000: bars[field][1] },
          ]),
        ),
      ),
      gzip: gzipSync(plain),
      zip: zipSync({ 'data/X.csv': strToU8(plain), 'README.md': strToU8('Prices') }),
      Parquet: parquetWriteBuffer({
        columnData: Object.keys(records[0]).map((name) => ({
          name,
          data: records.map((record) => (name === 'date' ? new Date(record.date) : record[name])),
        })),
      }),
      'a workbook': workbook({ Sheet1: [Object.keys(records[0]), ...records.map(Object.values)] }),
    }),
  )('come from %s', async (_, content) => expect((await readContent(content)).symbols).toEqual({ X: bars }));

  it('come from unknown columns once they are named, by header or position', async () => {
    const content = `Wann,Eins,Zwei,Drei,Vier,Menge\n${body}`;
    await expect(readContent(content)).rejects.toThrow(/"Wann", "Eins".*`data.columns.close: HEADER`/);
    const columns = { date: 'wann', open: '2', high: 'Zwei', low: 'Drei', close: 'Vier', volume: 'Menge' };
    expect((await readContent(content, { columns })).symbols).toEqual({ X: bars });
    await expect(readContent(plain, { columns: { close: 'Settle' } })).rejects.toThrow('no column is called "Settle"');
  });
});

describe('two symbols', () => {
  const both = { A: { dates, close }, LOW: { dates: [dates[1]], close: [7] } };
  const pairs = '2024-01-16,10.5,\n2024-01-17,11.5,7\n';

  it.each(
    Object.entries({
      'a wide table': `Date,A,LOW\n${pairs}`,
      'a wide table with units, notes and the date last':
        'LOW,A,note,Date\nUSD,USD,,\n,10.5,calm,2024-01-16\n7,11.5,,2024-01-17\n',
      "yfinance's closes": `Ticker,A,LOW\nDate,,\n${pairs}`,
      'tickers above fields': `Ticker,A,LOW\nPrice,Close,Close\nDate,,\n${pairs}`,
      "yfinance's older header": `,Close,Close,\n,A,LOW,\nDate,,,\n${pairs}`,
      'numbered rows under two headers':
        'Ticker,Date,A,LOW\nPrice,,Close,Close\n0,2024-01-16,10.5,\n1,2024-01-17,11.5,7\n',
      'merged cells': `Price,Close,\nTicker,A,LOW\n${pairs}`,
      'joined names': `Date,Close_A,LOW.Close\n${pairs}`,
      'tables side by side': 'A,,LOW,\nDate,PX_LAST,Date,PX_LAST\n2024-01-16,10.5,2024-01-17,7\n2024-01-17,11.5,,\n',
      "Bloomberg's two rows of fields": `,A,LOW\n,Last Price,Last Price\nDates,PX_LAST,PX_LAST\n${pairs}`,
      'a long table of indices': 'Index,Date,Close\nA,2024-01-16,10.5\nLOW,2024-01-17,7\nA,2024-01-17,11.5\n',
      'a wide table with a row of currencies': `Code,A,LOW\nCURRENCY,U$,U$\n${pairs}`,
      'JSON with a list inside each ticker': JSON.stringify([
        { ticker: 'A', bars: dates.map((date, i) => ({ date, close: close[i] })) },
        { ticker: 'LOW', bars: [{ date: dates[1], close: 7 }] },
      ]),
      'JSON with the same key under each ticker': JSON.stringify({
        A: { prices: dates.map((date, i) => ({ date, close: close[i] })) },
        LOW: { prices: [{ date: dates[1], close: 7 }] },
      }),
      'a long table': 'Ticker,Date,Close\nA,2024-01-16,10.5\nLOW,2024-01-17,7\na,2024-01-17,11.5\n',
      'JSON keyed by symbol': JSON.stringify({
        bars: { A: dates.map((date, i) => ({ date, close: close[i] })), LOW: [{ date: dates[1], close: 7 }] },
      }),
    }),
  )('come from %s', async (_, content) => expect((await readContent(content)).symbols).toEqual(both));

  it('come from the tabs of a workbook, or one of them by name', async () => {
    const header = ['Date', 'Close'];
    const content = workbook({
      Notes: [['Bought on', '2024-01-16']],
      A: [header, [45307, 10.5], [45308, 11.5]],
      LOW: [header, [45308, 7]],
    });
    const { symbols, warnings } = await readContent(content);
    expect(symbols).toEqual(both);
    expect(warnings[0].message).toMatch(/Passed over X.csv, sheet "Notes"/);
    expect((await readContent(content, { sheet: 'low' })).symbols).toEqual({ LOW: both.LOW });
  });
});

describe('times', () => {
  const datesOf = async (...times) =>
    (await readContent(`Date;Close\n${times.map((time) => `${time};1\n`).join('')}`)).symbols.X.dates;

  it.each([
    ['2024-01-16 11-AM', '2024-01-16 01-PM'],
    ['16/01/2024 11.00.00', '16/01/2024 13.00.00'],
    ['2024/1/16 上午11:00:00', '2024/1/16 下午 1:00:00'],
  ])('may be written %s', async (...times) => {
    expect(await datesOf(...times)).toEqual(['2024-01-16T11:00:00', '2024-01-16T13:00:00']);
  });

  it.each([
    ['Feb 20', 'Jan 20', 'Dec 19'],
    ['02/01/2020', '01/01/2020', '12/01/2019'],
  ])('are months where %s follows month by month', async (...times) => {
    expect(await datesOf(...times)).toEqual(['2019-12-01', '2020-01-01', '2020-02-01']);
  });

  it('put the day before a named month', async () => expect(await datesOf('16-Jan-24')).toEqual(['2024-01-16']));

  it('are refused where days have no year', () => expect(datesOf('Jan 16', 'Jan 17')).rejects.toThrow('have no year'));
});

it("reads MetaTrader's three places as decimals", async () => {
  expect((await readContent('<DATE>\t<CLOSE>\n2024.01.16\t145.150\n')).symbols.X.close).toEqual([145.15]);
});

it('does not take a list of trades for prices', async () => {
  const trades = 'Symbol,Date,Side,Quantity,Price\nA,2024-01-16,buy,10,150\n';
  await expect(readContent(trades)).rejects.toThrow('a list of trades');
});

describe('a file name', () => {
  it.each([
    ['prices/BRK.B.csv', 'BRK.B'],
    ['NVDA Historical Data (2).csv', 'NVDA'],
    ['ETHUSDT-1h-2022-01.zip', 'ETHUSDT'],
    ['NASDAQ_AAPL, 1D_5f3c1.csv', 'AAPL'],
    ['Quote-Equity-TCS-EQ-04-07-2025-to-04-08-2025.csv', 'TCS'],
  ])('%s gives the symbol %s', async (name, symbol) => {
    expect(Object.keys((await readContent(plain, {}, name)).symbols)).toEqual([symbol]);
  });
});

describe('columns of numbers that may not be stocks', () => {
  const table = (header) =>
    [`Date,${header}`, ...dates.map((date) => `${date},${header.replace(/[^,]+/g, '7')}`)].join('\n');

  it.each(['Revenue,EPS', 'REVENUE,EPS', 'EPS', 'Net income (USD),Staff'])(
    '%s are refused as figures',
    async (header) => {
      await expect(readContent(table(header))).rejects.toThrow(/reads as figures.*`data.ownColumns`/);
    },
  );

  it.each(['NAV,AAPL,MSFT', 'NAV,AUM'])('%s is refused as ambiguous, and its cure works', async (header) => {
    await expect(readContent(table(header))).rejects.toThrow(
      /could be a fund's price, or a ticker.*`data.columns.close: NAV`/,
    );
    expect((await readContent(table(header), { columns: { close: 'NAV' } })).symbols.X.close).toEqual([7, 7]);
  });

  it.each([
    ['SPY,EPS', ['SPY', 'EPS']],
    ['NAV.US,AAPL', ['NAV.US', 'AAPL']],
    ['NAV', ['X']],
    ['NAV,Shares Outstanding,Total Net Assets', ['X']],
  ])('%s are prices', async (header, symbols) => {
    expect(Object.keys((await readContent(table(header))).symbols)).toEqual(symbols);
  });

  it("a fund's market price comes before its NAV", async () => {
    expect((await readContent('Date,NAV,Market Price\n2024-01-16,10,10.1')).symbols.X.close).toEqual([10.1]);
  });
});

describe("a vendor's own names", () => {
  const rows = (...extra) => body.replaceAll('\n', `${['', ...extra].join()}\n`);

  it.each([
    ['CRSP', `DlyCalDt,DlyOpen,DlyHigh,DlyLow,DlyClose,DlyVol\n${body}`],
    ['Compustat', `datadate,prcod,prchd,prcld,prccd,cshtrd,curcdd\n${rows('USD')}`],
    ['Futu', `code,time_key,open,high,low,close,volume,last_close\n${rows(7).replace(/^2/gm, 'X,2')}`],
    ['a currency broker', `DateTime,BidOpen,BidHigh,BidLow,BidClose,Volume,AskClose\n${rows(7)}`],
    [
      'Sierra Chart',
      `Date, Time, Open, High, Low, Last, Volume, Open, Close\n${rows(7, 7).replace(/^.{10}/gm, '$&, 00:00:00')}`,
    ],
  ])('%s gives the same bars', async (_, text) => {
    expect((await readContent(text, {}, 'X.Last.txt')).symbols.X).toMatchObject(bars);
  });

  it("J-Quants' adjusted close is read", async () => {
    expect((await readContent('Date,Close,AdjustmentClose\n2024-01-16,10,5')).symbols.X.adjClose).toEqual([5]);
  });
});

it.each(['\r', '\n  \n'])('JSON lines may be divided by %j', async (gap) => {
  expect((await readContent(records.map((record) => JSON.stringify(record)).join(gap))).symbols.X).toEqual(bars);
});
