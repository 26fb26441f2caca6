import { dirname, resolve } from 'node:path';
import { withHolidayEnds } from '../../io/range-ends.ts';
import { TrialStore } from '../../io/results/trial-store.ts';
import type { Market } from '../../market/market.ts';
import { excessReturns } from '../../metrics/sharpe.ts';
import { identityOf } from '../../search/study-trial.ts';
import { runStudy, type StudyOptions, type StudyResult, withBonferroni } from '../../study/run-study.ts';
import type { Study } from '../../study/schema.ts';

const OPENING_BARS = 5;

/** The workspace is the folder that holds the output folder. New bars and dividends leave a stock's first quotes alone. */
export function storeBeside(folder: string, { stocks }: Market, pricesHash: string): TrialStore {
  const origin = stocks.map(({ symbol, time, quotedClose }) => [
    symbol,
    time[0],
    ...quotedClose.subarray(0, OPENING_BARS),
  ]);
  return new TrialStore(dirname(resolve(folder)), pricesHash, origin);
}

/** Runs a study and stores it as a trial. Its verdict allows for everything tried on these prices. */
export async function runCounted(
  market: Market,
  study: Study,
  store: TrialStore,
  options: StudyOptions,
): Promise<StudyResult> {
  const { trials: minTrials = 1, plugins = {} } = options;
  const result = await runStudy(market, study, { ...options, trials: Math.max(minTrials, (await store.count()) + 1) });
  const { equity, riskFree } = result.backtest.curves;
  const returns = Float32Array.from(excessReturns(equity, riskFree));
  const hasPlugins = Object.values(plugins).some((group) => Object.keys(group ?? {}).length > 0);
  await store.log({ plugins }).remember(identityOf(result.study), 'run', async () => ({ returns }), hasPlugins);
  const summary = { ...result.summary, signals: await withHolidayEnds(result.summary, market, study.data.exchanges) };
  // Only once its choices are settled can a study be told to be a rerun, as of a run's own study.yaml.
  return withBonferroni(Math.max(minTrials, await store.count()), { ...result, summary });
}
