import { checkOutputFolder, DEFAULT_WORKSPACE, datedFolder, writeFolder } from '../io/output-folder.ts';
import { hashPrices, RUN_FILES, RUN_FORMAT, type RunRecord, runFiles } from '../io/run-folder.ts';
import type { StudyOptions, StudyResult } from '../study/run-study.ts';
import { parseStudy, type StudyConfig } from '../study/schema.ts';
import { withAbsolutePaths } from './inputs/absolute-paths.ts';
import { loadStudyPrices } from './inputs/study-config.ts';
import { reportFiles } from './reports/report-files.ts';
import { runCounted, storeBeside } from './search/counted-study.ts';
import { version } from './version.ts';
import { type WorkerOptions, withWorkers } from './with-workers.ts';

export interface RunOptions extends Omit<StudyOptions, 'index'>, WorkerOptions {
  /** The run folder. An earlier run there is replaced once this one has succeeded. Default: a new one under `runs`. */
  readonly out?: string;
}

export interface Run extends StudyResult {
  readonly folder: string;
  /** What result.json holds. */
  readonly record: RunRecord;
}

/** The main job, from price files or tickers to a run folder. */
export async function run(config: StudyConfig, options: RunOptions = {}): Promise<Run> {
  const { out: folder = datedFolder(DEFAULT_WORKSPACE), onProgress, signal } = options;
  const study = withAbsolutePaths(parseStudy(config));
  await checkOutputFolder(folder, RUN_FILES);
  const { market, index } = await loadStudyPrices(study, options);
  const pricesHash = hashPrices(market);
  const store = storeBeside(folder, market, pricesHash);
  const result = await withWorkers(options, (executor) =>
    runCounted(market, study, store, { ...options, executor, index }),
  );

  onProgress?.({ stage: 'Writing the results', done: 0, total: 1 });
  const record = { format: RUN_FORMAT, version, createdAt: new Date().toISOString(), pricesHash, ...result.summary };
  await writeFolder(folder, { ...runFiles(result, record), ...(await reportFiles(result, record)) }, signal);
  return { ...result, folder, record };
}
