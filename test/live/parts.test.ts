import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { observe } from '../../src/dataset/dataset.ts';
import { featuresNamed } from '../../src/dataset/features/feature-sets.ts';
import { BarClock } from '../../src/io/bar-clock.ts';
import { readHoldings } from '../../src/io/holdings-file.ts';
import { observeNewcomers } from '../../src/live/newcomers.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { scratchFolder } from '../support/scratch.ts';

function holdings(text, options?) {
  const path = join(scratchFolder(), 'holdings.csv');
  writeFileSync(path, text);
  return readHoldings(path, ['AAPL', 'BRK-B'], options);
}

test("lots add up, at their average price and from the first date, and today's price is not taken for the entry", async () => {
  const text =
    'Symbol,Qty,Price,Avg cost,Acquired\nAAPL,10,1,100,2024-02-01\naapl,30,1,120,2024-01-15\nBRK.B,-2,1,,\n$CASH,500,,,\n';
  expect(await holdings(text)).toEqual({
    cash: 500,
    shares: { AAPL: 40, 'BRK-B': -2 },
    entries: { AAPL: { price: 115, date: '2024-01-15' }, 'BRK-B': {} },
  });
});

test.each([
  ['symbol,shares\nAAPL,1\n', 'how much cash'],
  ['symbol,shares\nAAPL,\nCASH,1\n', 'a number of shares'],
])('holdings that cannot be valued are refused: %j', async (text, words) => {
  await expect(holdings(text)).rejects.toThrow(words);
});

test('an account with no positions needs only its cash', async () => {
  expect(await holdings('symbol,shares\n', { cash: 9 })).toEqual({ cash: 9, shares: {}, entries: {} });
});

test('a newcomer is ranked as if it alone had joined the universe', () => {
  const histories = simulatePrices({ stocks: 8, bars: 60 });
  const [joined, both] = [buildMarket(histories.slice(0, 7)), buildMarket(histories)];
  const features = featuresNamed(['return_5_rank'], both);
  const universe = new Set(histories.slice(0, 6).map(({ symbol }) => symbol));
  const seventh = ({ x, stock }) => [...x.values].filter((_, row) => stock[row] === 6);
  expect(seventh(observeNewcomers(both, universe, features, 0))).toEqual(seventh(observe(joined, features)));
});

const stamps = (first, count, step) => Array.from({ length: count }, (_, i) => Date.parse(first) + i * step);
const HOUR = 3_600_000;
const session = (date) => stamps(`${date}T09:30Z`, 7, HOUR);

test.each([
  ['Tokyo', '7203.T', stamps('2024-01-08', 4, 24 * HOUR), '2024-01-12T06:59Z', '2024-01-12T07:01Z'],
  ['coins at weekends', 'BTC-USD', stamps('2024-01-01', 12, 24 * HOUR), '2024-01-13T23:00Z', '2024-01-14T01:00Z'],
  ['weeks stamped on Monday', 'A', stamps('2024-01-01', 3, 168 * HOUR), '2024-01-26T12:00Z', '2024-01-27T00:00Z'],
  [
    'hours, overnight',
    'A',
    [...session('2024-01-11'), ...session('2024-01-12')],
    '2024-01-15T15:00Z',
    '2024-01-15T16:00Z',
  ],
  [
    'hours, in session',
    'A',
    [...session('2024-01-11'), ...session('2024-01-12').slice(0, 2)],
    '2024-01-12T17:00Z',
    '2024-01-12T18:00Z',
  ],
])('prices go stale when the next bar ends: %s', (_, symbol, times, before, after) => {
  const clock = new BarClock({ symbol, time: Float64Array.from(times) });
  expect([before, after].map((moment) => clock.isOvertaken(times.at(-1), Date.parse(moment)))).toEqual([false, true]);
});
