import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { signalsFrom } from '../../src/backtest/signal-rows.ts';
import { tradesCsv } from '../../src/io/results/row-files.ts';
import { universeGaps } from '../../src/live/universe-gaps.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { tradesTable } from '../../src/report/run/performance-blocks.ts';
import { chartedSignals } from '../../src/report/run/run-charts.ts';
import { shownTrade } from '../../src/report/run/run-detail.ts';
import { history, ohlcv, rounded } from './histories.ts';

const clean = (raw, options) => buildMarket([raw], options).stocks[0];
const messages = (...histories) =>
  buildMarket(histories)
    .warnings.map(({ message }) => message)
    .join('\n');
const bar = (price, volume = 1e6) => [price, 1.01 * price, 0.99 * price, price, volume];
const flat = (price, volume) => [price, price, price, price, volume];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const liquid = times(30, (i) => bar(100 + ((i + 1) % 2)));
const thin = times(30, (i) => flat(3, i % 3 === 0 ? 200 : 0));
const lastMove = ({ close }) => rounded([close.at(-1) / close.at(-2)])[0];

function trade(histories, records) {
  const market = buildMarket(histories);
  const signals = records.map(([date, symbol, signal]) => ({ date, symbol, signal }));
  return { market, ...backtest(market, signalsFrom(market, signals).signals, { cash: 1000, costBps: 0 }) };
}

describe('unlisted splits', () => {
  test.each([
    ['a thin stock that halves', [...thin, flat(1.5, 300)], 0.5],
    ['a thin stock that doubles', [...thin, flat(6, 100)], 2],
    [
      'a thin stock that recovers a recent price',
      [...thin, flat(0.5, 100), ...times(3, () => flat(0.5, 0)), flat(4, 50)],
      8,
    ],
    ['a busy stock that moves by two ticks', [...times(30, () => flat(0.04, 1e7)), flat(0.02, 2e7)], 0.5],
    ['a fall by no round ratio', [...liquid, bar(44, 2e6)], 0.44],
    ['a crash on the day after a rush of volume', [...liquid, bar(100, 6e7), [25, 26, 21, 25, 2e7]], 0.25],
    ['a stock that often moves by a fifth', [...times(60, (i) => bar(i % 2 ? 100 : 120)), bar(50, 2e6)], 0.5],
  ])('are not read into %s', (_, rows, move) => {
    expect(lastMove(clean(ohlcv(rows)))).toBe(move);
  });

  test.each([
    ['2 for 1', [...liquid, bar(50, 2e6)]],
    ['3 for 2', [...liquid, bar(100 / 1.5, 1.5e6)]],
    ['4 for 1 on a busy day', [...liquid, bar(25, 1.6e7)]],
    ['1 for 10', [...liquid, bar(1000, 1e5)]],
    ['1 for 10 in a thin stock, which would pay its holder 900%', [...thin, flat(30, 100)]],
  ])('%s is mended, unless inference is off', (_, rows) => {
    expect(lastMove(clean(ohlcv(rows)))).toBe(1);
    expect([...clean(ohlcv(rows), { inferSplits: false }).close]).toEqual(rows.map((row) => row[3]));
  });

  test('a doubtful fall stays a loss, outside every label and fill', () => {
    const stock = clean(ohlcv([...liquid, bar(60, 1.5e6)]));
    expect([lastMove(stock), stock.suspect[30], stock.tradable[30]]).toEqual([0.6, 1, 0]);
  });

  test('adjusted prices are not suspected of a 3-for-2 split', () => {
    const raw = ohlcv([...liquid, bar(66, 1.5e6)]);
    expect(lastMove(clean({ ...raw, adjClose: raw.close }))).toBe(0.66);
  });

  test('a file that has listed one split is taken to list them all', () => {
    const split = times(32, (i) => (i === 1 ? 2 : 1));
    expect(lastMove(clean(ohlcv([bar(200), ...liquid, bar(50, 2e6)], { split })))).toBe(0.5);
  });

  test('a listed split is applied with inference off', () => {
    const raw = history({ close: [100, 50], split: [1, 2] });
    expect([...clean(raw, { inferSplits: false }).close]).toEqual([100, 100]);
  });
});

describe('raw closes with listed splits and adjusted closes', () => {
  const raw = history({ close: [400, 404, 101, 102], adjClose: [90, 90.9, 90.9, 91.8], split: [1, 1, 4, 1] });

  test('follow the adjusted closes', () => {
    expect(buildMarket([raw])).toMatchObject({ stocks: [{ close: raw.adjClose, basis: 'adjusted' }], warnings: [] });
  });

  test('are still adjusted for the split without dividends', () => {
    expect([...clean(raw, { adjust: false }).close]).toEqual([400, 404, 404, 408]);
  });

  test('keep a stock dividend that a rise hides', () => {
    const bonus = history({ close: [110, 109], adjClose: [100, 109], split: [1, 1.1] });
    expect([...clean(bonus).close]).toEqual([100, 109]);
  });
});

