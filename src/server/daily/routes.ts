import { resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { Hono } from 'hono';
import * as z from 'zod';
import { openRun } from '../../commands/daily/model.ts';
import { namesTickers } from '../../commands/inputs/gather-prices.ts';
import { InputError } from '../../core/input-error.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { readText } from '../../io/files.ts';
import { readHoldings } from '../../io/holdings-file.ts';
import type { ResultRecord } from '../../io/results/run-folder.ts';
import type { HoldingsFile } from '../../report/app/account.ts';
import type { DailyState, LastRefresh, LiveUse, RefreshKind, SignalsOfBar } from '../../report/app/daily-types.ts';
import { latestDate } from '../../report/signal-table.ts';
import type { Study } from '../../study/schema.ts';
import { runInChildProcess } from '../child-process.ts';
import { commandLine } from '../command-line.ts';
import type { Jobs } from '../jobs.ts';
import { sent, smallBody } from '../requests.ts';
import { entryOf } from '../results/results.ts';
import { withFileNames } from '../uploads.ts';
import { checkInput, checkStudy, resultPath } from '../workspace.ts';
import { readDailySettings, savedAnswers, savedRisk, savedSettings } from './memory.ts';
import { withNewerFile } from './newer-files.ts';
import { canRefit } from './refresh.ts';

const upload = z.object({ name: z.string(), path: z.string().min(1) });
const filesSchema = z.strictObject({ files: z.array(upload) });
const holdingsSchema = z.strictObject({ file: upload, symbols: z.array(z.string()) });

const refusalOf = (workspace: string, study: Study) =>
  checkStudy(workspace, study).then(
    () => undefined,
    (error: Error) => error.message,
  );

/** How much of a run's daily use the app can do, given that it stays inside the workspace. */
async function liveUse(workspace: string, id: string): Promise<LiveUse> {
  const run = await openRun(await resultPath(workspace, id));
  const { folder, study, record } = run;
  return {
    arePricesOutside: (await refusalOf(workspace, study)) !== undefined,
    hasFiles: study.prices.some((name) => !namesTickers(name, workspace)),
    obstacle: await refusalOf(workspace, { ...study, prices: [] }),
    canRefit: canRefit(run),
    symbols: record.stocks.map(({ symbol }) => symbol),
    commands: ['signals', 'track'].map((command) => commandLine(command, folder)),
  };
}

/** Changes when a new run takes the folder or its study is edited, either of which outdates a saved answer. */
export async function runKey(workspace: string, id: string): Promise<string> {
  const { createdAt } = await entryOf(workspace, id);
  return `${createdAt} ${crc32(await readText(await resultPath(workspace, id, 'study.yaml')))}`;
}

async function dailyState(workspace: string, id: string, jobs: Jobs): Promise<DailyState> {
  const folder = await resultPath(workspace, id);
  // The job comes first: once it is done, its answer has been saved.
  const job = jobs.refresh(id)?.status;
  const [current, settings, { run, ...answers }] = await Promise.all([
    runKey(workspace, id),
    readDailySettings(folder),
    savedAnswers.read(folder),
  ]);
  const { refresh, tracking } = run === current ? answers : ({} as typeof answers);
  return { settings, job, refresh, tracking, isExpired: Date.now() >= (refresh?.expiresAt ?? Infinity) };
}

/** What the user last saw of an earlier bar: an earlier refresh or, at first, the run's own signals. */
function signalsBefore(asOf: string, { signals }: ResultRecord, last?: LastRefresh): SignalsOfBar | undefined {
  const seen = [last?.daily, last?.before, { asOf: latestDate(signals), signals }];
  const before = seen.find((one) => one && one.asOf < asOf);
  return before && { asOf: before.asOf, signals: before.signals.map(({ symbol, signal }) => ({ symbol, signal })) };
}

/** Checks a refresh against the workspace's bounds, and gives the work that makes it and saves its answer. */
async function refreshWork(workspace: string, id: string, kind: RefreshKind) {
  const { folder, record } = await openRun(await resultPath(workspace, id));
  const [{ obstacle, arePricesOutside }, settings] = await Promise.all([
    liveUse(workspace, id),
    readDailySettings(folder),
  ]);
  if (obstacle) throw new InputError(obstacle);
  for (const file of [...settings.newerFiles, settings.account.file]) if (file) await checkInput(workspace, file.path);
  const request = { folder, settings, arePricesOutside };
  const run = await runKey(workspace, id);
  return async (options: ProgressOptions) => {
    if (kind === 'track') {
      const tracking = await runInChildProcess(workspace, kind, request, options);
      return savedAnswers.change(folder, (old) => ({ run, tracking, ...(old.run !== run && { refresh: undefined }) }));
    }
    const refresh = await runInChildProcess(workspace, kind, request, options);
    await savedSettings.change(folder, ({ isFollowed = true }) => ({ isFollowed }));
    return savedAnswers.change(folder, (old) => {
      const before = signalsBefore(refresh.daily.asOf, record, old.run === run ? old.refresh : undefined);
      return { run, refresh: { ...refresh, before }, tracking: undefined };
    });
  };
}

async function addFiles(workspace: string, id: string, { files }: z.output<typeof filesSchema>) {
  const folder = await resultPath(workspace, id);
  const { newerFiles: kept } = await readDailySettings(folder);
  for (const { path } of files) await checkInput(workspace, path);
  const added = await runInChildProcess(workspace, 'newerFiles', { folder, files, kept });
  await savedSettings.change(folder, ({ newerFiles = [] }) => ({
    newerFiles: added.newerFiles.reduce(withNewerFile, newerFiles),
  }));
  return added;
}

/** Reads a file of holdings as soon as it is dropped, for its faults and its cash. */
async function examineHoldings(
  workspace: string,
  { file, symbols }: z.output<typeof holdingsSchema>,
): Promise<HoldingsFile> {
  await checkInput(workspace, file.path);
  const { cash } = await readHoldings(resolve(workspace, file.path), symbols, { defaultCash: NaN }).catch((error) => {
    throw Object.assign(error, { message: withFileNames(error.message, workspace) });
  });
  return { ...file, cash: Number.isNaN(cash) ? undefined : cash };
}

export function dailyRoutes(workspace: string, jobs: Jobs): Hono {
  return new Hono()
    .get('/runs/:id/live', async (c) => c.json(await liveUse(workspace, c.req.param('id'))))
    .get('/runs/:id/daily', async (c) => c.json((await dailyState(workspace, c.req.param('id'), jobs)) as object))
    .post('/runs/:id/prices', smallBody, async (c) =>
      c.json(await addFiles(workspace, c.req.param('id'), await sent(c, filesSchema))),
    )
    .post('/runs/:id/refresh/cancel', async (c) => c.json((await jobs.refresh(c.req.param('id'))?.cancel()) ?? {}))
    .post('/runs/:id/:kind{signals|track}', async (c) => {
      const { id, kind } = c.req.param() as { id: string; kind: RefreshKind };
      return c.json(jobs.startRefresh(id, kind, await refreshWork(workspace, id, kind)));
    })
    .post('/results/:id/settings', smallBody, async (c) => {
      const { id } = await entryOf(workspace, c.req.param('id'));
      const changes = await sent(c, savedSettings.schema);
      await savedSettings.change(await resultPath(workspace, id), () => changes);
      return c.json({});
    })
    .post('/holdings', smallBody, async (c) => c.json(await examineHoldings(workspace, await sent(c, holdingsSchema))))
    .get('/risk/settings', async (c) => c.json(await savedRisk.read(workspace)))
    .post('/risk/settings', smallBody, async (c) => {
      const changes = await sent(c, savedRisk.schema);
      await savedRisk.change(workspace, () => changes);
      return c.json({});
    });
}
