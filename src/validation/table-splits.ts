// The splitters, for a table of one's own.

import type * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { countBelow, range } from '../core/numeric/arrays.ts';
import { Random } from '../core/numeric/random.ts';
import { parseOptions } from '../core/parse-options.ts';
import { type DatedRows, type TableTimeline, tableTimeline, timeOf } from './dated-rows.ts';
import { splittingSchema } from './options.ts';
import { MIN_TRAINING } from './schedule.ts';
import { splitRows } from './splitters.ts';

const DEFAULT_FOLDS = 5;

/** The positions of the rows to learn from, and of those to test on. */
export interface Split {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

/** A kind of splitter with its options. Default: walk-forward in 5 folds. */
export type Splitter = z.input<typeof splittingSchema>;

/** The options of one kind. */
export type SplitOptions<Kind extends Splitter['kind']> = Omit<Extract<Splitter, { kind?: Kind }>, 'kind'>;

/** The splits that have rows on both sides, as positions in the timeline. */
export function splitTimeline(timeline: TableTimeline, splitter: Splitter, subject: string): Split[] {
  const { testFrom, seed, ...options } = parseOptions(splittingSchema, splitter, subject);
  const { calendar, day, isNumbered } = timeline;
  const isScheduled = options.kind === 'walk-forward' && options.refit !== undefined;
  if (isScheduled && options.folds) throw new InputError(`${subject}: give folds or refit, not both.`);
  if (isScheduled && isNumbered)
    throw new InputError(`${subject}: refit follows the calendar, so give dates as Dates or ISO text, or use folds.`);
  if (options.kind === 'walk-forward' && !isScheduled) options.folds ??= DEFAULT_FOLDS;

  const firstTestDay = testFrom === undefined ? 0 : countBelow(calendar, timeOf('testFrom', testFrom, isNumbered));
  if (testFrom !== undefined && firstTestDay === 0)
    throw new InputError(
      `${subject}: testFrom leaves no earlier date to learn from. Choose a later one, or leave it out.`,
    );
  const setting = { timeline, firstTestDay, random: new Random(seed), rows: () => range(0, day.length) };
  const splits = splitRows(options, setting)
    .map((fold) => ({ train: fold.train(), test: fold.test().filter((row) => day[row] >= firstTestDay) }))
    .filter(({ train, test }) => train.length > 0 && test.length > 0);
  if (splits.length > 0) return splits;
  const cure = isScheduled
    ? `refit waits for ${MIN_TRAINING.days} dates and ${MIN_TRAINING.rows} rows to learn from. Use folds in its place.`
    : 'Give more dates, fewer folds, a shorter horizon or an earlier testFrom.';
  throw new InputError(`${subject}: these ${calendar.length} dates leave no fold with rows on both sides. ${cure}`);
}

function splitTable(subject: string, timeline: TableTimeline, splitter: Splitter): Split[] {
  const inTable = (rows: Int32Array) => rows.map((row) => timeline.order[row]);
  return splitTimeline(timeline, splitter, subject).map(({ train, test }) => ({
    train: inTable(train),
    test: inTable(test),
  }));
}

const undated = (rowCount: number) => {
  if (Number.isInteger(rowCount) && rowCount > 0) return tableTimeline({ dates: range(0, rowCount), horizon: 0 });
  throw new InputError('Give the number of rows first, such as kFold(x.length, { folds: 5 }).');
};

/**
 * Tests each period on the rows whose labels had ended before it. Each side lists its rows in order of date.
 *
 * @example
 * const dates = Array.from({ length: 60 }, (_, day) => new Date(Date.UTC(2024, 0, 1 + day)));
 * for (const { train, test } of walkForward({ dates, horizon: 5 }, { folds: 3 })) console.log(train.length, test.length);
 */
export function walkForward(rows: DatedRows, options: SplitOptions<'walk-forward'> = {}): Split[] {
  return splitTable('walkForward', tableTimeline(rows), { ...options, kind: 'walk-forward' });
}

/**
 * One purged split, which tests the latest dates.
 *
 * @example
 * const dates = ['2024-01-02', '2024-01-03', '2024-01-04', '2024-01-05'];
 * console.log(holdout({ dates, horizon: 1 }, { testFrom: '2024-01-05' })); // Trains on rows 0 and 1.
 */
export function holdout(rows: DatedRows, options: SplitOptions<'holdout'> = {}): Split[] {
  return splitTable('holdout', tableTimeline(rows), { ...options, kind: 'holdout' });
}

/**
 * Tests each block of dates on the others, less the rows whose labels overlap it and an embargo after it.
 *
 * @example
 * const dates = Array.from({ length: 100 }, (_, day) => day);
 * console.log(purgedKFold({ dates, horizon: 5 }, { folds: 4, embargo: 2 }).length); // 4
 */
export function purgedKFold(rows: DatedRows, options: SplitOptions<'purged-k-fold'> = {}): Split[] {
  return splitTable('purgedKFold', tableTimeline(rows), { ...options, kind: 'purged-k-fold' });
}

/**
 * Purged k-fold over every choice of `testFolds` blocks.
 *
 * @example
 * const dates = Array.from({ length: 300 }, (_, day) => day);
 * console.log(combinatorialKFold({ dates, horizon: 5 }, { folds: 6, testFolds: 2 }).length); // 15
 */
export function combinatorialKFold(rows: DatedRows, options: SplitOptions<'combinatorial'> = {}): Split[] {
  return splitTable('combinatorialKFold', tableTimeline(rows), { ...options, kind: 'combinatorial' });
}

/**
 * Plain k-fold, for rows that are independent. On prices it leaks.
 *
 * @example
 * console.log(kFold(6, { folds: 3, shuffle: true, seed: 7 }));
 */
export function kFold(rowCount: number, options: Omit<SplitOptions<'k-fold'>, 'testFrom'> = {}): Split[] {
  return splitTable('kFold', undated(rowCount), { ...options, kind: 'k-fold' });
}

/**
 * One split at random, for rows that are independent. On prices it leaks.
 *
 * @example
 * console.log(shuffleSplit(10, { testShare: 0.2 }));
 */
export function shuffleSplit(rowCount: number, options: Omit<SplitOptions<'shuffled'>, 'testFrom'> = {}): Split[] {
  return splitTable('shuffleSplit', undated(rowCount), { ...options, kind: 'shuffled' });
}
