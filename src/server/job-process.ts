// The entry point of a child process, which runs one task for the server and exits.

import { existsSync } from 'node:fs';
import { risk } from '../commands/risk.ts';
import { signalsOfRun } from '../commands/signals.ts';
import { trackRun } from '../commands/track.ts';
import { InputError } from '../core/input-error.ts';
import type { Progress, ProgressOptions } from '../core/progress.ts';
import { signalLogPath } from '../io/results/signal-log.ts';
import type { DailySignals } from '../live/daily-view.ts';
import type { Tracking } from '../live/track-record.ts';
import { JOB_KINDS, type Plan } from './job-kinds.ts';
import { preflight } from './preflight.ts';
import { type Refresh, runToRefresh } from './refresh.ts';
import type { RiskRequest } from './risk-request.ts';

const MAX_OUTCOMES = 5000;

const TASKS = {
  inspect: (plan: Plan) => preflight(plan.study, (market) => JOB_KINDS[plan.command].checks(market, plan)),
  risk: ({ prices, ...options }: RiskRequest) => risk(prices, options),
  async study({ plan, out }: { plan: Plan; out: string }, options: ProgressOptions) {
    await JOB_KINDS[plan.command].perform(plan, { ...options, out });
  },
  async signals(refresh: Refresh, options: ProgressOptions): Promise<DailySignals> {
    return signalsOfRun(await runToRefresh(refresh, 'signals'), { ...refresh.options, ...options });
  },
  async track(refresh: Refresh, options: ProgressOptions): Promise<Tracking> {
    if (!existsSync(signalLogPath(refresh.folder)))
      throw new InputError('There is no track record yet. It starts with the first refresh of the signals.');
    const run = await runToRefresh(refresh, 'track');
    const tracking = await trackRun(run, { prices: refresh.options.prices, ...options });
    return { ...tracking, outcomes: tracking.outcomes.slice(-MAX_OUTCOMES) };
  },
};

export type Tasks = typeof TASKS;
export type Message = { progress: Progress } | { result: unknown } | { error: string; isInputError: boolean };

const send = (message: Message, then?: () => void) => process.send?.(message, undefined, undefined, then);
const exit = () => process.exit();

process.once('disconnect', exit);
process.once('message', async ({ name, input }: { name: keyof Tasks; input: never }) => {
  try {
    send({ result: (await TASKS[name](input, { onProgress: (progress) => send({ progress }) })) ?? null }, exit);
  } catch (error) {
    send({ error: (error as Error).message, isInputError: error instanceof InputError }, exit);
  }
});
