import { describe, expect, test } from 'vitest';
import { formatTime } from '../../src/core/time.ts';
import { observe, withOutcomes, withTargets } from '../../src/dataset/dataset.ts';
import { labelSchema, makeLabel } from '../../src/dataset/labels.ts';
import { leaksOf, planFolds } from '../../src/study/folds.ts';
import { validationSchema } from '../../src/validation/options.ts';
import { simulatedMarket } from '../support/market.ts';

function datasetOf(simulation, horizon = 5) {
  const rows = observe(simulatedMarket({ stocks: 1, ...simulation }), [
    { name: 'close', compute: (stock) => stock.close },
  ]);
  return withTargets(withOutcomes(rows, horizon), makeLabel(labelSchema.parse({ horizon })));
}

const foldsOf = (dataset, options, firstTestDay = 0) =>
  planFolds(validationSchema.parse(options), dataset, firstTestDay, 1);

/** Runs of consecutive rows, such as "0-9 20-29". */
const spans = (rows) =>
  [...rows]
    .flatMap((row, i) =>
      rows[i - 1] === row - 1 ? [] : [`${row}-${rows.find((end, j) => j >= i && rows[j + 1] !== end + 1)}`],
    )
    .join(' ');

const drawn = (folds) => folds.map((fold) => `${spans(fold.train())} | ${spans(fold.test())}`);

describe('walk-forward', () => {
  // Weekdays from Monday 2000-01-03: 2001 starts at bar 260, 2002 at 521 and 2003 at 782.
  const dataset = datasetOf({ bars: 800 });

  test('each year is forecast from the rows whose labels had settled before it', () => {
    expect(drawn(foldsOf(dataset, { refit: 'year' }))).toEqual([
      '0-254 | 260-520',
      '0-515 | 521-781',
      '0-776 | 782-799',
    ]);
  });

  test('a rolling window forgets older rows', () => {
    expect(drawn(foldsOf(dataset, { refit: 'year', window: 100 }))[1]).toBe('421-515 | 521-781');
  });

  test('a later start drops forecasts but moves no cut-off', () => {
    expect(drawn(foldsOf(dataset, { refit: 'year' }, 600))).toEqual(['0-515 | 600-781', '0-776 | 782-799']);
  });

  const startsOf = (folds) => folds.map(({ key }) => formatTime(key)).join(' ');

  test('left to itself it starts once 200 outcomes are known, and refits by quarter until the history is three years old', () => {
    expect(startsOf(foldsOf(datasetOf({ bars: 1400 }), {}))).toBe(
      '2000-10-16 2001-01-01 2001-04-01 2001-07-01 2001-10-01 2002-01-01 2002-04-01 2002-07-01 2002-10-01 ' +
        '2003-01-01 2003-04-01 2004-01-01 2005-01-01',
    );
  });

  test('its yearly folds are those of a yearly schedule, seeds and all', () => {
    const long = datasetOf({ bars: 1400 });
    const [auto, yearly] = [{}, { refit: 'year' }].map((options) => foldsOf(long, options, 1100));
    expect([startsOf(auto), drawn(auto)]).toEqual([startsOf(yearly), drawn(yearly)]);
  });

  test('hourly bars are refitted daily for three weeks, and then each Monday', () => {
    expect(startsOf(foldsOf(datasetOf({ bars: 24 * 37, minutes: 60 }), {}))).toMatch(
      /^2000-01-12 2000-01-13 .* 2000-01-23 2000-01-24 2000-01-31 2000-02-07$/,
    );
  });

  test('with late listings and delistings, no training label ends on or after the first forecast', () => {
    const many = datasetOf({ stocks: 8, bars: 900, turnover: 0.5 }, 10);
    for (const fold of foldsOf(many, {})) {
      const labelEnd = (row) => many.market.stocks[many.stock[row]].day[many.bar[row] + 10];
      expect(Math.max(...fold.train().map(labelEnd))).toBeLessThan(many.day[fold.test()[0]]);
    }
  });
});

describe('other splitters', () => {
  const dataset = datasetOf({ bars: 120 });

  test('a holdout is purged: with a 5-bar label and a first forecast at bar 100, no row after 95 trains', () => {
    expect(drawn(foldsOf(dataset, { kind: 'holdout' }, 100))).toEqual(['0-94 | 100-119']);
  });

  test('purged k-fold clears both sides of the test part, and an embargo after it', () => {
    expect(drawn(foldsOf(dataset, { kind: 'purged-k-fold', folds: 3, embargo: 2 }))).toEqual([
      '47-114 | 0-39',
      '0-34 87-114 | 40-79',
      '0-74 | 80-119',
    ]);
  });

  test('combinatorial folds test every pair of parts', () => {
    const folds = drawn(foldsOf(dataset, { kind: 'combinatorial', folds: 4, embargo: 0 }));
    expect(folds).toHaveLength(6);
    expect(folds).toContain('35-54 95-114 | 0-29 60-89');
  });

  test('shuffled k-fold tests each labelled row once, and is flagged', () => {
    const options = { kind: 'k-fold', folds: 4, shuffle: true };
    const folds = foldsOf(dataset, options);
    expect(spans(Int32Array.from(folds.flatMap((fold) => [...fold.test()])).sort())).toBe('0-114');
    expect(folds.every((fold) => fold.train().length + fold.test().length === 115)).toBe(true);
    expect(leaksOf(validationSchema.parse(options))).toHaveLength(1);
    expect(leaksOf(validationSchema.parse({}))).toEqual([]);
  });

  test('pruning leaves as many rows of each class', () => {
    const long = datasetOf({ bars: 1500 });
    const [fold] = foldsOf(long, { kind: 'shuffled', balance: 'prune' });
    const count = (rows, label) => rows.filter((row) => long.target[row] === label).length;
    const rarest = Math.min(...[0, 1, 2].map((label) => count([...long.target.keys()], label)));
    expect([0, 1, 2].map((label) => count([...fold.train(), ...fold.test()], label))).toEqual([rarest, rarest, rarest]);
  });

  test('test symbols are forecast and never learnt from', () => {
    const many = datasetOf({ stocks: 3, bars: 120 });
    const [fold] = foldsOf(many, { kind: 'holdout', testSymbols: ['SIM0002'] });
    const stocksIn = (rows) => [...new Set(rows.map((row) => many.stock[row]))];
    expect([stocksIn(fold.train()), stocksIn(fold.test())]).toEqual([[0, 2], [1]]);
  });
});
