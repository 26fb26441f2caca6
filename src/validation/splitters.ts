import { InputError } from '../core/input-error.ts';
import { leak, type Notice } from '../core/notice.ts';
import { positionsWhere } from '../core/numeric/arrays.ts';
import { deriveSeed, Random } from '../core/numeric/random.ts';
import { suggest } from '../core/words.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { balancedRows, purgedFolds, unpurgedFold } from './cross-validation.ts';
import { type Fold, rowsKnownBy, rowsOfDays, type Timeline } from './fold.ts';
import type { Validation } from './options.ts';
import { testWindows } from './schedule.ts';

interface Setting {
  readonly dataset: Dataset;
  readonly firstTestDay: number;
  readonly random: Random;
  /** The labelled rows, balanced if that was asked for. */
  rows(): Int32Array;
}

interface Splitter<Options> {
  /** Why its results could not have been traded. */
  readonly leak?: string;
  split(options: Options, setting: Setting): Fold[];
}

const LATER_YEARS = 'Models learnt from years after those they forecast, so the forecasts could not have been traded.';
const NEIGHBOURS =
  'Test rows have neighbours in training that share most of their outcome, so the scores are inflated.';

const splitters: { [Kind in Validation['kind']]: Splitter<Extract<Validation, { kind: Kind }>> } = {
  'walk-forward': {
    split: ({ refit, window = Infinity }, { dataset, firstTestDay }) =>
      testWindows(dataset, refit)
        .filter(({ end }) => end > firstTestDay)
        .map(({ cutOff, end, startTime, endTime }) => ({
          key: startTime,
          refitTime: endTime,
          train: () => rowsKnownBy(dataset, cutOff, cutOff - window),
          test: () => rowsOfDays(dataset, Math.max(cutOff, firstTestDay), end),
        })),
  },
  holdout: {
    split(options, { dataset, firstTestDay }) {
      const { calendar } = dataset.market;
      const cutOff = firstTestDay || holdoutDay(dataset, options.testShare);
      return [
        {
          key: calendar[cutOff],
          train: () => rowsKnownBy(dataset, cutOff),
          test: () => rowsOfDays(dataset, cutOff, calendar.length),
        },
      ];
    },
  },
  'purged-k-fold': {
    leak: LATER_YEARS,
    split: ({ folds, embargo }, { dataset }) => purgedFolds(dataset, { groups: folds, testGroups: 1, embargo }),
  },
  combinatorial: {
    leak: LATER_YEARS,
    split: ({ folds, testFolds, embargo }, { dataset }) =>
      purgedFolds(dataset, { groups: folds, testGroups: testFolds, embargo }),
  },
  'k-fold': {
    leak: NEIGHBOURS,
    split({ folds, shuffle }, setting) {
      const rows = shuffle ? setting.random.shuffle(setting.rows()) : setting.rows();
      const edge = (fold: number) => Math.round((fold * rows.length) / folds);
      return Array.from({ length: folds }, (_, fold) => unpurgedFold(rows, edge(fold), edge(fold + 1)));
    },
  },
  shuffled: {
    leak: NEIGHBOURS,
    split({ testShare }, setting) {
      const rows = setting.random.shuffle(setting.rows());
      return [unpurgedFold(rows, 0, Math.ceil(testShare * rows.length))];
    },
  },
  'in-sample': {
    leak: 'The model is scored on the very rows it learnt from.',
    split: (_, { rows }) => [{ key: 0, train: rows, test: unpurgedFold(rows(), 0, Infinity).test }],
  },
};

const DEALS_ROWS: readonly Validation['kind'][] = ['k-fold', 'shuffled', 'in-sample'];

function holdoutDay({ day, market }: Timeline, testShare: number): number {
  return Math.round(market.calendar.length - testShare * (market.calendar.length - day[0]));
}

/** The rows that the last fold learns from, or all where folds do not follow the calendar. */
export function lastTrainingRows(options: Validation, timeline: Timeline, firstTestDay: number): Int32Array {
  if (options.kind === 'holdout') return rowsKnownBy(timeline, firstTestDay || holdoutDay(timeline, options.testShare));
  const last = options.kind === 'walk-forward' ? testWindows(timeline, options.refit).at(-1) : undefined;
  return rowsKnownBy(timeline, last?.cutOff ?? timeline.market.calendar.length);
}

/** Why the results of this validation could not have been traded; empty if they could. */
export function leaksOf({ kind, balance }: Validation): Notice[] {
  const reason = splitters[kind].leak;
  return [
    ...(reason ? [leak('split', reason)] : []),
    ...(balance === 'none'
      ? []
      : [leak('balancing', 'Test rows were chosen by their outcomes, to balance the classes.')]),
  ];
}

function testedStocks({ market }: Dataset, testSymbols: readonly string[]): boolean[] {
  const symbols = market.stocks.map(({ symbol }) => symbol);
  const unknown = testSymbols.find((symbol) => !symbols.includes(symbol));
  if (unknown)
    throw new InputError(`validation.testSymbols: there are no prices for "${unknown}". ${suggest(unknown, symbols)}`);
  return symbols.map((symbol) => testSymbols.includes(symbol));
}

export function planFolds(options: Validation, dataset: Dataset, firstTestDay: number, seed: number): Fold[] {
  const { balance, testSymbols, kind } = options;
  if (balance !== 'none' && dataset.classCount === 0)
    throw new InputError('validation.balance needs a label with classes. Remove it.');
  const isTested = testedStocks(dataset, testSymbols);
  const isLabelled = (row: number) => !Number.isNaN(dataset.target[row]);
  const balanced = (rows: Int32Array, key: number) =>
    balance === 'none'
      ? rows
      : balancedRows(keep(rows, isLabelled), dataset.target, balance, new Random(deriveSeed(seed, key)));
  const rows = () => balanced(positionsWhere(dataset.day.length, isLabelled), 0);
  // Splitters that deal rows balance before they deal, as the published studies did; the others balance each side.
  const balancedSide = DEALS_ROWS.includes(kind) ? (side: Int32Array) => side : balanced;

  const isTraining = (row: number) => !isTested[dataset.stock[row]] && isLabelled(row);
  const isTest = (row: number) =>
    dataset.day[row] >= firstTestDay && (testSymbols.length === 0 || isTested[dataset.stock[row]]);
  return splitters[kind]
    .split(options as never, { dataset, firstTestDay, random: new Random(seed), rows })
    .map((fold) => ({
      ...fold,
      train: () => balancedSide(keep(fold.train(), isTraining), fold.key),
      test: () => withoutRepeats(balancedSide(keep(fold.test(), isTest), fold.key)),
    }));
}

/** `filter`, without its detour through a plain array. */
function keep(rows: Int32Array, passes: (row: number, i: number) => boolean): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (passes(rows[i], i)) kept[count++] = rows[i];
  return kept.subarray(0, count);
}

/** Resampling repeats rows, but a row is forecast once. */
const withoutRepeats = (rows: Int32Array) => keep(rows, (row, i) => i === 0 || row !== rows[i - 1]);
