import { expect, test } from 'vitest';
import { DAY } from '../../src/core/time.ts';
import { tradableReturns } from '../../src/dataset/moves.ts';
import { buildMarket } from '../../src/market/build-market.ts';

/** Each bar is [open, high, low, close, volume], or just a close. */
function returnsOf(bars, horizon) {
  const column = (k) => Float64Array.from(bars, (bar) => bar[k]);
  const time = Float64Array.from(bars, (_, bar) => bar * DAY);
  const prices = Array.isArray(bars[0])
    ? { open: column(0), high: column(1), low: column(2), close: column(3), volume: column(4) }
    : { close: Float64Array.from(bars) };
  return tradableReturns(buildMarket([{ symbol: 'A', time, ...prices }]).stocks[0], horizon).returns;
}

const SIGNAL = [99, 101, 98, 100, 900];
const LAST = [106, 109, 105, 108, 700];

test.each([
  ['the next open', [102, 105, 101, 104, 800], 102],
  ['the next close, where the open repeats the last close', [100, 105, 99, 104, 800], 104],
  ['the next close, where the open is missing', [NaN, 105, 101, 104, 800], 104],
  ['the open after a bar on which nothing traded', [100, 100, 100, 100, 0], 106],
  ['the open after a bar locked at its limit', [110, 110, 110, 110, 5], 106],
])('a return starts at %s', (_, next, entry) => {
  expect(returnsOf([SIGNAL, next, LAST], 2)[0]).toBeCloseTo(108 / entry - 1, 12);
});

test('with closes alone it starts at the next close, and lasts at least a bar', () => {
  const near = (move) => expect.closeTo(move, 12);
  expect([...returnsOf([100, 104, 102, 105], 2)]).toEqual([near(102 / 104 - 1), near(105 / 102 - 1), NaN, NaN]);
  expect([...returnsOf([100, 104, 102, 105], 1)]).toEqual([near(102 / 104 - 1), near(105 / 102 - 1), NaN, NaN]);
});

test('a signal that nobody could act on in time made nothing', () => {
  expect(returnsOf([SIGNAL, [110, 110, 110, 110, 5], [121, 121, 121, 121, 4]], 2)[0]).toBe(0);
});
