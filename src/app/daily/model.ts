import { InputError } from '../../input/input-error.ts';
import { type ModelInUse, readRefit, saveRefit } from '../../io/refit-file.ts';
import { type RunRecord, readRunModel, readRunRecord, readRunStudy } from '../../io/run-folder.ts';
import type { Market } from '../../market/market.ts';
import { fitLastFold } from '../../study/refit.ts';
import type { StudyOptions } from '../../study/run-study.ts';
import type { Study } from '../../study/schema.ts';
import { summariseStocks } from '../../study/summary.ts';
import { withAbsolutePaths } from '../inputs/study-config.ts';
import { withWorkers } from '../with-workers.ts';

export interface SavedRun {
  readonly folder: string;
  readonly record: RunRecord;
  readonly study: Study;
}

export async function openRun(folder: string): Promise<SavedRun> {
  return { folder, record: await readRunRecord(folder), study: withAbsolutePaths(await readRunStudy(folder), folder) };
}

/** The run's own model, and the latest, which is the same until a refit. */
export async function readModels({ folder, record }: SavedRun): Promise<{ tested: ModelInUse; latest: ModelInUse }> {
  const tested = { model: await readRunModel(folder), stocks: record.stocks };
  return { tested, latest: (await readRefit(folder, record)) ?? tested };
}

export function checkRefittable({ study }: SavedRun): void {
  if (study.validation.kind === 'walk-forward') return;
  throw new InputError(
    `This study (${study.validation.kind}) has no schedule of refits. Leave out --refit, or run the study again.`,
  );
}

/** Fits the model that the schedule calls for, and keeps it unless the run already has a later one. */
export async function refitModel(
  { folder, record, study }: SavedRun,
  market: Market,
  latest: ModelInUse,
  options: StudyOptions,
): Promise<{ inUse: ModelInUse; notice: string }> {
  const { plugins, onProgress, signal } = options;
  const model = await withWorkers(options, (executor) =>
    fitLastFold(market, study, { plugins, executor, onProgress, signal }),
  );
  const inUse = { model, stocks: summariseStocks(market) };
  const fitted = `The model was refitted on bars up to ${model.trainedThrough}`;
  if (model.trainedThrough <= latest.model.trainedThrough)
    return { inUse, notice: `${fitted}. The run's later model stays saved.` };
  const notice = await saveRefit(folder, record, inUse).then(
    () => `${fitted}. The next refit is due on ${model.refitDue}.`,
    (error) => `${fitted}, but the model could not be saved. ${error.message}`,
  );
  return { inUse, notice };
}
