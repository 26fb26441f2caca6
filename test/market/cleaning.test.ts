import { describe, expect, test } from 'vitest';
import { buildMarket } from '../../src/market/build-market.ts';
import { history, ohlcv, rounded } from './histories.ts';

function clean(raw, options) {
  const { stocks, warnings } = buildMarket([raw], options);
  return { ...stocks[0], warnings, tradable: [...stocks[0].tradable], suspect: [...stocks[0].suspect] };
}

const calm = [
  [100, 101, 99, 100, 1000],
  [100, 102, 99, 101, 1100],
  [101, 102, 99, 100, 900],
];
const named = (date, words) => expect.objectContaining({ date, message: expect.stringContaining(words) });

describe('a slipped decimal point', () => {
  test('in a high or low is mended, unless a rush of volume bears it out', () => {
    const { high, low } = clean(ohlcv([...calm, [100, 1010, 99, 100, 1000], [100, 101, 9.9, 100, 1000]]));
    expect([high[3], low[4]]).toEqual([100, 100]);
    expect(clean(ohlcv([...calm, [100, 500, 99, 100, 90_000]])).high[3]).toBe(500);
  });

  test('in a whole bar is not traded on, whatever its volume', () => {
    const stock = clean(ohlcv([...calm, [0.01, 0.02, 0.01, 0.01, 5e8], [100, 101, 99, 100, 1000]]));
    expect(stock).toMatchObject({ tradable: [1, 1, 1, 0, 1], suspect: [0, 0, 0, 1, 1] });
  });

  test('over several closes is in no label, going down or coming back', () => {
    expect(clean(history({ close: [50, 51, 5.1, 5.2, 5.1, 51, 52] })).suspect).toEqual([0, 0, 1, 0, 0, 1, 0]);
  });
});

describe('adjustment', () => {
  test('the whole bar follows the adjusted close, and the quoted close stays', () => {
    const { open, high, low, close, quotedClose } = clean(ohlcv([[100, 110, 90, 100, 1]], { adjClose: [50] }));
    expect([open[0], high[0], low[0], close[0], quotedClose[0]]).toEqual([50, 55, 45, 50, 100]);
  });

  test('adjust: false keeps quoted closes, even through a spin-off', () => {
    const spinOff = ohlcv([...calm, [30, 31, 29, 30, 1000]], { adjClose: [30, 30.3, 30, 30] });
    expect(rounded(clean(spinOff, { adjust: false }).close)).toEqual([100, 101, 100, 30]);
    expect(clean(spinOff)).toMatchObject({ close: spinOff.adjClose, warnings: [] });
  });

  test('a listed split that the prices lack is applied forwards, so that day returns 0%', () => {
    const stock = clean(history({ close: [400, 404, 101, 102], split: [1, 1, 4, 1], volume: [10, 10, 40, 44] }));
    expect([...stock.close]).toEqual([400, 404, 404, 408]);
    expect([...stock.volume]).toEqual([10, 10, 10, 11]);
    expect(stock).toMatchObject({ suspect: [0, 0, 0, 0], warnings: [named('2024-01-03', 'split of 4 for 1')] });
  });

  test.each([
    ['the closes', { close: [100, 101, 104] }],
    ['the adjusted closes', { close: [400, 404, 104], adjClose: [100, 101, 104] }],
  ])('a split that is already in %s is not applied again', (_, columns) => {
    expect([...clean(history({ ...columns, split: [1, 1, 4] })).close]).toEqual([100, 101, 104]);
  });

  test('an ordinary fall on the day of a small stock dividend stays', () => {
    expect([...clean(history({ close: [100, 96], split: [1, 1.05] })).close]).toEqual([100, 96]);
  });

  test("an adjusted close that jumps alone takes the close's return", () => {
    const stock = clean(history({ close: [100, 100, 102, 104], adjClose: [50, 50, 81.6, 83.2] }));
    expect(rounded(stock.close)).toEqual([50, 50, 51, 52]);
    expect(stock).toMatchObject({ suspect: [0, 0, 1, 0], warnings: [named('2024-01-03', 'adjusted close jumps')] });
  });

  test("a large dividend may hide in a month's rise", () => {
    const monthly = history({ dates: ['2024-01-01', '2024-02-01'], close: [100, 101], adjClose: [90, 101] });
    expect([...clean(monthly).close]).toEqual([90, 101]);
  });

  test('adjusted closes that are missing or below zero cost no bar', () => {
    const stock = clean(history({ close: [10, 11, 12, 13, 14], adjClose: [-1, -1.1, 0.012, NaN, 0.014] }));
    expect(rounded(stock.close)).toEqual([10, 11, 12, 13, 14]);
  });

  test('clean prices are not copied', () => {
    const raw = ohlcv(calm);
    const stock = clean(raw);
    for (const name of ['open', 'high', 'low', 'close', 'volume']) expect(stock[name].buffer).toBe(raw[name].buffer);
  });
});

