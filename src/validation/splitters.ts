import type { Random } from '../core/numeric/random.ts';
import { type Fold, rowsKnownBy, rowsOfDays, type Timeline } from './fold.ts';
import { purgedFolds, unpurgedFold } from './k-fold.ts';
import type { Splitting } from './options.ts';
import { equalWindows, testWindows } from './schedule.ts';

interface Setting {
  readonly timeline: Timeline;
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

const splitters: { [Kind in Splitting['kind']]: Splitter<Extract<Splitting, { kind: Kind }>> } = {
  'walk-forward': {
    split({ refit, folds, window = Infinity }, { timeline, firstTestDay }) {
      const windows = folds ? equalWindows(timeline, folds, firstTestDay) : testWindows(timeline, refit ?? 'auto');
      return windows
        .filter(({ end }) => end > firstTestDay)
        .map(({ cutOff, end, startTime, endTime }) => ({
          key: startTime,
          refitTime: endTime,
          train: () => rowsKnownBy(timeline, cutOff, cutOff - window),
          test: () => rowsOfDays(timeline, Math.max(cutOff, firstTestDay), end),
        }));
    },
  },
  holdout: {
    split(options, { timeline, firstTestDay }) {
      const { calendar } = timeline;
      const cutOff = firstTestDay || holdoutDay(timeline, options.testShare);
      return [
        {
          key: calendar[cutOff],
          train: () => rowsKnownBy(timeline, cutOff),
          test: () => rowsOfDays(timeline, cutOff, calendar.length),
        },
      ];
    },
  },
  'purged-k-fold': {
    leak: LATER_YEARS,
    split: ({ folds, embargo }, { timeline }) => purgedFolds(timeline, { groups: folds, testGroups: 1, embargo }),
  },
  combinatorial: {
    leak: LATER_YEARS,
    split: ({ folds, testFolds, embargo }, { timeline }) =>
      purgedFolds(timeline, { groups: folds, testGroups: testFolds, embargo }),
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

function holdoutDay({ day, calendar }: Timeline, testShare: number): number {
  return Math.round(calendar.length - testShare * (calendar.length - day[0]));
}

/** The rows that the last fold learns from, or all where folds do not follow the calendar. */
export function lastTrainingRows(options: Splitting, timeline: Timeline, firstTestDay: number): Int32Array {
  if (options.kind === 'holdout') return rowsKnownBy(timeline, firstTestDay || holdoutDay(timeline, options.testShare));
  const last = options.kind === 'walk-forward' ? testWindows(timeline, options.refit ?? 'auto').at(-1) : undefined;
  return rowsKnownBy(timeline, last?.cutOff ?? timeline.calendar.length);
}

/** Why the results of this kind of validation could not have been traded, if they could not. */
export const leakOf = (kind: Splitting['kind']): string | undefined => splitters[kind].leak;

export const splitRows = (options: Splitting, setting: Setting): Fold[] =>
  splitters[options.kind].split(options as never, setting);
