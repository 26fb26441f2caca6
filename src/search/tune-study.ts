import * as z from 'zod';
import { executorFor } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import { entryOf } from '../dataset/features/feature-entries.ts';
import { featuresNamed } from '../dataset/features/feature-sets.ts';
import { defaultSpace } from '../learn/engine.ts';
import { type Candidate, searchOptions, searchSpace } from '../learn/tuning/search-space.ts';
import { type Settings, type Space, spaceSchema, withSettings } from '../learn/tuning/space.ts';
import type { Market } from '../market/market.ts';
import type { Plugins } from '../study/plugins.ts';
import type { PreparedStudy } from '../study/prepare.ts';
import { parseStudy, type Study } from '../study/schema.ts';
import type { Objective } from './objectives.ts';
import { checkObjective, OBJECTIVES } from './objectives.ts';
import { type StudyTrial, studyTrials, type TrialOptions, variantOf } from './study-trial.ts';
import { ReturnsSample } from './trial-log.ts';

const MAX_FAILURES = 5;

export const tuningOptions = {
  ...searchOptions,
  space: spaceSchema.optional().describe('What to try, by paths into the study. Default: the usual options.'),
  mask: z.boolean().default(false).describe("Also search which of the study's features to use."),
  objective: z
    .enum(OBJECTIVES)
    .optional()
    .describe('What to maximise. Default: sharpe, or skill where only the learner is tuned.'),
};

type TuningOptions = z.output<z.ZodObject<typeof tuningOptions>>;

export interface Tuning {
  readonly objective: Objective;
  readonly space: Space;
  /** The best hundred, best first. */
  readonly leaders: readonly Omit<Candidate, 'genes'>[];
  readonly tried: number;
  readonly dropped: number;
  /** The study's score as it was given. */
  readonly untunedScore: number;
  /** Why the first few candidates that could not be run were refused. */
  readonly failures: readonly string[];
  /** Empty where nothing beat the study as it was given. */
  readonly settings: Settings;
  readonly winner: { readonly study: Study; readonly trial: StudyTrial };
  readonly sample: ReturnsSample;
}

function planOf({ study, dataset }: PreparedStudy, given: Study, options: TuningOptions & TrialOptions) {
  const paths = Object.keys(options.space ?? {});
  const tunesOnlyLearner = paths.length > 0 && paths.every((path) => path.startsWith('learner'));
  const objective = checkObjective(options.objective ?? (tunesOnlyLearner ? 'skill' : 'sharpe'), dataset.classCount);
  const asked = options.space ?? defaultStudySpace(study, objective);
  const isMasked = options.mask || 'someOf' in (asked.features ?? {});
  const masked = asked.features ? featuresIn(asked) : given.features;
  const space = { ...asked, ...(isMasked && featureMask(masked, dataset.market, options.plugins)) };
  if (Object.keys(space).length === 0)
    throw new InputError(`There is nothing to tune in ${study.learner.kind}. Say what to try with \`space\`.`);
  checkPaths(space);
  // The default scorer would go on making the signals in place of the learners that are being tried.
  const swapsLearner = 'learner' in space || 'learner.kind' in space;
  const { scorer, rangeWeight } = swapsLearner ? given : study;
  // Thresholds that were settled for one horizon may not suit another.
  const label = paths.some((path) => path.startsWith('label')) ? given.label : study.label;
  return { objective, space, start: { ...study, features: given.features, label, scorer, rangeWeight } };
}

/**
 * Searches a space of changes to the `given` study. `prepared` is that study with every feature that the space may ask
 * for (see `featuresIn`). The study as given takes part, so tuning never ends on something that scored worse.
 */
