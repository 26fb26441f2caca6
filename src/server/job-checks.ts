// What each kind of job would refuse on these prices, found out before it starts.

import { checkTrading, openSession } from '../backtest/session.ts';
import { NO_SIGNALS } from '../backtest/signal-edits.ts';
import { checkHasSomethingToTrade, signalsOfIdea } from '../commands/inputs/idea-signals.ts';
import { gridOfIdea } from '../commands/search/sweep.ts';
import { InputError } from '../core/input-error.ts';
import { counted } from '../core/words.ts';
import { featuresAllowedBy, featuresNamed } from '../dataset/features/feature-sets.ts';
import { makeLabel } from '../dataset/labels.ts';
import type { LearnerSpec } from '../learn/definition.ts';
import { checkTask, completeSpec } from '../learn/engine.ts';
import type { Market } from '../market/market.ts';
import { checkObjective, type Objective } from '../search/objectives.ts';
import { finalDayOf, type PeriodOptions, prepareSearch } from '../search/search-period.ts';
import { planSweep } from '../search/sweep/sweep-rule.ts';
import type { Idea } from '../study/idea.ts';
import { firstTestDayOf, prepareUnchecked } from '../study/prepare.ts';
import type { Study } from '../study/schema.ts';
import { DEFAULT_FINAL_SHARE } from '../study/sweep-options.ts';

/** Checks that throw an `InputError`, by the path of the option to blame. An empty path blames none. */
type Round = Readonly<Record<string, () => unknown>>;
/** A round is tried only if those before it passed. */
export type Checks = readonly Round[];

/** Laying out the folds takes the features, which are quick only for a small market. A larger one has enough to test. */
const MAX_BARS_PREPARED = 20_000;

const lengthsOf = ({ stocks }: Market) => stocks.map(({ time }) => time.length);
const isSmall = (market: Market) => lengthsOf(market).reduce((total, length) => total + length) <= MAX_BARS_PREPARED;

function checkEnoughBars(market: Market, study: Study): void {
  const { folds } = prepareUnchecked(market, study);
  if (folds.some((fold) => fold.train().length > 0 && fold.test().length > 0)) return;
  throw new InputError(
    `${counted(Math.max(...lengthsOf(market)), 'bar')} are too few to learn from and then test, so there would be no signals. Supply a longer history, or more stocks.`,
  );
}

function checkLearners(learners: readonly LearnerSpec[], { label }: Study): void {
  const task = makeLabel(label).classCount > 0 ? 'classification' : 'regression';
  for (const learner of learners) checkTask(completeSpec(learner), task);
}

const optionChecks = (market: Market, study: Study): Round => ({
  features: () => featuresAllowedBy(market, featuresNamed(study.features, market)),
  learner: () => checkLearners(study.learner ? [study.learner] : [], study),
  testFrom: () => firstTestDayOf(market, study),
  '': () => checkTrading(market, study.trading),
});

export const studyChecks = (market: Market, study: Study): Checks => [
  optionChecks(market, study),
  { '': () => isSmall(market) && checkEnoughBars(market, study) },
];

interface SearchOptions extends PeriodOptions {
  readonly objective?: Objective;
  readonly learners?: readonly LearnerSpec[];
}

export function searchChecks(market: Market, study: Study, options: SearchOptions): Checks {
  const { objective, finalShare, learners = [] } = options;
  return [
    {
      ...optionChecks(market, study),
      testFrom: () => finalDayOf(market, study, finalShare),
      objective: () => objective && checkObjective(objective, makeLabel(study.label).classCount),
      learners: () => checkLearners(learners, study),
    },
    { '': () => isSmall(market) && prepareSearch(market, study, options) },
  ];
}

export function ideaChecks(market: Market, idea: Idea): Checks {
  const { rule = '', exit, sweep, testFrom, trading, finalShare = DEFAULT_FINAL_SHARE } = idea;
  const source = (['rule', 'signals', 'weights'] as const).find((name) => idea[name] !== undefined) ?? '';
  let signals = NO_SIGNALS;
  const findSignals = async () => {
    const grid = gridOfIdea(idea, {});
    const [first] = grid ? planSweep(market, { rule, exit }, grid, { testFrom, finalShare }).listed : [];
    ({ signals } = await signalsOfIdea(market, { ...idea, ...(first && { rule: first.rule, exit: first.exit }) }));
  };
  return [
    {
      '': () => checkHasSomethingToTrade(idea),
      testFrom: () => (sweep ? finalDayOf(market, idea, finalShare) : firstTestDayOf(market, idea)),
    },
    { [source]: findSignals },
    { '': () => openSession(market, signals, trading, market.calendar.length - 1) },
  ];
}
