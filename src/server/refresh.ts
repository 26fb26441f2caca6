import * as z from 'zod';
import type { Holdings } from '../backtest/orders-for.ts';
import { openRun, readModels, type SavedRun } from '../commands/daily/model.ts';
import { loadDailyPrices, symbolsOf } from '../commands/daily/prices.ts';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import { someOf } from '../core/words.ts';
import { readSignalLog } from '../io/results/signal-log.ts';
import type { LiveUse, RefreshJob } from '../report/api-types.ts';
import { isIdea } from '../report/run-words.ts';
import type { Study } from '../study/schema.ts';
import { commandLine } from './command-line.ts';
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
  const { folder, study, record } = await openRun(await resultPath(workspace, id));
  const arePricesOutside = (await refusalOf(workspace, study)) !== undefined;
  return {
    arePricesOutside,
    obstacle: await refusalOf(workspace, { ...study, prices: [] }),
    canRefit: !isIdea(record) && study.validation.kind === 'walk-forward',
    commands: ['signals', 'track'].map((command) => commandLine(command, folder)),
  };
}

/** A request to use a run on newer prices. */
export async function readRefresh(workspace: string, id: string, sent: unknown) {
  const options = parseOptions(refreshSchema, sent, 'request');
  const { folder, study } = await openRun(await resultPath(workspace, id));
  await checkStudy(workspace, options.prices.length > 0 ? { ...study, prices: options.prices } : study);
  if (typeof options.holdings === 'string') await checkInput(workspace, options.holdings);
  return { folder, options, arePricesOutside: (await refusalOf(workspace, study)) !== undefined };
}

export type Refresh = Awaited<ReturnType<typeof readRefresh>>;

async function neededStocks(run: SavedRun, kind: RefreshJob['kind']): Promise<Iterable<string>> {
  if (kind === 'signals' && isIdea(run.record)) return symbolsOf(run.record.stocks);
  if (kind === 'signals') return (await readModels(run)).latest.model.universe;
  return symbolsOf((await readSignalLog(run.folder)).batches.flatMap(({ signals }) => signals));
}

/** The run, without its own prices if those are outside the workspace. The newer ones must then hold every stock. */
export async function runToRefresh(
  { folder, options: { prices }, arePricesOutside }: Refresh,
  kind: RefreshJob['kind'],
) {
  const run = await openRun(folder);
  if (!arePricesOutside) return run;
  const study = { ...run.study, prices: [] };
  const { asked } = await loadDailyPrices(study, [], { prices });
  const missing = [...(await neededStocks(run, kind))].filter((symbol) => !asked.has(symbol));
  if (missing.length === 0) return { ...run, study };
  throw new InputError(
    `The run's own prices are outside the workspace, so every stock needs a newer file. Add ${someOf(missing)}.`,
  );
}
