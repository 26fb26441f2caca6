import { expect, test } from 'vitest';
import { formatTime } from '../../src/core/time.ts';
import { fewerFolds } from '../../src/search/search-period.ts';
import { prepareStudy } from '../../src/study/prepare.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { simulatedMarket } from '../support/market.ts';

const prepared = prepareStudy(simulatedMarket({ stocks: 1, bars: 4300 }), parseStudy({ features: 'move_5' }));

test('folds are joined into runs of about equal length, though the early ones are shorter', () => {
  // Tests run from November 2000 and the last model is due until 2017: four runs of four years.
  const starts = fewerFolds(prepared, 3).map(({ key }) => formatTime(key));
  expect(starts).toEqual(['2005-01-01', '2009-01-01', '2013-01-01']);
});

test.each([1, 5, prepared.folds.length - 1])('%i runs each test some rows, and leave no gap to the last', (count) => {
  const tests = fewerFolds(prepared, count).map((fold) => [...fold.test()]);
  expect(tests.filter((rows) => rows.length > 0)).toHaveLength(count);
  expect(tests.flat()).toEqual([...prepared.dataset.day.keys()].slice(tests[0][0]));
});
