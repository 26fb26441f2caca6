import { expect, test } from 'vitest';
import { featureContexts } from '../../src/dataset/features/feature-context.ts';
import { featureValues } from '../../src/dataset/features/feature-matrix.ts';
import { featuresNamed } from '../../src/dataset/features/feature-sets.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { upTo } from '../support/market.ts';

function withVolumeFrom(first, bars) {
  const histories = simulatePrices({ stocks: 1, bars });
  histories[0].volume.fill(0, 0, first);
  return histories;
}

test('features that need volume are empty until it begins, and then have values', () => {
  const market = buildMarket(withVolumeFrom(100, 900));
  const [stock] = market.stocks;
  const features = featuresNamed(['default', 'paper-24'], market).filter(({ needs }) => needs?.includes('volume'));
  expect(features.length).toBeGreaterThan(5);
  for (const feature of features) {
    const values = featureValues(feature, stock, featureContexts(market)(stock));
    expect([feature.name, values.slice(0, 100).every(Number.isNaN), Number.isFinite(values[899])]).toEqual([
      feature.name,
      true,
      true,
    ]);
  }
});

test('volume that begins later changes no earlier forecast', async () => {
  const histories = withVolumeFrom(1100, 1300);
  const config = { testFrom: '2003-06-01', learner: { kind: 'extra-trees', trees: 10 } };
  const scoresOf = async (prices) => [...(await runStudy(buildMarket(prices), config)).predictions.score];
  const earlier = await scoresOf(upTo(histories, histories[0].time[1050]));
  expect(earlier.length).toBeGreaterThan(100);
  expect((await scoresOf(histories)).slice(0, earlier.length)).toEqual(earlier);
});
