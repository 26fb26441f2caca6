import { describe, expect, test } from 'vitest';
import { DAY, formatTimes } from '../../src/core/time.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { history } from './histories.ts';

const close = [10, 10.1, 10.2, 10.3];
const stock = (symbol, rest = {}) => history({ symbol, close, ...rest });
const messages = ({ warnings }) => warnings.map(({ message }) => message).join('\n');
const at = (date) => Date.parse(date);

describe('the market', () => {
  test('stocks come in order of symbol, on the union of their dates', () => {
    const market = buildMarket([
      history({ symbol: 'B', close: [1, 1.1], dates: ['2024-01-02', '2024-01-04'] }),
      history({ symbol: 'A', close: [1, 1.1], dates: ['2024-01-01', '2024-01-02'] }),
    ]);
    expect(formatTimes(market.calendar)).toEqual(['2024-01-01', '2024-01-02', '2024-01-04']);
    expect(market.stocks.map(({ symbol, day }) => [symbol, ...day])).toEqual([
      ['A', 0, 1],
      ['B', 1, 2],
    ]);
  });

  test('from and to are both included', () => {
    expect([...buildMarket([stock('A')], { from: '2024-01-02', to: '2024-01-03' }).stocks[0].close]).toEqual([
      10.1, 10.2,
    ]);
  });

  test('a stock with no usable row is left out by name', () => {
    const market = buildMarket([stock('A'), history({ symbol: 'B', close: [0] })]);
    expect(market.stocks).toHaveLength(1);
    expect(market.warnings.at(-1)).toEqual({
      symbol: 'B',
      date: null,
      code: 'no-usable-prices',
      message: 'No usable prices; left out',
      severity: 'high',
    });
  });

  const [daily] = simulatePrices({ stocks: 1, bars: 20 });
  const spaced = (step) => ({ ...daily, symbol: 'B', time: daily.time.map((_, i) => daily.time[0] + i * step) });
  test.each([
    ['a symbol given twice', [stock('A'), stock('A')], {}, 'A is given twice'],
    ['rows out of order', [history({ close: [1, 2], dates: ['2024-01-02', '2024-01-01'] })], {}, 'oldest first'],
    ['uneven columns', [stock('A', { volume: [1] })], {}, 'volume must have one value'],
    ['dates that hold nothing', [stock('A')], { from: '2030-01-01' }, 'no prices from 2030-01-01'],
    ['daily with intraday bars', [daily, spaced(60_000)], {}, 'B has intraday bars but SIM0001 has daily bars'],
    ['daily with weekly bars', [daily, spaced(7 * DAY)], {}, 'B has weekly bars'],
  ])('refuses %s', (_, histories, options, message) => {
    expect(() => buildMarket(histories, options)).toThrow(message);
  });

  test('mixed currencies are named, by ticker ending or by the source, and pence count as pounds', () => {
    expect(messages(buildMarket([stock('SAP.DE'), stock('BP.L')]))).toContain('BP.L is in GBP, SAP.DE is in EUR');
    expect(messages(buildMarket([stock('A', { currency: 'CAD' }), stock('B', { currency: 'USD' })]))).toContain(
      'mixed',
    );
    expect(buildMarket([stock('BP.L', { currency: 'GBp' }), stock('VOD.L')]).warnings).toEqual([]);
    expect(buildMarket([stock('BRK.B'), stock('MSFT', { currency: 'USD' })]).warnings).toEqual([]);
  });

  test('exchanges that close hours apart are named', () => {
    expect(messages(buildMarket([stock('7203.T'), stock('F')]))).toContain('7203.T closes hours before F');
  });
});

