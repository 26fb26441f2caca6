import { checkOutputFolder, DEFAULT_WORKSPACE, datedFolder, writeFolder } from '../io/output-folder.ts';
import { reportFiles } from '../io/reports/report-files.ts';
import { hashPrices, RUN_FILES, type RunRecord, runFiles, runRecordOf } from '../io/results/run-folder.ts';
import { chartedStocks } from '../report/run/run-charts.ts';
import { type WorkerOptions, withWorkers } from '../runtime/threads.ts';
import { type StudyOptions, type StudyResult, setsWeights } from '../study/run-study.ts';
import { parseStudy, type StudyConfig } from '../study/schema.ts';
import { loadStudyPrices, readStudy, rerunnableOutput } from './inputs/study-config.ts';
import { withAbsolutePaths, withRelativePaths } from './inputs/study-paths.ts';
import { runCounted, storeBeside } from './search/counted-study.ts';

export interface RunOptions extends Omit<StudyOptions, 'index'>, WorkerOptions {
  /** The run folder. An earlier run there, if unedited, is replaced once this one has succeeded. Default: a new one under `runs`. */
  readonly out?: string;
}

export interface Run extends StudyResult {
  readonly folder: string;
  /** What result.json holds. */
  readonly record: RunRecord;
}

/**
 * The main job, from price files or tickers to a run folder.
 *
 * @example
 * const { summary, folder } = await run({ prices: 'prices/' }, { out: 'runs/first' });
 * console.log(summary.verdict, `${folder}/report.html`);
 */
export async function run(config: StudyConfig, options: RunOptions = {}): Promise<Run> {
  const { out: folder = datedFolder(DEFAULT_WORKSPACE), onProgress, signal } = options;
  const study = withAbsolutePaths(parseStudy(config));
  const output = await rerunnableOutput({ folder, kind: 'run' }, study, readStudy);
  await checkOutputFolder(
    output,
    RUN_FILES.filter((name) => setsWeights(study) || name !== 'weights.csv'),
  );
  const { market, index } = await loadStudyPrices(study, options, true);
  const pricesHash = hashPrices(market);
  const store = storeBeside(folder, market, pricesHash);
  const result = await withWorkers(options, (executor) =>
    runCounted(market, study, store, { ...options, executor, index }),
  );

  onProgress?.({ stage: 'Writing the results', done: 0, total: 1 });
  const record = { ...runRecordOf(result, pricesHash), study: withRelativePaths(parseStudy(result.study), folder) };
  await writeFolder(
    output,
    { ...runFiles(result, record), ...(await reportFiles(result, chartedStocks(result), record)) },
    signal,
  );
  return { ...result, folder, record };
}
