import { type ModelInUse, readRefit } from '../../io/refit-file.ts';
import { type RunRecord, readRunModel, readRunRecord, readRunStudy } from '../../io/run-folder.ts';
import type { Study } from '../../study/schema.ts';
import { withAbsolutePaths } from '../inputs/absolute-paths.ts';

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
