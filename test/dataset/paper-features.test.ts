import { describe, expect, test } from 'vitest';
import { featureContexts } from '../../src/dataset/features/feature-context.ts';
import { paper15, paper24 } from '../../src/dataset/features/paper-features.ts';
import reference from '../indicators/fixtures/reference.json';
import { bars, expectRecorded, mapValues } from '../indicators/reference.ts';

const valuesOf = (feature, stock) => [...feature.compute(stock, featureContexts({ stocks: [stock] })(stock))];

// pandas-ta starts these from other seeds, and rounds the STC as it goes.
const settling = {
  stc: { from: 120, digits: 5 },
  slope_stc: { from: 170, digits: 5 },
  adx: { from: 170, digits: 4 },
};

test('the sets have the columns of the paper', () => {
  expect(paper24.map(({ name }) => name)).toEqual(Object.keys(reference.features));
  expect(paper15.map(({ name }) => name).join(' ')).toBe(
    'macd tsi slope_stc cfo fwma adx boll_l boll_m boll_u pf_donchian slope_pfd ad slope_ad slope_a50 slope_a23',
  );
});

describe.each(paper24)('$name', (feature) => {
  const values = valuesOf(feature, bars);

  test('agrees with pandas-ta', () => {
    expectRecorded(values, reference.features[feature.name], { from: feature.warmUp, ...settling[feature.name] });
  });

  test('has a value from its declared warm-up on', () => {
    expect(values.map(Number.isFinite)).toEqual(values.map((_, bar) => bar >= feature.warmUp));
  });

  test('does not change with later bars', () => {
    expect(
      valuesOf(
        feature,
        mapValues(bars, (column) => column.slice(0, 99)),
      ),
    ).toEqual(values.slice(0, 99));
  });

  test.each([
    ['volume', ['volume']],
    ['range', ['high', 'low']],
    ['open', ['open']],
  ])('says whether it needs the %s, so that prices without it lose no rows', (need, columns) => {
    const lacking = mapValues(bars, (column, key) => (columns.includes(key) ? column.map(() => NaN) : column));
    expect(valuesOf(feature, lacking).every(Number.isNaN)).toBe(feature.needs?.includes(need) ?? false);
  });
});
