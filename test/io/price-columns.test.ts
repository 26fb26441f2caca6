import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readPrices } from '../../src/io/prices/read-prices.ts';
import { plainReading, readContent } from '../support/reading.ts';
import { scratchFolder } from '../support/scratch.ts';

const day = (i) => `2024-01-${10 + i}`;
const table = (header, ...columns) =>
  [header, ...columns[0].map((_, i) => [day(i), ...columns.map((column) => column[i])].join())].join('\n');
const near = (values) => values.map((value) => expect.closeTo(value, 6));

describe('adjustment factors', () => {
  // Two for one on the fourth day.
  const raw = [100, 101, 100, 50, 50.5, 50];
  const adjusted = [50, 50.5, 50, 50, 50.5, 50];

  it.each([
    ['rise, and multiply', 'adj_factor', [3, 3, 3, 6, 6, 6]],
    ['fall, and divide', 'CFACPR', [2, 2, 2, 1, 1, 1]],
    ['stand on the day of the event alone', 'AdjustmentFactor', [1, 1, 1, 0.5, 1, 1]],
    ['are written only where they change', 'hfq_factor', [1, '', '', 2, '', '']],
    ['have a vague name', 'factor', [0.5, 0.5, 0.5, 1, 1, 1]],
  ])('that %s give the adjusted close', async (_, name, factors) => {
    const { X } = (await readContent(table(`date,close,${name}`, raw, factors))).symbols;
    expect(X).toEqual({ dates: raw.map((_, i) => day(i)), close: raw, adjClose: near(adjusted) });
  });

  it('are a running product where only the first row is not 1', async () => {
    const file = table('date,close,ajexdi', raw.slice(2), [2, 1, 1, 1]);
    expect((await readContent(file)).symbols.X.adjClose).toEqual(near(adjusted.slice(2)));
  });

  it('undo a reverse split', async () => {
    const file = table('date,close,adj_factor', [1, 1.01, 1, 10, 10.1], [1, 1, 1, 0.1, 0.1]);
    expect((await readContent(file)).symbols.X.adjClose).toEqual(near([10, 10.1, 10, 10, 10.1]));
  });

  it('count a dividend that the day’s rise hides', async () => {
    const file = table('date,close,adj_factor', [100, 102, 100, 101, 103], [1, 1, 1, 1.01, 1.01]);
    expect((await readContent(file)).symbols.X.adjClose[2]).toBeCloseTo(100 / 1.01, 9);
  });

  it('are not applied to closes that already include them', async () => {
    const file = table('date,close,adj_factor', adjusted, [1, 1, 1, 2, 2, 2]);
    expect((await readContent(file)).symbols.X.adjClose).toEqual(adjusted);
  });

  it('are not seen in a factor of another kind', async () => {
    const file = table('date,close,factor', adjusted, [0.3, 1.2, 0.8, 2, 0.1, 0.7]);
    expect((await readContent(file)).symbols.X.adjClose).toBeUndefined();
  });

  it('combine, where splits and dividends each have one', async () => {
    const file = table('datadate,prccd,ajexdi,trfd', raw, [2, 2, 2, 1, 1, 1], [1, 1, 1, 1, 1, 1.01]);
    expect((await readContent(file)).symbols.X.adjClose[0]).toBeCloseTo(50 / 1.01, 9);
  });

  it('hold across a file for each day', async () => {
    const folder = scratchFolder();
    raw.forEach((close, i) => {
      writeFileSync(
        join(folder, `${i}.csv`),
        `ts_code,trade_date,close,adj_factor\nA,${day(i)},${close},${i < 3 ? 1 : 2}\n`,
      );
    });
    expect(plainReading(await readPrices(folder)).symbols.A.adjClose).toEqual(near(adjusted));
  });

  it("come from CRSP's returns, whose closes are negative on days without trades", async () => {
    const closes = [100, -101, 100, 50, 50.5, 50];
    const returns = ['C', 0.01, -0.009901, 0, 0.01, -0.009901];
    const { symbols } = await readContent(
      table(
        'date,PERMNO,PRC,RET',
        raw.map(() => 10001),
        closes,
        returns,
      ),
    );
    expect(symbols[10001]).toMatchObject({ close: raw, adjClose: near(adjusted) });
  });
});

describe("a security's id", () => {
  const closesOf = async (header, ...rows) => {
    const { symbols } = await readContent([header, ...rows.map(([i, ...rest]) => [day(i), ...rest].join())].join('\n'));
    return Object.fromEntries(Object.entries(symbols).map(([symbol, { close }]) => [symbol, close]));
  };
  // B takes over A, and then its ticker.
  const takeover = [
    [0, 1, 'A', 10],
    [1, 1, 'A', 11],
    [0, 2, 'B', 30],
    [1, 2, 'B', 31],
    [2, 2, 'A', 32],
  ];

  it('names the stocks of CRSP', async () => {
    expect(await closesOf('date,PERMNO,TICKER,PRC', ...takeover)).toEqual({ 1: [10, 11], 2: [30, 31, 32] });
  });

  it.each(['security_id', 'FIGI', 'ISIN', 'CUSIP'])('as %s follows a stock to its new ticker', async (id) => {
    expect(await closesOf(`date,${id},ticker,close`, ...takeover)).toEqual({ 'A-1': [10, 11], A: [30, 31, 32] });
  });

  it('splits a ticker in two if it is permanent, but not if it is an ISIN, which a split may replace', async () => {
    const rows = [
      [0, 1, 'A', 10],
      [1, 2, 'A', 11],
    ];
    expect(await closesOf('date,permaticker,ticker,close', ...rows)).toEqual({ 'A-1': [10], A: [11] });
    expect(await closesOf('date,isin,ticker,close', ...rows)).toEqual({ A: [10, 11] });
  });

  it('does not join two listings that trade side by side', async () => {
    const rows = [
      [0, 1, 'A.L', 10],
      [0, 1, 'A.AS', 12],
    ];
    expect(await closesOf('date,isin,ticker,close', ...rows)).toEqual({ 'A.L': [10], 'A.AS': [12] });
  });

  it('is the symbol only where nothing else tells the stocks apart', async () => {
    expect(await closesOf('date,security_id,close', [0, 7, 10], [0, 8, 20])).toEqual({ 7: [10], 8: [20] });
    expect(await closesOf('date,security_id,close', [0, 7, 10], [1, 7, 11])).toEqual({ X: [10, 11] });
  });

  it("is not needed to tell a company's shares from its bonds", async () => {
    const rows = [
      [0, 'A', 'EQ', 10],
      [0, 'A', 'N1', 990],
      [1, 'A', 'BE', 11],
      [1, 'A', 'N1', 991],
      [0, 'B', 'N2', 1000],
    ];
    expect(await closesOf('TIMESTAMP,SYMBOL,SERIES,CLOSE', ...rows)).toEqual({ A: [10, 11] });
  });
});

