import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../src/core/time.ts';
import { featureContexts } from '../../src/dataset/features/feature-context.ts';
import { featuresNamed } from '../../src/dataset/features/feature-sets.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { marketBefore } from '../../src/search/search-period.ts';

const daily = buildMarket(simulatePrices({ stocks: 1, bars: 160 }));
/** 18 bars a day, so that a slice is two bars. */
const intraday = buildMarket(simulatePrices({ stocks: 1, bars: 18 * 36, minutes: 80, volatility: 0.003 }));

function valuesOf(market, name, stock = market.stocks[0]) {
  const context = featureContexts(market)(stock);
  return featuresNamed([name], market).map((feature) => [...feature.compute(stock, context)]);
}

const average = (values) => values.reduce((a, b) => a + b) / values.length;

describe.each([
  'ohlc-signs',
  'cart-binary',
  'cart-numeric',
  'oscillators',
  'oscillator-history',
  'eigen-votes-1',
  'eigen-votes-2',
  'eigen-scores',
])('%s', (name) => {
  test.each([
    ['daily', daily, 131],
    ['intraday', intraday, 18 * 33 + 13],
  ])('on %s bars, later ones change no earlier value', (_, market, bars) => {
    const whole = valuesOf(market, name).map((values) => values.slice(0, bars));
    expect(valuesOf(marketBefore(market, bars), name)).toEqual(whole);
  });

  test('has values from the end of its warm-up', () => {
    const warmUps = featuresNamed([name], daily).map(({ warmUp = 0 }) => warmUp);
    for (const [i, values] of valuesOf(daily, name).entries()) expect(values[warmUps[i]]).not.toBeNaN();
  });
});

test('prices are negative (0), equal (1) or positive (2) against the close before', () => {
  const columns = { open: [10, 10, 12, 9], high: [10, 12, 12, 11], low: [10, 9, 11, 8], close: [10, 11, 11.00001, 10] };
  const stock = Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, Float64Array.from(values)]));
  expect(valuesOf(daily, 'ohlc-signs', stock)).toEqual([
    [NaN, NaN, 2, 1],
    [NaN, 1, 2, 0],
    [NaN, 2, 2, 1],
    [NaN, 0, 1, 0],
    [NaN, 2, 1, 0],
  ]);
});

test('the binary inputs are what their names say', () => {
  const { high, low, close } = daily.stocks[0];
  const trueRange = (bar) => Math.max(high[bar], close[bar - 1]) - Math.min(low[bar], close[bar - 1]);
  const last = (count, bar, valueAt) => Array.from({ length: count }, (_, i) => valueAt(bar - i));
  const atr = (bar) => (bar === 20 ? average(last(20, 20, trueRange)) : (19 * atr(bar - 1) + trueRange(bar)) / 20);
  const inputs = valuesOf(daily, 'cart-binary');
  for (let bar = 49; bar < close.length; bar++) {
    const moves = last(5, bar, (at) => close[at] / close[at - 1] - 1);
    const gaps = moves.map((move) => move - average(moves));
    const expected = [
      atr(bar) > average(last(20, bar, atr)),
      close[bar] > average(close.slice(bar - 19, bar + 1)),
      close[bar] > average(close.slice(bar - 49, bar + 1)),
      close[bar] > (high[bar] + low[bar]) / 2,
      average(gaps.slice(1).map((gap, i) => gap * gaps[i])) > 0,
    ];
    expect(inputs.map((values) => values[bar])).toEqual(expected.map(Number));
  }
});

test("the oscillators' history holds each earlier week's values, then how that week went", () => {
  const { close } = daily.stocks[0];
  const at = (name, bar) => valuesOf(daily, name).map((values) => values[bar]);
  const week = (bar) => [...at('oscillators', bar), Number(close[bar + 5] > close[bar])];
  expect(at('oscillator-history', 150).slice(0, 20)).toEqual([...at('oscillators', 150), ...week(145), ...week(140)]);
});

describe.each([
  ['daily', daily, 1, 1],
  ['intraday', intraday, 2, 18],
])('eigenvalue scores on %s bars', (_, market, barsInSlice, barsInDay) => {
  const { open, high, low, close, volume, time } = market.stocks[0];
  const bar = time.length - 1;
  const runs = Array.from({ length: 9 }, (_, i) => [bar + 1 - (9 - i) * barsInSlice, bar + 1 - (8 - i) * barsInSlice]);
  const x = new Matrix(
    runs.map(([from, to]) => [
      close[from - 1],
      open[from],
      Math.max(...high.slice(from, to)),
      Math.min(...low.slice(from, to)),
      close[to - 1],
    ]),
  );
  const largest = (matrix) => Math.max(...new EigenvalueDecomposition(matrix).realEigenvalues);
  const latest = (name) => valuesOf(market, name)[0][bar];

  test('scenario 1 is the largest eigenvalue of X Xᵀ', () => {
    expect(time[bar] - time[bar - barsInDay]).toBeGreaterThanOrEqual(DAY);
    expect(latest('eigen1') / largest(x.mmul(x.transpose()))).toBeCloseTo(1, 12);
  });

  test('scenario 2 is that of the Toeplitz matrix of autocorrelations', () => {
    const centred = x.clone().center('column');
    const products = centred.mmul(centred.transpose());
    const atLag = (lag) => runs.slice(lag).reduce((total, _, i) => total + products.get(i, i + lag), 0);
    const toeplitz = runs.map((_, i) => runs.map((_, j) => atLag(Math.abs(i - j)) / atLag(0)));
    expect(latest('eigen2')).toBeCloseTo(largest(toeplitz), 9);
  });

  test.each([1, 2])('the votes of scenario %i compare closing scores of earlier days', (scenario) => {
    const [scores] = valuesOf(market, `eigen${scenario}`);
    const votes = valuesOf(market, `eigen-votes-${scenario}`);
    for (const today of [0, 1, 2, 3].map((days) => bar - days * barsInDay)) {
      const month = Array.from({ length: 30 }, (_, i) => scores[today - (i + 1) * barsInDay]);
      const expected = [month[0], month[6], month[29], average(month)].map((level) => Number(scores[today] > level));
      expect(votes.map((values) => values[today])).toEqual(expected);
    }
  });

  test('purchases are the mean volume of the slices that rose', () => {
    const rising = runs.filter(([from, to]) => close[to - 1] > close[from - 1]);
    const totals = rising.map(([from, to]) => barsInSlice * average(volume.slice(from, to)));
    expect(latest('rising_volume')).toBeCloseTo(average(totals), 4);
  });
});