describe('a false adjustment', () => {
  test('keeps the dividend listed on its day', () => {
    const raw = history({ close: [100, 98, 98], adjClose: [50, 80, 80], dividend: [0, 2, 0] });
    expect(rounded(clean(raw).close)).toEqual([50, 50, 50]);
  });

  test('keeps a dividend that falls on the day it is undone', () => {
    const raw = history({ close: [100, 100, 98], adjClose: [98, 160, 98] });
    expect(rounded(clean(raw).close)).toEqual([98, 98, 98]);
  });

  test('made twice leaves no larger step trusted, singly or in pairs', () => {
    const raw = history({ close: times(5, () => 100), adjClose: [20, 40, 80, 82, 84.05] });
    expect(rounded(clean(raw).close)).toEqual(times(5, () => 20));
  });

  test('keeps a later dividend of 4% that the day hides', () => {
    const raw = history({ close: [100, 100, 100], adjClose: [50, 80, 83.2] });
    expect(rounded(clean(raw).close)).toEqual([50, 50, 52]);
  });
});

describe('listed dividends', () => {
  const dividend = times(12, (i) => (i === 5 || i === 10 ? 0.5 : 0));
  const falling = [50, 50.01, 50, 50.01, 50, 49.5, 49.51, 49.5, 49.51, 49.5, 49, 49];
  const steady = times(12, (i) => 50 + 0.01 * (i % 2));

  test('are added to closes that fall by them', () => {
    expect(clean(history({ close: falling, dividend })).close[11]).toBeCloseTo(50, 10);
    expect(clean(history({ close: falling, dividend }), { adjust: false }).close[11]).toBe(49);
  });

  test('are not added to closes that include them, and that is said', () => {
    expect([...clean(history({ close: steady, dividend })).close]).toEqual(steady);
    expect(messages(history({ close: steady, dividend }))).toContain('may include it already');
  });

  test('are not added to adjusted closes', () => {
    expect([...clean(history({ close: falling, adjClose: steady, dividend })).close]).toEqual(steady);
  });

  test('are not read into the chance falls of a random walk', () => {
    for (const raw of simulatePrices({ stocks: 20, bars: 1000, seed: 3 })) {
      const paid = raw.close.map((price, i) => (i % 63 === 62 ? 0.007 * price : 0));
      expect(clean({ ...raw, dividend: paid }).close).toEqual(raw.close);
    }
  });
});

describe('prices adjusted by subtraction', () => {
  const subtracted = ohlcv([-0.4, -0.1, 0.2, 0.6].map((price) => [price, price + 0.05, price - 0.05, price, 1e6]));

  test('are refused when they start below zero, whichever dates are asked for', () => {
    expect(() => buildMarket([subtracted])).toThrow(/A: Prices start below zero.*subtracted/);
    expect(() => buildMarket([subtracted], { from: '2024-01-03' })).toThrow('subtracted');
  });

  test('are left out of a larger market by name', () => {
    const { stocks, warnings } = buildMarket([subtracted, ohlcv(liquid, { symbol: 'B' })]);
    expect(stocks.map(({ symbol }) => symbol)).toEqual(['B']);
    expect(warnings).toMatchObject([{ symbol: 'A', message: expect.stringContaining('left out') }]);
  });

  test('give true returns beside quoted closes', () => {
    const close = [20, 20.1, 20, 22, 21, 23.1];
    const stock = clean(history({ close, adjClose: close.map((price, i) => price - (i < 4 ? 8 : 7)) }));
    expect(rounded([3, 4, 5].map((i) => stock.close[i] / stock.close[i - 1]))).toEqual([1.1, 1, 1.1]);
  });
});

describe('prices below zero', () => {
  const before = [bar(20), bar(19)];

  test.each([
    ['a close', ohlcv([...before, [18, 18.5, -30, -25, 1e6], bar(10)])],
    ['a low', ohlcv([...before, [18, 18.5, -3, 6, 1e6], bar(10)])],
    ['a close with no range', history({ close: [20, 19, -37, 10] })],
  ])('%s that really traded is refused, so that no loss vanishes', (_, raw) => {
    expect(() => buildMarket([raw, ohlcv(liquid, { symbol: 'B' })])).toThrow(
      /below zero \(A on 2024-01-03\).*`data.to`/,
    );
    expect(clean(raw, { to: '2024-01-02' }).close).toHaveLength(2);
  });

  test.each([
    ['a zero', flat(0, 0)],
    ['a placeholder', flat(-9999, 0)],
    ['a placeholder in the close and low', [19, 19.5, -9999, -9999, 1e6]],
    ['a stray minus', [19, 19.5, 18.5, -19, 1e6]],
    ['a close at odds with its bar', [19, 19.5, 18.5, -5, 1e6]],
  ])('%s is only a bad row', (_, row) => {
    expect([...clean(ohlcv([...before, row, bar(20)])).close]).toEqual([20, 19, 20]);
  });
});

