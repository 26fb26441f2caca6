import pLimit from 'p-limit';
import * as z from 'zod';
import { executorFor } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { listable } from '../core/json.ts';
import { pick, positionsWhere, series } from '../core/numeric/arrays.ts';
import { deriveSeed, Random } from '../core/numeric/random.ts';
import { mean } from '../core/numeric/statistics.ts';
import { parseOptions } from '../core/parse-options.ts';
import { type ProgressOptions, stoppingTogether } from '../core/progress.ts';
import { checkedTrainingSet, checkOneForEach, type FeatureRows } from '../learn/checks.ts';
import { type Engine, type LearnerSpec, NO_CALL, type TrainingSet } from '../learn/definition.ts';
import { definitionOf, engineOn, likeliestClasses } from '../learn/engine.ts';
import { namesFor } from '../learn/explain/rules.ts';
import { namingOurs } from '../learn/foreign-options.ts';
import { type Importance, type ImportanceOptions, importanceSchema, shuffleColumns } from '../learn/importance.ts';
import { type LabelOf, labelled, type Predicted } from '../learn/labels.ts';
import { learner as checkedLearner, type FitOptions, taskOf } from '../learn/learner.ts';
import { constantForecast } from '../learn/targets.ts';
import { pickTrainingRows } from '../learn/training-set.ts';
import type { ClassLabel } from '../metrics/classes.ts';
import { type DatedRows, shownDates, tableTimeline } from './dated-rows.ts';
import { type Answers, scoreAnswers, type ValidationScores } from './scores.ts';
import { leakOf } from './splitters.ts';
import { type Split, type Splitter, splitTimeline } from './table-splits.ts';

export type CrossValidationOptions<Label extends ClassLabel = ClassLabel> = DatedRows &
  FitOptions<Label> &
  ProgressOptions & {
    /** How to split the rows. Default: purged walk-forward in 5 folds. */
    readonly validation?: Splitter;
    /** Also measures each column's permutation importance on each fold's test rows. */
    readonly importance?: boolean | ImportanceOptions;
    /** For the importances. Default: x0, x1, x2... */
    readonly featureNames?: readonly string[];
  };

/** Dates are ISO text, or numbers if they were given as numbers. */
export interface FoldResult {
  readonly trainRows: number;
  readonly testRows: number;
  readonly trainFrom: string | number;
  readonly trainTo: string | number;
  readonly testFrom: string | number;
  readonly testTo: string | number;
  readonly scores: ValidationScores;
}

/** `rows`, `dates`, `fold`, `truth` and `predicted` have an entry for each row that was tested, in order of date. */
export interface CrossValidation<Label extends ClassLabel = ClassLabel> {
  readonly learner: LearnerSpec;
  /** Of all the predictions together. */
  readonly scores: ValidationScores;
  readonly folds: readonly FoldResult[];
  /** Why these scores could not have been had in trading; empty if they could. */
  readonly leaks: readonly string[];
  /** The class of each column of `probabilities`. Empty for a regression. */
  readonly classes: readonly Label[];
  /** Positions in `x`. */
  readonly rows: Int32Array;
  readonly dates: readonly (string | number)[];
  /** Position among `folds`; the last, if several tested the row. */
  readonly fold: Int32Array;
  readonly truth: Predicted<Label>;
  /** As `model.predict` gives them. */
  readonly predicted: Predicted<Label | null>;
  /** One for each class, row after row. Empty for a regression. */
  readonly probabilities: Float64Array;
  /** For each column, the mean over the folds. Empty unless `importance` was asked for. */
  readonly importances: readonly (Importance & { readonly name: string })[];
}

const CHECKED_ELSEWHERE =
  'dates horizon labelEnd symbols validation featureNames weights classes threads executor signal onProgress';

const optionsSchema = z.strictObject(
  {
    ...Object.fromEntries(CHECKED_ELSEWHERE.split(' ').map((name) => [name, z.unknown().optional()])),
    importance: z.preprocess((given) => (given === true ? {} : given || undefined), importanceSchema.optional()),
  },
  namingOurs,
);

interface TestedFold extends Answers {
  readonly test: Int32Array;
  readonly importances: readonly Importance[];
}

interface Testing {
  readonly spec: LearnerSpec;
  readonly data: TrainingSet;
  readonly importance?: Required<ImportanceOptions>;
  readonly engine: Engine;
  readonly signal: AbortSignal;
}

/** The model is the one that `learner.fit` gives on these rows, except that wrappers hold rows out by date, purged. */
async function testFold(
  { train, test }: Split,
  { spec, data, importance, engine, signal }: Testing,
): Promise<TestedFold> {
  signal.throwIfAborted();
  const split = { train: pickTrainingRows(data, train), validation: pickTrainingRows(data, test) };
  if (split.train.weights?.every((weight) => weight === 0))
    throw new InputError("Every weight among one fold's training rows is 0. Leave those rows out.");
  const { x, y: truth, classCount } = split.validation;
  const model = await engine.fit(spec, split.train, 1);
  const outputs = await engine.outputs(model, x);
  const likeliest = classCount > 0 ? likeliestClasses(outputs, classCount) : outputs;
  const predicted = definitionOf(spec).decide ? await engine.predict(model, x) : likeliest;
  const constant = constantForecast(split.train);
  const baseline = series(outputs.length, (cell) => constant[cell % constant.length]);
  const answers = { test, truth, predicted, outputs, baseline };
  if (!importance) return { ...answers, importances: [] };
  const random = new Random(deriveSeed(importance.seed, test[0]));
  const unweighted = { ...split, validation: { ...split.validation, weights: undefined } };
  const { importances } = await shuffleColumns(model, unweighted, { ...importance, random, signal }, engine);
  return { ...answers, importances };
}

