// The work of daily use, which runs in a child process.

import { existsSync } from 'node:fs';
import { openRun, readModels, type SavedRun } from '../../commands/daily/model.ts';
import { symbolsOf } from '../../commands/daily/prices.ts';
import { signalSourceOf } from '../../commands/daily/signal-source.ts';
import { type SignalsOptions, signalsFrom } from '../../commands/signals.ts';
import { trackRun } from '../../commands/track.ts';
import { InputError } from '../../core/input-error.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { DAY } from '../../core/time.ts';
import { someOf } from '../../core/words.ts';
import { BarClock } from '../../io/bar-clock.ts';
import { signalLogPath } from '../../io/results/signal-log.ts';
import type { Tracking } from '../../live/track-record.ts';
import { accountOptions, accountProblem, isEmpty } from '../../report/app/account.ts';
import type { DailySettings, LastRefresh } from '../../report/app/daily-types.ts';
import { isIdea } from '../../report/run-words.ts';
import { withFileNames } from '../uploads.ts';

const MAX_OUTCOMES = 5000;

export interface RefreshRequest {
  readonly folder: string;
  readonly settings: DailySettings;
  readonly arePricesOutside: boolean;
}

export const canRefit = ({ record, study }: SavedRun) => !isIdea(record) && study.validation.kind === 'walk-forward';

/**
 * The run with its newer files, and without its own prices if those are outside the workspace. A press asks the price
 * service however lately it was asked.
 */
async function runToRefresh({ folder, settings, arePricesOutside }: RefreshRequest): Promise<SavedRun> {
  const run = { ...(await openRun(folder)), newerFiles: settings.newerFiles.map(({ path }) => path), maxAge: 0 };
  if (!arePricesOutside) return run;
  const given = symbolsOf(settings.newerFiles.flatMap(({ stocks }) => stocks));
  const needed = isIdea(run.record) ? symbolsOf(run.record.stocks) : (await readModels(run)).latest.model.universe;
  const missing = [...needed].filter((symbol) => !given.has(symbol));
  if (missing.length === 0) return { ...run, study: { ...run.study, prices: [] } };
  throw new InputError(
    `The run's own prices are outside the workspace, so every stock needs a newer file. Add ${someOf(missing)}.`,
  );
}

/** An account that can get no orders still gets its signals. */
export async function refreshSignals(request: RefreshRequest, work: ProgressOptions): Promise<LastRefresh> {
  const { settings } = request;
  const { account, force } = settings;
  const run = await runToRefresh(request);
  const options = { ...work, force, refit: settings.refit && canRefit(run) };
  const source = await signalSourceOf(run, options);
  const { latest, asOf, options: market } = source.prices;

  let ordersRefusal = isEmpty(account) ? undefined : accountProblem(account);
  const withoutOrders = (error: Error) => {
    if (!(error instanceof InputError)) throw error;
    ordersRefusal = withFileNames(error.message, process.cwd());
    return signalsFrom(run, source, options);
  };
  const daily = await (isEmpty(account) || ordersRefusal
    ? signalsFrom(run, source, options)
    : signalsFrom(run, source, { ...options, ...accountOptions(account) } as SignalsOptions).catch(withoutOrders));

  const refreshedAt = Date.now();
  const clock = await BarClock.withHolidays(latest, market.exchanges);
  const expiresAt = clock.overtakenAt(asOf, refreshedAt) ?? refreshedAt + DAY / 2;
  return { refreshedAt, expiresAt, settings, daily, ordersRefusal };
}

export async function refreshTracking(request: RefreshRequest, work: ProgressOptions): Promise<Tracking> {
  if (!existsSync(signalLogPath(request.folder)))
    throw new InputError('There is no track record yet. It starts with the first refresh of the signals.');
  const tracking = await trackRun(await runToRefresh(request), work);
  return { ...tracking, outcomes: tracking.outcomes.slice(-MAX_OUTCOMES) };
}