describe('a ticker that falls silent', () => {
  const returning = (year, price) =>
    ohlcv(
      [8, 8, 8, price, price, 1.1 * price].map((close) => bar(close)),
      {
        dates: ['2020-01-01', '2020-01-02', '2020-01-03', `${year}-09-01`, `${year}-09-02`, `${year}-09-03`],
      },
    );
  const symbols = (raw) => buildMarket([raw]).stocks.map(({ symbol }) => symbol);

  test.each([
    ['years later at a higher price', 2022, 50, ['A (to 2020-01-03)', 'A']],
    ['years later at a lower price', 2022, 2, ['A (to 2020-01-03)', 'A']],
    ['years later at its old price', 2022, 8.5, ['A']],
    ['after eight months at any price', 2020, 2, ['A']],
  ])('and returns %s', (_, year, price, expected) => {
    expect(symbols(returning(year, price))).toEqual(expected);
  });

  test('is not read into yearly bars', () => {
    const dates = ['2019-01-01', '2020-01-02', '2021-01-04', '2022-01-05'];
    expect(symbols(history({ dates, close: [10, 11, 25, 30] }))).toEqual(['A']);
  });

  test("takes each signal to the company of its date, and pays nobody the other's price", () => {
    const { trades } = trade(
      [returning(2022, 50)],
      [
        ['2020-01-01', 'A', 'buy'],
        ['2022-09-01', 'A', 'buy'],
      ],
    );
    expect(trades.find(({ symbol }) => symbol !== 'A')).toMatchObject({ entryPrice: 8, exitPrice: 8, pnl: 0 });
    const held = trade([returning(2022, 50)], [['2022-09-01', 'A', 'buy']]);
    expect(held.trades).toMatchObject([{ symbol: 'A', entryPrice: 50 }]);
  });

  test("leaves no gap in a saved model's universe", () => {
    const fitted = [
      { symbol: 'A (to 2020-01-03)', first: '2020-01-01', last: '2020-01-03' },
      { symbol: 'A', first: '2022-09-01', last: '2022-09-03' },
    ];
    const gaps = universeGaps(fitted, [returning(2022, 50)], Date.parse('2022-09-03'), new Set());
    expect(gaps).toEqual({ missing: [], behind: [], ended: [], shortened: [] });
  });

  test('keeps its sector and membership under both companies', () => {
    const extras = { sectors: new Map([['A', 'Energy']]), membership: [{ symbol: 'A', start: 0, end: Infinity }] };
    const { stocks } = buildMarket([returning(2022, 50)], {}, extras);
    expect(stocks.map(({ sector, member }) => [sector, member[0]])).toEqual(times(2, () => ['Energy', 1]));
  });
});

describe('what users see', () => {
  const orders = (from, to) => [
    [from, 'A', 'buy'],
    [to, 'A', 'sell'],
  ];
  const split = ohlcv([bar(100), bar(100), bar(25), bar(25), bar(25), bar(27.5)], { split: [1, 1, 4, 1, 1, 1] });
  const near = (value) => expect.closeTo(value, 6);

  test('a trade after a mend has the prices and shares of its day', () => {
    expect(trade([split], orders('2024-01-03', '2024-01-05')).trades).toMatchObject([
      { entryPrice: 25, exitPrice: 27.5, shares: near(40), pnl: near(100) },
    ]);
  });

  test('a trade across a split has both quotes, and its true profit', () => {
    expect(trade([split], orders('2024-01-01', '2024-01-05')).trades).toMatchObject([
      { entryPrice: 100, exitPrice: 27.5, shares: near(10), pnl: near(100), return: near(0.1) },
    ]);
  });

  test("on the file's adjusted prices, the quotes stand beside them and fill the list", () => {
    const raw = ohlcv(
      times(4, (i) => bar(100 + i)),
      { adjClose: [50, 50.5, 51, 51.5] },
    );
    const { trades } = trade([raw], orders('2024-01-01', '2024-01-03'));
    expect(trades).toMatchObject([{ entryPrice: 50.5, exitPrice: 51.5, quotedEntryPrice: 101, quotedExitPrice: 103 }]);
    expect([...tradesCsv(trades)].join('')).toMatch(/quoted_entry_price,quoted_exit_price\n.*,101,103\n/);
    expect(tradesTable(trades.map(shownTrade)).rows[0]).toEqual(expect.arrayContaining([101, 103, 9.90099]));
  });

  test('the chart of a mended stock is the file', () => {
    const result = trade([split], orders('2024-01-01', '2024-01-05'));
    const [{ bars, basis }] = chartedSignals(result.market, { day: [], stock: [], signal: [] }, result.trades, []);
    expect([basis, bars.close, bars.volume]).toEqual(['rescaled', split.close, split.volume]);
    expect(rounded(bars.candles.high)).toEqual(rounded(split.high));
  });
});