/** A row that several folds tested gets the mean of their outputs, and abstains if any of them did. */
function pooled(folds: readonly TestedFold[], { y, classCount }: TrainingSet) {
  const timesTested = new Uint16Array(y.length);
  for (const { test } of folds) for (const row of test) timesTested[row]++;
  const rows = positionsWhere(y.length, (row) => timesTested[row] > 0);
  const positionOf = new Int32Array(y.length);
  rows.forEach((row, position) => {
    positionOf[row] = position;
  });

  const width = Math.max(1, classCount);
  const [outputs, baseline] = [new Float64Array(rows.length * width), new Float64Array(rows.length * width)];
  const [calls, fold] = [new Float64Array(rows.length), new Int32Array(rows.length)];
  folds.forEach((tested, index) => {
    tested.test.forEach((row, i) => {
      const at = positionOf[row];
      for (let k = 0; k < width; k++) {
        outputs[at * width + k] += tested.outputs[i * width + k] / timesTested[row];
        baseline[at * width + k] += tested.baseline[i * width + k] / timesTested[row];
      }
      if (calls[at] !== NO_CALL) calls[at] = tested.predicted[i];
      fold[at] = index;
    });
  });
  const isSettled = (at: number) => timesTested[rows[at]] === 1 || calls[at] === NO_CALL;
  const predicted =
    classCount > 0 ? likeliestClasses(outputs, classCount).map((k, at) => (isSettled(at) ? calls[at] : k)) : outputs;
  return { rows, fold, truth: pick(y, rows), predicted, outputs, baseline };
}

/** Over all folds' shuffles, by the law of total variance: the mean variance within a fold plus that of their means. */
function pooledImportance(byFold: readonly Importance[]): Importance {
  const overall = mean(byFold.map((fold) => fold.mean));
  const variance = mean(byFold.map((fold) => fold.deviation ** 2 + (fold.mean - overall) ** 2));
  return { mean: overall, deviation: Math.sqrt(variance) };
}

/**
 * Fits and tests a learner on each fold of a dated table, purging the training rows whose labels overlap the test rows.
 *
 * @example
 * const dates = Array.from({ length: 400 }, (_, day) => new Date(Date.UTC(2022, 0, 1 + day)));
 * const x = dates.map((_, day) => [Math.sin(day), Math.cos(5 * day)]);
 * const y = x.map(([first]) => (first > 0 ? 'up' : 'down'));
 * const { scores, folds } = await crossValidate(extraTrees(), x, y, { dates, horizon: 5 });
 * console.log(scores.auc, folds[0].scores.logLoss);
 */
export async function crossValidate<Label extends ClassLabel>(
  learner: LearnerSpec | string,
  x: FeatureRows,
  y: ArrayLike<Label>,
  options: CrossValidationOptions<NoInfer<LabelOf<Label>>>,
): Promise<CrossValidation<LabelOf<Label>>> {
  const { importance } = parseOptions(optionsSchema, options ?? {}, 'crossValidate');
  const spec: LearnerSpec = { ...checkedLearner(learner) };
  const timeline = tableTimeline(options ?? {});
  const { classes, ...given } = checkedTrainingSet(taskOf(spec), x, y, options);
  const { classCount } = given;
  checkOneForEach('dates', options.dates, given.x.rowCount);
  const { validation = {}, onProgress } = options;
  const { featureNames } = namesFor({ spec, classCount, columnCount: given.x.columnCount, state: null }, options);
  const { order, day, labelEnd } = timeline;
  const data = { ...pickTrainingRows(given, order), time: { at: day, known: labelEnd } };
  const splits = splitTimeline(timeline, validation, 'validation');

  const progress = { stage: 'Fitting and testing', done: 0, total: splits.length };
  onProgress?.({ ...progress });
  const tested = await stoppingTogether(options.signal, (signal) => {
    const engine = engineOn(executorFor(options, signal));
    // The latest folds are the largest: starting with them leaves the small ones to fill the gaps at the end.
    return pLimit(engine.executor.slots).map(splits.toReversed(), async (split) => {
      const fold = await testFold(split, { spec, data, importance, engine, signal });
      onProgress?.({ ...progress, done: ++progress.done });
      return fold;
    });
  });
  tested.reverse();

  const calendar = shownDates(timeline);
  const dateOf = (row: number) => calendar[day[row]];
  const all = pooled(tested, data);
  const leak = leakOf(validation.kind ?? 'walk-forward');
  function asGiven<Labels>(positions: Float64Array): Labels {
    const labels = labelled(positions, { classes });
    return (Array.isArray(labels) ? labels : listable(labels)) as Labels;
  }
  return {
    learner: spec,
    scores: scoreAnswers(all, classCount),
    folds: splits.map(({ train, test }, i) => ({
      trainRows: train.length,
      testRows: test.length,
      trainFrom: dateOf(train[0]),
      trainTo: dateOf(train[train.length - 1]),
      testFrom: dateOf(test[0]),
      testTo: dateOf(test[test.length - 1]),
      scores: scoreAnswers(tested[i], classCount),
    })),
    leaks: leak ? [leak] : [],
    classes: classes as LabelOf<Label>[],
    rows: listable(pick(order, all.rows)),
    dates: Array.from(all.rows, dateOf),
    fold: listable(all.fold),
    truth: asGiven(all.truth),
    predicted: asGiven(all.predicted),
    probabilities: listable(classCount > 0 ? all.outputs : new Float64Array()),
    importances: (importance ? featureNames : []).map((name, column) => ({
      name,
      ...pooledImportance(tested.map(({ importances }) => importances[column])),
    })),
  };
}
