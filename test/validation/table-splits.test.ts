import fc from 'fast-check';
import { expect, test } from 'vitest';
import { combinatorialKFold, holdout, kFold, purgedKFold, shuffleSplit, walkForward } from '../../src/learn.ts';
import oracle from './fixtures/validation.json';

const upTo = (length) => Array.from({ length }, (_, i) => i);
const drawn = (splits) => splits.map(({ train, test }) => `${train.join(' ')} | ${test.join(' ')}`);
const january = (day) => `2024-01-${String(day).padStart(2, '0')}`;

test("walk-forward has TimeSeriesSplit's folds, with the horizon as its gap", () => {
  const splits = walkForward({ dates: upTo(oracle.x.length), horizon: oracle.horizon });
  expect(splits.map(({ train, test }) => [train[0], train.at(-1), test[0], test.at(-1)])).toEqual(oracle.splits);
});

test('each splitter gives the folds written out by hand', () => {
  const rows = { dates: upTo(9), horizon: 1 };
  expect(drawn(walkForward(rows, { folds: 2 }))).toEqual(['0 1 | 3 4 5', '0 1 2 3 4 | 6 7 8']);
  expect(drawn(walkForward(rows, { folds: 2, testFrom: 5, window: 3 }))).toEqual(['2 3 | 5 6', '4 5 | 7 8']);
  expect(drawn(holdout(rows, { testShare: 1 / 3 }))).toEqual(['0 1 2 3 4 | 6 7 8']);
  expect(drawn(purgedKFold(rows, { folds: 3, embargo: 1 }))).toEqual([
    '5 6 7 8 | 0 1 2',
    '0 1 8 | 3 4 5',
    '0 1 2 3 4 | 6 7 8',
  ]);
  expect(drawn(combinatorialKFold(rows, { folds: 3, embargo: 0 }))).toEqual([
    '7 8 | 0 1 2 3 4 5',
    '4 | 0 1 2 6 7 8',
    '0 1 | 3 4 5 6 7 8',
  ]);
  expect(drawn(kFold(4, { folds: 2 }))).toEqual(['2 3 | 0 1', '0 1 | 2 3']);
  const [{ train, test }] = shuffleSplit(10, { testShare: 0.2 });
  expect([test.length, [...train, ...test].sort()]).toEqual([2, upTo(10)]);
});

test('dates may be text, Dates or numbers, in any order, with several rows to a date', () => {
  const days = [9, 2, 5, 3, 2, 9, 5, 3];
  const texts = days.map(january);
  const spellings = [texts, texts.map((text) => new Date(text)), texts.map((text) => `${text}T09:30:00-05:00`), days];
  for (const dates of spellings) {
    expect(drawn(holdout({ dates, horizon: 1 }, { testFrom: dates[0] }))).toEqual(['1 4 3 7 | 0 5']);
  }
});

test('a label that ends on the first test date is purged, and one that ends on a day off before it is not', () => {
  const rows = { dates: [2, 3, 4, 5, 8].map(january), labelEnd: [31, 8, 7, 5, 9].map(january) };
  expect(drawn(holdout(rows, { testFrom: january(8) }))).toEqual(['2 3 | 4']);
});

test("with symbols, the horizon counts each stock's own dates", () => {
  // B trades on even days alone, so the label of its day 2 ends on day 4.
  const rows = { dates: [0, 1, 2, 3, 4, 0, 2, 4], symbols: [...'AAAAABBB'], horizon: 1 };
  expect(drawn(holdout(rows, { testFrom: 4 }))).toEqual(['0 5 1 2 | 4 7']);
});

test('refit follows the calendar', () => {
  const dates = upTo(1000).map((day) => new Date(Date.UTC(2020, 0, 1 + day)));
  const splits = walkForward({ dates, horizon: 10 }, { refit: 'year' });
  expect(splits.map(({ train, test }) => [train.at(-1), test[0]])).toEqual([
    [355, 366],
    [720, 731],
  ]);
});

test('no training label ever overlaps a test label', () => {
  const row = fc.record({ date: fc.nat(150), span: fc.nat(6) });
  const holds = fc.property(fc.array(row, { minLength: 80, maxLength: 120 }), (table) => {
    const rows = { dates: table.map(({ date }) => date), labelEnd: table.map(({ date, span }) => date + span) };
    const isBefore = (a, b) => rows.labelEnd[a] < rows.dates[b];
    const inTime = [...walkForward(rows), ...holdout(rows)];
    const others = [...purgedKFold(rows, { embargo: 0 }), ...combinatorialKFold(rows, { embargo: 0 })];
    return (
      inTime.every(({ train, test }) => train.every((a) => test.every((b) => isBefore(a, b)))) &&
      others.every(({ train, test }) => train.every((a) => test.every((b) => isBefore(a, b) || isBefore(b, a))))
    );
  });
  fc.assert(holds, { seed: 21, numRuns: 40 });
});

test.each([
  [{ dates: upTo(50) }, {}, 'Give one of horizon'],
  [{ dates: upTo(50), horizon: -1 }, {}, 'horizon is -1'],
  [{ dates: ['01/02/2024'], horizon: 1 }, {}, 'year-month-day'],
  [{ dates: [1, '2024-01-02'], horizon: 1 }, {}, 'dates[1] is "2024-01-02"'],
  [{ dates: [new Date('never')], horizon: 1 }, {}, 'dates[0] is Invalid Date'],
  [{ dates: [1, 2], labelEnd: [1] }, {}, 'labelEnd has 1 values for 2 dates'],
  [{ dates: [1, 2], labelEnd: [1, 1] }, {}, 'labelEnd[1] is before dates[1]'],
  [{ dates: upTo(4), horizon: 1 }, {}, 'fewer folds'],
  [{ dates: upTo(50), horizon: 1 }, { testFrom: 0 }, 'no earlier date'],
  [{ dates: upTo(50), horizon: 1 }, { refit: 'year' }, 'refit follows the calendar'],
  [{ dates: [january(2)], horizon: 1 }, { refit: 'year' }, 'refit waits for 120 dates'],
  [{ dates: upTo(50), horizon: 1 }, { n_splits: 3 }, 'Ours is called "folds"'],
])('bad input %# is refused', (rows, options, words) => {
  expect(() => walkForward(rows, options)).toThrow(words);
});