describe('candles', () => {
  const bars = [
    [10, 13, 9, 12],
    [12, 15, 10, 11],
    [11, 16, 8, 14],
    [14, 17, 12, 13],
  ].map(([o, h, l, c], i) => ({
    t: Date.parse(day(i)) / 1000,
    o,
    h,
    l,
    c,
    v: 500 + i,
  }));
  const expected = {
    dates: [0, 1, 2, 3].map(day),
    open: [10, 12, 11, 14],
    high: [13, 15, 16, 17],
    low: [9, 10, 8, 12],
    close: [12, 11, 14, 13],
    volume: [500, 501, 502, 503],
  };

  it.each(
    Object.entries({
      'Coinbase Advanced': ({ t, o, h, l, c, v }) => ({ start: `${t}`, low: l, high: h, open: o, close: c, volume: v }),
      'Coinbase Exchange': ({ t, o, h, l, c, v }) => [t, l, h, o, c, v],
      Bitfinex: ({ t, o, h, l, c, v }) => [t * 1000, o, c, h, l, v],
      Binance: ({ t, o, h, l, c, v }) => [
        t * 1000,
        `${o}`,
        `${h}`,
        `${l}`,
        `${c}`,
        `${v}`,
        t * 1000 + 86_399_999,
        '6000',
        9,
      ],
      Kraken: ({ t, o, h, l, c, v }) => [t, o, h, l, c, c + (v % 2 ? 0.1 : -0.1), v, 9],
      Gate: ({ t, o, h, l, c, v }) => [t, v * c, c, h, l, o, v],
      OANDA: ({ t, o, h, l, c, v }) => ({ complete: true, volume: v, time: new Date(t * 1000), mid: { o, h, l, c } }),
    }),
  )('are read as %s writes them, oldest or newest first', async (_, write) => {
    for (const candles of [bars.map(write), bars.map(write).reverse()]) {
      expect((await readContent(JSON.stringify({ candles }))).symbols).toEqual({ X: expected });
    }
  });

  it('are left out while they are incomplete', async () => {
    const candles = bars.map(({ t, o, h, l, c }, i) => ({ complete: i < 3, time: t, bid: { o, h, l, c } }));
    const { symbols } = await readContent(JSON.stringify({ instrument: 'EUR_USD', candles }));
    expect(symbols.EUR_USD.close).toEqual([12, 11, 14]);
  });

  it('are read under Indonesian headers, with points for thousands', async () => {
    const file = '"Tanggal","Terakhir","Pembukaan","Vol."\n"19/01/2024","7.125","7.100","1,5M"\n';
    expect((await readContent(file)).symbols.X).toMatchObject({ close: [7125], open: [7100], volume: [1_500_000] });
  });
});

describe('a dated table of something else', () => {
  it.each([
    'Date,Description,Amount,Balance\n2024-01-10,Rent,-900,1200\n2024-01-11,Pay,2000,3200',
    'Buchungstag;Betrag (EUR);Saldo\n10.01.2024;-9,50;1200,00\n13.01.2024;20,00;1220,00',
    'DATE,PRCP,TMAX,TMIN\n2024-01-10,0.1,41,30\n2024-01-11,0,45,33',
    'time,temperature_2m_max (°C),windspeed\n2024-01-10,4.5,11\n2024-01-11,6.1,14',
  ])('is refused where its headers give it away: %j', (file) =>
    expect(readContent(file)).rejects.toThrow(/reads as figures/),
  );

  const erratic = [3, 40, 7, 0.5, 22, 9, 60, 2, 15, 4, 33, 8];
  const steady = erratic.map((_, i) => 50 + (i % 3));

  it.each([
    [table('Date,ABC', erratic), /do not move like prices/],
    [table('', erratic).trim(), /do not move like prices/],
    [table('Date,River level', steady), /headers are not tickers/],
  ])('is otherwise read with a warning: %j', async (file, message) => {
    expect((await readContent(file)).warnings.map((warning) => warning.message)).toEqual([
      expect.stringMatching(message),
    ]);
  });

  it('is not seen in tickers that spell its words', async () => {
    const { symbols, warnings } = await readContent(table('Date,RAIN,AAPL,MSFT', steady, steady, steady));
    expect([Object.keys(symbols), warnings]).toEqual([['RAIN', 'AAPL', 'MSFT'], []]);
  });
});
