import { someOf } from '../../core/words.ts';
import { type ModelInUse, readRefit } from '../../io/results/refit-file.ts';
import { type RunRecord, readRunModel, readRunRecord, readRunStudy } from '../../io/results/run-folder.ts';
import type { Study } from '../../study/schema.ts';
import { locateInputs } from '../inputs/study-paths.ts';

export interface SavedRun {
  readonly folder: string;
  readonly record: RunRecord;
  readonly study: Study;
  /** How the study differs from the one that was tested. */
  readonly notices: readonly string[];
}

export async function openRun(folder: string): Promise<SavedRun> {
  const record = await readRunRecord(folder);
  const { study: saved, edited } = await readRunStudy(folder, record);
  const { study, leftBehind } = locateInputs(saved, folder);
  const notices = [
    edited.length > 0 && `study.yaml was edited after the run, so the verdict did not test its ${someOf(edited)}.`,
    leftBehind.length > 0 && `The run has moved without its inputs, so they were read from ${someOf(leftBehind)}.`,
  ];
  return { folder, record, study, notices: notices.filter((notice) => notice !== false) };
}

/** The run's own model, and the latest, which is the same until a refit. */
export async function readModels({ folder, record }: SavedRun): Promise<{ tested: ModelInUse; latest: ModelInUse }> {
  const tested = { model: await readRunModel(folder), stocks: record.stocks };
  return { tested, latest: (await readRefit(folder, record)) ?? tested };
}
