import * as z from 'zod';
import { openRun, readModels } from '../app/daily/model.ts';
import { loadDailyPrices } from '../app/daily/prices.ts';
import { InputError } from '../input/input-error.ts';
import { parseOptions } from '../input/parse-options.ts';
import { someOf } from '../input/some-of.ts';
import { readSignalLog } from '../io/signal-log.ts';
import type { Study } from '../study/schema.ts';
import type { Holdings } from '../trade/orders-for.ts';
import type { LiveUse } from '../ui/api-types.ts';
import { commandLine } from './plans.ts';
import { checkInput, checkStudy, resultPath } from './workspace.ts';

const refreshSchema = z.strictObject({
  prices: z.array(z.string().min(1)).default([]),
  refit: z.boolean().default(false),
  force: z.boolean().default(false),
  cash: z.number().optional(),
  // Holdings that are not a file are checked where the orders are made.
  holdings: z.union([z.string().min(1), z.custom<Holdings>((value) => typeof value === 'object')]).optional(),
});

const refusalOf = (workspace: string, study: Study) =>
  checkStudy(workspace, study).then(
    () => undefined,
    (error: Error) => error.message,
  );

/** How much of a run's daily use the app can do, given that it stays inside the workspace. */
export async function liveUse(workspace: string, id: string): Promise<LiveUse> {
  const { folder, study } = await openRun(await resultPath(workspace, id));
  const arePricesOutside = (await refusalOf(workspace, study)) !== undefined;
  return {
    arePricesOutside,
    obstacle: await refusalOf(workspace, { ...study, prices: [] }),
    canRefit: !arePricesOutside && study.validation.kind === 'walk-forward',
    commands: ['signals', 'track'].map((command) => commandLine(command, folder)),
  };
}

/** A request to use a run on newer prices. */
export async function readRefresh(workspace: string, id: string, sent: unknown) {
  const options = parseOptions(refreshSchema, sent, 'request');
  const { folder, study } = await openRun(await resultPath(workspace, id));
  // A refit always reads the run's own prices. Otherwise newer ones may stand in for them.
  const mayStandIn = options.prices.length > 0 && !options.refit;
  await checkStudy(workspace, { ...study, prices: [...options.prices, ...(mayStandIn ? [] : study.prices)] });
  if (typeof options.holdings === 'string') await checkInput(workspace, options.holdings);
  return { folder, options, mustStandIn: (await refusalOf(workspace, study)) !== undefined };
}

export type Refresh = Awaited<ReturnType<typeof readRefresh>>;

/** A stock that the newer prices lack would be read from the run's own, which may be outside the workspace. */
export async function checkStandIns({ folder, options: { prices }, mustStandIn }: Refresh, work: 'signals' | 'track') {
  if (!mustStandIn) return;
  const run = await openRun(folder);
  const needed =
    work === 'signals'
      ? (await readModels(run)).latest.model.universe
      : (await readSignalLog(folder)).batches.flatMap(({ signals }) => signals.map(({ symbol }) => symbol));
  const { asked } = await loadDailyPrices({ ...run.study, prices: [] }, [], { prices });
  const missing = [...new Set(needed)].filter((symbol) => !asked.has(symbol));
  if (missing.length > 0)
    throw new InputError(
      `The run's own prices are outside the workspace, so every stock needs a newer file. Add ${someOf(missing)}.`,
    );
}