export async function tuneStudy(
  prepared: PreparedStudy,
  given: Study,
  options: TuningOptions & TrialOptions,
): Promise<Tuning> {
  const { objective, space, start } = planOf(prepared, given, options);
  const tryStudy = studyTrials(options);
  const studyAt = (settings: Settings) => parseStudy(withSettings(start, settings), 'tune') as typeof prepared.study;
  const trialAt = (settings: Settings, isShort = false) =>
    tryStudy(variantOf(prepared, studyAt(settings), options.plugins), isShort);

  const failures = new Set<string>();
  const finished = new Map<Settings, StudyTrial>();
  async function judge(settings: Settings, isShort: boolean): Promise<number> {
    try {
      const trial = await trialAt(settings, isShort);
      if (!isShort) finished.set(settings, trial);
      return trial.scores[objective].estimate;
    } catch (error) {
      if (!(error instanceof InputError) || options.signal?.aborted) throw error;
      if (failures.size < MAX_FAILURES) failures.add(error.message);
      return NaN;
    }
  }

  const sample = new ReturnsSample();
  const best = { settings: {} as Settings, trial: undefined as StudyTrial | undefined, score: -Infinity };
  function record(settings: Settings, trial: StudyTrial): void {
    sample.add(trial.returns);
    const score = trial.scores[objective].estimate;
    if (score > best.score) Object.assign(best, { settings, trial, score });
  }
  function onRound(round: readonly Candidate[]): void {
    for (const { settings } of round) {
      const trial = finished.get(settings);
      if (trial) record(settings, trial);
    }
    finished.clear();
    // A mistyped path fails every candidate, and should not take the whole search to say so.
    if (!best.trial && failures.size > 0) throw new InputError([...failures].sort()[0]);
  }

  const slots = executorFor(options).slots + 1;
  const keepShare = prepared.folds.length > 1 ? options.keepShare : 1;
  const found = await searchSpace(space, judge, { ...options, keepShare, seed: given.seed, slots, onRound });
  const untuned = await trialAt({});
  const untunedScore = untuned.scores[objective].estimate;
  sample.add(untuned.returns);
  const { settings, trial = untuned } = untunedScore >= best.score ? { settings: {}, trial: untuned } : best;
  return {
    ...found,
    objective,
    space,
    untunedScore,
    settings,
    sample,
    leaders: found.leaders.map(({ genes, ...candidate }) => candidate),
    failures: [...failures].sort(),
    winner: { study: studyAt(settings), trial },
  };
}

/** The rest of a study sets the test, which must be the same for every trial. */
const TUNABLE = ['learner', 'scorer', 'rangeWeight', 'label', 'features', 'signal', 'trading', 'customStrategy'];

function checkPaths(space: Space): void {
  for (const path of Object.keys(space)) {
    const [section] = path.split('.');
    if (!TUNABLE.includes(section)) throw new InputError(`"${path}" cannot be tuned. ${suggest(section, TUNABLE)}`);
  }
}

/**
 * Refuses a value that the study would, with no need of prices. Each error opens with `space.` and the path.
 * A path into a learner that the prices have yet to settle, or into a kind that is itself being tried, is let through.
 */
export function checkSpace(given: Study, space: Space): void {
  checkPaths(space);
  for (const [path, dimension] of Object.entries(space)) {
    const [section] = path.split('.');
    const kind = path.replace(/\w+$/, 'kind');
    if ('someOf' in dimension || (path !== kind && (kind in space || !(section in given)))) continue;
    for (const value of Array.isArray(dimension) ? dimension : [dimension.from, dimension.to]) {
      try {
        parseStudy(withSettings(given, { [path]: value }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`space.${path}: ${error.message.split('\n')[0].replace(/^study: (\S+: )?/, '')}`);
      }
    }
  }
}

/** The options that bear on an objective: those of the learner or, for trading, of whatever makes the signals. */
function defaultStudySpace({ learner, scorer, signal }: PreparedStudy['study'], objective: Objective): Space {
  const usesSignals = objective === 'sharpe' || objective === 'direction';
  return spaceSchema.parse({
    ...(usesSignals && scorer ? defaultSpace(scorer, 'scorer.') : defaultSpace(learner, 'learner.')),
    ...(objective === 'sharpe' && signal.rule === 'edge' && { 'signal.share': { from: 0.05, to: 0.8 } }),
  });
}

/** Every feature or set that a space may ask for, to be worked out once. */
export function featuresIn({ features }: Space = {}): string[] {
  if (Array.isArray(features)) return features.flat().map(String);
  return features && 'someOf' in features ? features.someOf : [];
}

/** A mask over these features and sets, with a gene for each feature. */
export function featureMask(names: readonly string[], market: Market, plugins: Plugins = {}): Space {
  return { features: { someOf: featuresNamed(names, market, plugins.features).map(entryOf) } };
}
