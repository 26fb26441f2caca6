import { expect, test } from 'vitest';
import { correlation, mean } from '../../src/core/numeric/statistics.ts';
import { simulatePrices } from '../../src/market/simulate.ts';

const moves = ({ close }) => Array.from(close.slice(1), (price, bar) => Math.log(price / close[bar]));
const overStocks = (options, figure) => mean(simulatePrices({ stocks: 20, bars: 3000, ...options }).map(figure));

function clustering(history) {
  const sizes = moves(history).map(Math.abs);
  return correlation(sizes.slice(1), sizes.slice(0, -1));
}

function momentum({ close }) {
  const bars = Array.from({ length: close.length - 30 }, (_, i) => i + 20);
  return correlation(
    bars.map((bar) => close[bar] / close[bar - 20]),
    bars.map((bar) => close[bar + 10] / close[bar]),
  );
}

test('a seed fixes the prices, and every bar is possible', () => {
  const [stock] = simulatePrices({ seed: 3, bars: 300 });
  expect(simulatePrices({ seed: 3, bars: 300 })[0]).toEqual(stock);
  expect(
    stock.close.every((close, bar) => stock.low[bar] <= Math.min(close, stock.open[bar]) && stock.high[bar] >= close),
  ).toBe(true);
});

test('volatility clusters unless that is turned off', () => {
  expect(overStocks({}, clustering)).toBeGreaterThan(0.1);
  expect(Math.abs(overStocks({ clustering: false }, clustering))).toBeLessThan(0.02);
});

test('stocks share the market factor', () => {
  const [a, b] = simulatePrices({ marketShare: 0.5, clustering: false, bars: 5000 }).map(moves);
  expect(correlation(a, b)).toBeCloseTo(0.5, 1);
});

test('the planted signal is momentum, and there is none without it', () => {
  expect(overStocks({ signal: 0.1, marketShare: 0 }, momentum)).toBeGreaterThan(0.07);
  expect(Math.abs(overStocks({ marketShare: 0 }, momentum))).toBeLessThan(0.04);
});

test('with turnover, some stocks list late and some end early', () => {
  const stocks = simulatePrices({ stocks: 20, bars: 200, turnover: 0.5 });
  expect(new Set(stocks.map(({ time }) => time[0])).size).toBeGreaterThan(3);
  expect(new Set(stocks.map(({ time }) => time.at(-1))).size).toBeGreaterThan(3);
});

const lagged = (a, b) => correlation(a.slice(1), b.slice(0, -1));

test("a spread makes closes bounce as Roll's formula says", () => {
  // With moves of deviation σ and a spread s, the autocorrelation is −(s²/4) / (σ² + s²/2).
  const options = { stocks: 1, bars: 20_000, clustering: false };
  const [plain, quoted] = [0, 0.03].map((spread) => moves(simulatePrices({ ...options, spread })[0]));
  const variance = mean(plain.map((move) => move ** 2));
  expect(lagged(quoted, quoted)).toBeCloseTo(-(0.03 ** 2 / 4) / (variance + 0.03 ** 2 / 2), 1);
});

test('a market that closes early follows the late one a day behind, all of it by the open', () => {
  const [late, early] = simulatePrices({
    stocks: 2,
    bars: 20_000,
    marketShare: 0.6,
    clustering: false,
    staggeredCloses: true,
  });
  expect(lagged(moves(early), moves(late))).toBeCloseTo((0.6 * 14) / 24, 1);
  const sessions = Array.from(early.close.slice(1), (close, bar) => Math.log(close / early.open[bar + 1]));
  expect(Math.abs(lagged(sessions, moves(late)))).toBeLessThan(0.02);
});

test('opens can be copies, and bars can pass with no trade', () => {
  const [{ open, close, high, volume }] = simulatePrices({ copiedOpens: true, untraded: 0.3, volume: 500 });
  expect(open.slice(1)).toEqual(close.slice(0, -1));
  const idle = [...volume.keys()].filter((bar) => volume[bar] === 0);
  expect(idle.length / volume.length).toBeCloseTo(0.3, 1);
  expect(idle.every((bar) => close[bar] === open[bar] && high[bar] === open[bar])).toBe(true);
});
