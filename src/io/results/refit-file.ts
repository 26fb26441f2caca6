import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { encodeChunks } from '../../core/codec.ts';
import type { SavedModel } from '../../forecast/saved-model.ts';
import type { StockSummary } from '../../study/summary.ts';
import { loadData, saveData } from '../models/data-file.ts';
import { checkSameRun, RUN_MODEL_FORMAT, type RunRecord } from './run-folder.ts';

const REFIT_FORMAT = { ...RUN_MODEL_FORMAT, name: 'refitted model' };
/** Fixed, so that the ids in a log stay the same when the files' version rises. */
const ID_FORMAT = { name: 'run model', version: 1 };

/** A model, and the prices that it was fitted among. */
export interface ModelInUse {
  readonly model: SavedModel;
  readonly stocks: readonly StockSummary[];
}

const refitPath = (folder: string) => join(folder, 'refit.treecast');

/** The latest refit of this run. One that an earlier run in the same folder left behind does not count. */
export async function readRefit(folder: string, record: RunRecord): Promise<ModelInUse | undefined> {
  await checkSameRun(folder, record);
  if (!existsSync(refitPath(folder))) return undefined;
  const { run, ...refit } = await loadData<ModelInUse & { run: string }>(refitPath(folder), REFIT_FORMAT).catch(
    (error: Error) => {
      error.message += ' Or delete it, and `refit` makes another.';
      throw error;
    },
  );
  return run === record.createdAt ? refit : undefined;
}

export function saveRefit(folder: string, { createdAt }: RunRecord, refit: ModelInUse): Promise<void> {
  return saveData(refitPath(folder), REFIT_FORMAT, { run: createdAt, ...refit });
}

/** The start of the SHA-256 of what the model learnt. */
export function modelId({ forecaster }: SavedModel): string {
  const hash = createHash('sha256');
  for (const chunk of encodeChunks(ID_FORMAT, forecaster)) hash.update(chunk);
  return hash.digest('hex').slice(0, 12);
}
