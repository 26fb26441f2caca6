// The entry point of a child process, which runs one task for the server and exits.

import { risk } from '../commands/risk.ts';
import { InputError } from '../core/input-error.ts';
import type { Progress, ProgressOptions } from '../core/progress.ts';
import { examineFiles } from './daily/newer-files.ts';
import { refreshSignals, refreshTracking } from './daily/refresh.ts';
import { JOB_KINDS, type Plan } from './job-kinds.ts';
import { preflight } from './preflight.ts';
import type { RiskRequest } from './risk-request.ts';

const TASKS = {
  inspect: (plan: Plan) => preflight(plan.study, (market) => JOB_KINDS[plan.command].checks(market, plan)),
  risk: ({ prices, ...options }: RiskRequest) => risk(prices, options),
  async study({ plan, out }: { plan: Plan; out: string }, options: ProgressOptions) {
    await JOB_KINDS[plan.command].perform(plan, { ...options, out });
  },
  signals: refreshSignals,
  track: refreshTracking,
  newerFiles: examineFiles,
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
