import { expect, test } from 'vitest';
import { forecastRanges } from '../../src/forecast/range/forecast-ranges.ts';
import { predictionsCsv } from '../../src/io/results/row-files.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { simulatedMarket } from '../support/market.ts';

const market = simulatedMarket({ stocks: 3, bars: 420 });
const QUICK = { learner: 'naive-bayes', features: ['move_20', 'return_20'] };

test("a study's ranges are those of forecastRanges, whatever its learner or label", async () => {
  const alone = forecastRanges(market, { testFrom: '2001-03-01' });
  for (const study of [QUICK, { ...QUICK, label: { kind: 'return' }, learner: 'ridge-regression' }]) {
    const { predictions } = await runStudy(market, { ...study, testFrom: '2001-03-01' });
    expect(alone).toMatchObject(predictions.ranges);
  }
});

test('predictions.csv gives the range after the signal', async () => {
  const result = await runStudy(market, QUICK);
  const [header, first] = [...predictionsCsv(result)].join('').split('\n');
  expect(header).toBe('date,symbol,p_sell,p_hold,p_buy,score,signal,volatility,q05,q25,q50,q75,q95');
  expect(first.split(',').slice(7).map(Number)).toEqual(
    Object.values(result.predictions.ranges).map(([value]) => value),
  );
});

test("class probabilities are the weighted mean of the range's and the learner's", async () => {
  const [learner, mixed, range] = await Promise.all(
    [0, 0.25, 1].map(async (rangeWeight) => (await runStudy(market, { ...QUICK, rangeWeight })).predictions),
  );
  expect([...mixed.outputs]).toEqual(
    Array.from(range.outputs, (p, i) => expect.closeTo(0.25 * p + 0.75 * learner.outputs[i], 12)),
  );
  expect(mixed.signal).toEqual(learner.signal);
  // A fall past -3% is likelier than one in four exactly where the lower quartile is below -3%.
  range.ranges.q25.forEach((quartile, row) => {
    expect(range.outputs[3 * row] > 0.25).toBe(quartile < -0.03);
  });
});

test('a row that several folds tested gets a range of the usual width', async () => {
  const widthOf = async (kind) => {
    const { q05, q95 } = (await runStudy(market, { ...QUICK, validation: { kind } })).predictions.ranges;
    return q95.reduce((total, high, row) => total + high - q05[row], 0) / q95.length;
  };
  expect((await widthOf('combinatorial')) / (await widthOf('purged-k-fold'))).toBeCloseTo(1, 1);
});