describe('other markets', () => {
  const joined = (own, series, options) => [
    ...buildMarket([own], options, { series: [series] }).stocks[0].extras[series.symbol],
  ];
  const other = (symbol, rest = {}) => history({ symbol, close: [1, 2, -3, 4], ...rest });
  const [sameDay, nextBar] = [
    [1, 2, -3, 4],
    [NaN, 1, 2, -3],
  ];

  test.each([
    ['closes earlier counts that day', 'SAP.DE', '^N225', sameDay],
    ['is on the same exchange counts that day', 'SAP.DE', '^GDAXI', sameDay],
    ['closes later counts from the next bar', 'SAP.DE', '^GSPC', nextBar],
    ['trades around the clock counts from the next bar', 'AAPL.US', 'EURUSD=X', nextBar],
    ['has no known exchange counts from the next bar', 'AAPL.US', 'NIKKEI', nextBar],
    ['meets a stock with no known exchange counts from the next bar', 'TOYOTA', '^GSPC', nextBar],
  ])('a series that %s', (_, symbol, series, expected) => {
    expect(joined(stock(symbol), other(series))).toEqual(expected);
  });

  test('the market tells series from own columns by name', () => {
    expect(buildMarket([stock('A')], {}, { series: [other('OIL')] }).seriesNames).toEqual(['OIL']);
  });

  test('the user can say where a series trades', () => {
    expect(joined(stock('AAPL.US'), other('NIKKEI'), { exchanges: { NIKKEI: 'Asia/Tokyo' } })).toEqual(sameDay);
  });

  test('a weekly bar stamped on Monday is known once its week is over', () => {
    const weekly = history({ symbol: '^N225', close: [1, 2], dates: ['2023-12-25', '2024-01-01'] });
    expect(joined(stock('SAP.DE'), weekly)).toEqual([1, 1, 1, 1]);
  });

  test("intraday bars see yesterday's daily close, and only finished bars of a slower series", () => {
    const dates = ['09:00', '09:30', '10:00', '10:30'].map((clock) => `2024-01-02T${clock}:00`);
    const own = stock('SAP.DE', { dates });
    const hourly = history({ symbol: '^GDAXI', close: [1, 2], dates: [dates[0], dates[2]] });
    expect(joined(own, other('^GDAXI'))).toEqual([1, 1, 1, 1]);
    expect(joined(own, hourly)).toEqual([NaN, 1, 1, 2]);
    expect(joined({ ...own, isUtc: true }, hourly)).toEqual([NaN, NaN, NaN, NaN]);
  });
});

describe("the user's tables", () => {
  const eps = {
    name: 'eps',
    symbol: 'a',
    time: Float64Array.of(at('2024-01-01'), at('2024-01-03')),
    values: Float64Array.of(5, 6),
  };

  test('a figure counts from the bar after its publication, for its own stock alone', () => {
    const market = buildMarket([stock('A'), stock('B')], {}, { ownColumns: [eps] });
    expect(market.stocks.map(({ extras }) => [...extras.eps])).toEqual([
      [NaN, 5, 5, 6],
      [NaN, NaN, NaN, NaN],
    ]);
    expect(messages(market)).toBe('Your own columns have no rows for B');
  });

  test('two inputs cannot share a name', () => {
    expect(() => buildMarket([stock('A')], {}, { ownColumns: [eps, eps] })).toThrow('called "eps"');
  });

  test('a stock is a member from the day it joins until the day it leaves, and gaps in the list are named', () => {
    const membership = [
      { symbol: 'BRK.B', start: at('2024-01-02'), end: at('2024-01-04') },
      { symbol: 'GONE', start: -Infinity, end: Infinity },
    ];
    const market = buildMarket([stock('BRK-B'), stock('X')], {}, { membership });
    expect(market.stocks.map(({ member }) => [...member])).toEqual([
      [0, 1, 1, 0],
      [0, 0, 0, 0],
    ]);
    expect(messages(market)).toMatch(/never forecast or bought: X\n.*survivors.*GONE/);
    expect(() => buildMarket([stock('X')], {}, { membership })).toThrow('none of the stocks');
  });
});

test('a list that ends a symbol with a dot, as London does, names the same stock', () => {
  const membership = [{ symbol: 'AAA.', start: at('2024-01-02'), end: Infinity }];
  const { stocks } = buildMarket([stock('AAA')], {}, { membership, sectors: new Map([['AAA.', 'Oil']]) });
  expect([[...stocks[0].member], stocks[0].sector]).toEqual([[0, 1, 1, 1], 'Oil']);
});
