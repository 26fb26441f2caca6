import { InputError } from '../../core/input-error.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { checkMarket, type Market } from '../../market/market.ts';
import { withReading } from '../../report/search/luck.ts';
import type { SweepRecord } from '../../report/search/sweep-sections.ts';
import { type WorkerOptions, withWorkers } from '../../runtime/threads.ts';
import { type Grid, gridOf } from '../../search/sweep/grid.ts';
import { sweepRule } from '../../search/sweep/sweep-rule.ts';
import { type Idea, type IdeaConfig, parseIdea, savedIdea } from '../../study/idea.ts';
import { DEFAULT_FINAL_SHARE } from '../../study/sweep-options.ts';

export interface SweptIdea {
  /** The best candidate, set to trade the final test. */
  readonly winner: Idea;
  /** Every candidate in the same form, to be counted as trials. */
  readonly tried: readonly Idea[];
  /** `trials` counts everything tried on the prices, in this sweep or before. */
  recordFor(trials: number): SweepRecord;
}

/** The values that an idea sweeps, if it does. It needs no prices, so a bad sweep is refused at once. */
export function gridOfIdea(
  { sweep, rule, customStrategy, finalShare }: Idea,
  { queue }: WorkerOptions,
): Grid | undefined {
  const refusals: [isRefused: unknown, message: string][] = [
    [sweep && !rule, 'A sweep tries values for the names in a formula. Give one as `rule`.'],
    [
      sweep && customStrategy,
      "A sweep runs on workers, which take no plugin's code. Use a built-in strategy, or tune.",
    ],
    [!sweep && queue, 'A single backtest has no work to hand to a queue. Add `sweep`, or leave the queue out.'],
    [!sweep && finalShare, 'Only a sweep has a final test. Add `sweep`, or start a single backtest with `testFrom`.'],
  ];
  for (const [isRefused, message] of refusals) if (isRefused) throw new InputError(message);
  return sweep && gridOf(sweep);
}

export async function sweepIdea(
  market: Market,
  { sweep: _, finalShare = DEFAULT_FINAL_SHARE, ...idea }: Idea,
  grid: Grid,
  options: WorkerOptions & ProgressOptions,
): Promise<SweptIdea> {
  const { rule = '', exit, trading, testFrom } = idea;
  const { onProgress, signal } = options;
  const { summary, candidates, rules, winner, sample } = await withWorkers(options, (executor) =>
    sweepRule(market, { rule, exit }, grid, { trading, testFrom, finalShare, executor, onProgress, signal }),
  );
  const inFinalTest = ({ rule, exit }: (typeof rules)[number]) => ({
    ...idea,
    rule,
    exit,
    testFrom: summary.finalFrom,
  });
  return {
    winner: inFinalTest(winner),
    tried: rules.map(inFinalTest),
    recordFor: (trials) => ({
      sweep: { ...summary, trials },
      candidates,
      overfitting: withReading({
        deflatedSharpe: sample.deflate(winner.returns, trials),
        probability: sample.probability(),
      }),
    }),
  };
}

/** The search alone, on a market in memory. `winner` is the config of the final test, which is not run. */
export async function sweep(
  market: Market,
  config: IdeaConfig,
  options: WorkerOptions & ProgressOptions = {},
): Promise<SweepRecord & { winner: IdeaConfig }> {
  checkMarket(market);
  const idea = parseIdea({ ...config, sweep: config.sweep ?? {} });
  const { winner, tried, recordFor } = await sweepIdea(market, idea, gridOfIdea(idea, options) as Grid, options);
  return { ...recordFor(tried.length), winner: savedIdea(winner) };
}
