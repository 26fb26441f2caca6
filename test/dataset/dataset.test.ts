import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NEVER, observe, withOutcomes, withTargets } from '../../src/dataset/dataset.ts';
import { defaultFeatures } from '../../src/dataset/features/default-features.ts';
import { featuresAllowedBy, featuresNamed } from '../../src/dataset/features/feature-sets.ts';
import { echo } from '../../src/dataset/features/stock-series.ts';
import { labelSchema, makeLabel, withThresholds } from '../../src/dataset/labels.ts';
import { forwardReturns } from '../../src/dataset/moves.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { marketOfCloses, simulatedMarket, upTo } from '../support/market.ts';

const close = { name: 'close', compute: (stock) => stock.close };

function labelled(closes, options) {
  const label = makeLabel(labelSchema.parse(options));
  return withTargets(withOutcomes(observe(marketOfCloses({ A: closes }), [close]), label.horizon), label);
}

describe('labels', () => {
  test('a move is a sell below -3%, a buy above +4% and a hold between', () => {
    expect([...labelled([100, 96, 100, 103.9, 101], { horizon: 1 }).target]).toEqual([0, 2, 1, 1, NaN]);
  });

  test('rows whose outcome is still open are kept, with no label', () => {
    const { target, labelEnd } = labelled([1, 1.02, 1.03, 1.04], { kind: 'direction', horizon: 2 });
    expect([...target]).toEqual([1, 1, NaN, NaN]);
    expect([...labelEnd]).toEqual([3, NEVER, NEVER, NEVER]);
  });

  test('return, price and long-term labels read the right bars', () => {
    expect(labelled([100, 90, 110], { kind: 'return', horizon: 2 }).target[0]).toBeCloseTo(0.1, 12);
    expect([...labelled([100, 90, 110], { kind: 'price' }).target]).toEqual([90, 110, NaN]);
    expect([...labelled([100, 90, 95, 91], { kind: 'direction', lookBack: 1 }).target]).toEqual([NaN, 0, 1, NaN]);
  });

  test('a doubted move voids exactly the labels that span it', () => {
    const stock = { close: new Float64Array(7).fill(1), suspect: Uint8Array.of(0, 0, 0, 1, 0, 0, 0) };
    expect([...forwardReturns(stock, 2)]).toEqual([0, NaN, NaN, 0, 0, NaN, NaN]);
  });

  test('thresholds that leave a class empty give way to the median fall and rise, unless the user chose them', () => {
    const tiny = Float64Array.from({ length: 101 }, (_, i) => (i - 50) / 10_200);
    expect(withThresholds(labelSchema.parse({}), tiny)).toMatchObject({ sellBelow: -0.0025, buyAbove: 0.0025 });
    expect(withThresholds(labelSchema.parse({ buyAbove: 0.05 }), tiny)).toMatchObject({
      sellBelow: -0.03,
      buyAbove: 0.05,
    });
    expect(
      withThresholds(
        labelSchema.parse({}),
        tiny.map((move) => 20 * move),
      ),
    ).toMatchObject({ buyAbove: 0.04 });
  });
});

describe('features', () => {
  const histories = simulatePrices({ stocks: 7, bars: 700, turnover: 0.3 });
  const whole = observe(buildMarket(histories), defaultFeatures);

  test('rows run by day, then stock, and ranks are taken within a day', () => {
    const market = marketOfCloses({ B: [20, 21], A: [10, 22], C: [30, 20] });
    const { day, stock, x } = observe(market, [{ ...close, rankedAcrossStocks: true }]);
    expect([[...day], [...stock]]).toEqual([
      [0, 0, 0, 1, 1, 1],
      [0, 1, 2, 0, 1, 2],
    ]);
    expect(Array.from(x.values, (rank) => Math.round(3 * rank) + 0)).toEqual([-1, 0, 1, 1, 0, -1]);
  });

  test('later bars never change the default features of earlier ones', () => {
    const property = fc.property(fc.integer({ min: 25, max: 690 }), (day) => {
      const { x } = observe(buildMarket(upTo(histories, whole.market.calendar[day])), defaultFeatures);
      expect(Buffer.from(x.values.buffer).equals(Buffer.from(whole.x.values.buffer, 0, x.values.byteLength))).toBe(
        true,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test('the default features ignore the scale of prices and of volume', () => {
    const times = (column, factor) => column.map((value) => value * factor);
    const scaled = histories.map(({ open, high, low, close, volume, ...rest }) => ({
      ...rest,
      open: times(open, 2 ** -20),
      high: times(high, 2 ** -20),
      low: times(low, 2 ** -20),
      close: times(close, 2 ** -20),
      volume: times(volume, 1024),
    }));
    const { values } = observe(buildMarket(scaled), defaultFeatures).x;
    expect(
      values.every(
        (value, cell) => Object.is(value, whole.x.values[cell]) || Math.abs(value - whole.x.values[cell]) < 1e-4,
      ),
    ).toBe(true);
  });

  test('an echo looks at the ten bars that lie a whole number of quarters before the next ten', () => {
    const windows = Float64Array.from({ length: 200 }, (_, bar) => bar);
    expect(echo(windows, [1, 2])[150]).toBe((160 - 63 + (160 - 126)) / 2);
    expect(echo(windows, [1, 2])[52]).toBeNaN();
  });

  test('without volume, volume features are left out with a notice and every row stays', () => {
    const market = buildMarket(histories.map((history) => ({ ...history, volume: history.volume.map(() => 0) })));
    const { features, notices } = featuresAllowedBy(market, defaultFeatures);
    expect(notices).toMatchObject([
      { code: 'features-left-out', message: expect.stringMatching(/no volume.*volume_5/) },
    ]);
    expect(observe(market, features).day.length).toBe(whole.day.length);
  });

  test('other markets enter as changes, and the user’s own columns as they are', () => {
    const [index, stock] = simulatePrices({ stocks: 2, bars: 50 });
    const ownColumns = [{ name: 'pe', time: Float64Array.of(0), values: Float64Array.of(12) }];
    const market = buildMarket([stock], {}, { series: [{ ...index, symbol: 'VIX' }], ownColumns });
    const features = featuresNamed(['extras'], market);
    expect(features.map(({ name }) => name)).toEqual([
      'VIX_change_1',
      'VIX_change_5',
      'VIX_change_20',
      'pe',
      'pe_rank',
    ]);
    expect(observe(market, features).x.values[3]).toBe(12);
  });

  test.each(['beta', 'rsi', 'default'])('an own column called %s takes no built-in name', (name) => {
    const ownColumns = [{ name, time: Float64Array.of(0), values: Float64Array.of(12) }];
    const market = buildMarket(simulatePrices({ stocks: 1, bars: 50 }), {}, { ownColumns });
    const features = featuresNamed(['default'], market);
    expect(features.slice(0, -2)).toEqual(defaultFeatures);
    expect(observe(market, featuresNamed([`my_${name}`], market)).x.values[0]).toBe(12);
  });

  test('a mistyped name, or a feature of the wrong length, is refused with its cure', () => {
    const market = simulatedMarket({ stocks: 1, bars: 30 });
    expect(() => featuresNamed(['paper24'], market)).toThrow('Did you mean "paper-24"?');
    expect(() => observe(market, [{ name: 'short', compute: () => [1] }])).toThrow('one number for each bar');
  });
});