describe('rows and bars', () => {
  test('placeholders for a close are named as unusable', () => {
    const { close, warnings } = clean(history({ close: [-9999, 0, 1, 2] }));
    expect([...close]).toEqual([1, 2]);
    expect(warnings[0]).toEqual(named('2024-01-01', 'unusable; the row is left out (2 bars, the last on 2024-01-02)'));
  });

  test('of repeated dates the last with a close is used', () => {
    const dates = ['2024-01-01', '2024-01-01', '2024-01-01', '2024-01-02'];
    expect([...clean(history({ dates, close: [10, 11, NaN, 12] })).close]).toEqual([11, 12]);
  });

  test.each([
    ['a range too narrow is widened', [98, 101, 99, 102], [98, 102, 98, 102]],
    ['a swapped high and low are put right', [100, 99, 102, 101], [100, 102, 99, 101]],
    ['a zero open becomes the close', [0, 102, 99, 101], [101, 102, 99, 101]],
    ['an empty range is made from the open and close', [100, NaN, NaN, 101], [100, 101, 100, 101]],
    ['a high in the wrong unit is dropped', [100, 10200, 99, 101], [100, 101, 99, 101]],
    ['a close far outside a believable range is moved in', [100, 102, 99, 1010], [100, 102, 99, 102]],
    ['a range far from a believable close is dropped', [200, 204, 198, 101], [101, 101, 101, 101]],
  ])('%s', (_, written, mended) => {
    const { open, high, low, close, warnings } = clean(ohlcv([...calm, [...written, 1000]]));
    expect([open[3], high[3], low[3], close[3]]).toEqual(mended);
    expect(warnings.map(({ date }) => date)).toEqual(['2024-01-04']);
  });

  test('stale bars stay, cannot be traded, and void labels from the fifth to the catch-up', () => {
    const stock = clean(ohlcv([...calm, ...Array(6).fill([100, 100, 100, 100, 0]), ...calm.slice(1)]));
    expect(stock.tradable).toEqual([1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1]);
    expect(stock.suspect).toEqual([0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0]);
  });

  test('an index with no volume keeps its rows and can be traded', () => {
    const stock = clean(ohlcv(calm.map((row) => row.with(4, 0))));
    expect(stock).toMatchObject({
      has: { volume: false },
      tradable: [1, 1, 1],
      warnings: [named('2024-01-01', 'no volume')],
    });
    expect([...stock.volume]).toEqual([NaN, NaN, NaN]);
  });

  test.each([0, NaN])('volume that begins after a bar of %d counts from there', (none) => {
    const stock = clean(ohlcv(calm.with(0, calm[0].with(4, none))));
    expect(stock).toMatchObject({ has: { volume: true }, warnings: [named('2024-01-02', 'Volume begins')] });
    expect([...stock.volume]).toEqual([NaN, 1100, 900]);
  });

  test('a fund with flat bars and no volume can be traded', () => {
    expect(clean(ohlcv([10, 10.1, 10.2].map((price) => [price, price, price, price, 0]))).tradable).toEqual([1, 1, 1]);
  });

  test('labels do not span months without prices, but monthly bars are no break', () => {
    const close = [10, 10, 11, 11.5];
    const halted = history({ close, dates: ['2024-01-01', '2024-01-02', '2024-04-01', '2024-04-02'] });
    const monthly = history({ close, dates: ['2024-01-01', '2024-02-01', '2024-03-01', '2024-04-01'] });
    expect([clean(halted).suspect, clean(monthly).suspect]).toEqual([
      [0, 0, 1, 0],
      [0, 0, 0, 0],
    ]);
  });
});

describe('jumps', () => {
  test.each([
    [25, 4000],
    [1000, 100],
  ])('on the day of an unlisted split to %d, orders are sized by the new price', (price, volume) => {
    const stock = clean(ohlcv([...calm, [price, 1.01 * price, 0.99 * price, price, volume]]));
    expect(rounded(stock.close)).toEqual([100, 101, 100, 100]);
    expect(stock.quotedClose[3]).toBe(price);
  });

  test('a row 100 times too large is named, and reaches no label, trade or valuation', () => {
    const stock = clean(history({ close: [5.0, 5.1, 510, 5.2] }));
    expect(rounded(stock.close)).toEqual([5, 5.1, 5.1, 5.2]);
    expect(rounded(stock.quotedClose)).toEqual([5, 5.1, 5.1, 5.2]);
    expect(stock).toMatchObject({ tradable: [1, 1, 0, 1], suspect: [0, 0, 1, 1] });
    expect(stock.warnings[0]).toEqual(named('2024-01-03', '100 times larger'));
  });

  test('a stretch in pounds among pence keeps its own returns', () => {
    expect(rounded(clean(history({ close: [500, 5.1, 5.2, 5.3, 540] })).close)).toEqual([500, 510, 520, 530, 540]);
  });

  test('an unlisted split is taken out when the whole bar moves without news', () => {
    const stock = clean(ohlcv([...calm, [50.2, 51, 50, 50.5, 2400], [50.5, 52, 50, 51, 2000]]));
    expect(rounded(stock.close)).toEqual([100, 101, 100, 101, 102]);
  });

  test.each([
    ['a quiet fall by a third is a 3-for-2 split', [66, 67, 65, 66], 99],
    ['a stormy one stays', [66, 67, 62, 66], 66],
    ['a quiet rise by half stays, like a takeover bid', [150, 151, 149, 150], 150],
  ])('without volume, %s', (_, bar, close) => {
    expect(rounded(clean({ ...ohlcv([...calm, bar]), volume: undefined }).close)[3]).toBe(close);
  });

  test('a round ratio with the usual money traded is a split, even in a wide week', () => {
    expect(clean(ohlcv([...calm, [25.5, 28, 23, 24, 7000]])).close[3]).toBe(96);
  });

  test.each([
    ['a crash on heavy volume', [50, 52, 48, 50, 30_000]],
    ['a crash during the day', [98, 99, 45, 50, 2000]],
    ['a takeover bid', [200, 201, 199, 200, 40_000]],
    ['a fall to the daily limit', [70, 70, 70, 70, 300]],
  ])('%s stays', (_, bar) => {
    const stock = clean(ohlcv([...calm, bar]));
    expect([stock.close[3], stock.suspect[3], stock.tradable[3]]).toEqual([bar[3], 0, 1]);
  });

  test('with closes alone a crash stays, though nothing fills on it and no label spans it', () => {
    const stock = clean(history({ close: [100, 101, 37, 36] }));
    expect([...stock.close]).toEqual([100, 101, 37, 36]);
    expect(stock).toMatchObject({ tradable: [1, 1, 0, 1], suspect: [0, 0, 1, 0] });
  });

  test.each([
    ['a quote at which nothing traded', [200, 200, 200, 200, 0]],
    ['a close and high with a slipped digit', [100, 1010, 99, 1010, 1000]],
  ])('%s is held at the last close', (_, bar) => {
    const stock = clean(ohlcv([...calm, bar, [101, 103, 100, 102, 1000]]));
    expect(rounded(stock.close)).toEqual([100, 101, 100, 100, 102]);
    expect(stock).toMatchObject({ tradable: [1, 1, 1, 0, 1], suspect: [0, 0, 0, 1, 1] });
  });

  test('a bad tick that only the next bar reveals voids labels, and its undoing is not mistaken for a split', () => {
    const stock = clean(ohlcv([...calm, [100, 101, 50, 50, 1000], [100, 102, 99, 101, 1000]]));
    expect([...stock.close]).toEqual([100, 101, 100, 50, 101]);
    expect(stock.suspect).toEqual([0, 0, 0, 1, 1]);
  });
});
