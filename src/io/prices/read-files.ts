import { setImmediate } from 'node:timers/promises';
import { type ComputeOptions, type Executor, executorFor, inline, type Task } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import { sum } from '../../core/numeric/statistics.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { optionsForFile, type ReadOptions } from '../../market/read-options.ts';
import { readBytes } from '../tables/formats/open-file.ts';
import { checkLimit } from '../tables/limits.ts';
import { NoPricesError, NoRowsError } from './layouts/layout.ts';
import type { PriceFile } from './list-files.ts';
import type { SourcedReading } from './merge-histories.ts';
import { parseFile } from './parse-file.ts';
import { symbolOfFile } from './symbol-names.ts';

interface Request {
  readonly paths: readonly string[];
  readonly options: ReadOptions;
  /** No other file is being read, so one without prices is not forgiven. */
  readonly isAlone: boolean;
}

async function readFile(path: string, { options, isAlone }: Request): Promise<SourcedReading[]> {
  try {
    return await parseFile(readBytes(path), path, optionsForFile(path, options));
  } catch (error) {
    if (isAlone || !(error instanceof NoPricesError)) throw error;
    if (!(error instanceof NoRowsError)) {
      throw new InputError(`${error.message} If this file is not meant as prices, keep it apart from those that are.`);
    }
    const warning = dataWarning(
      'empty-file',
      'medium',
      'The file has a header and no rows; left out',
      symbolOfFile(path),
    );
    return [{ source: path, histories: [], warnings: [warning] }];
  }
}

const readFilesTask: Task<Request, SourcedReading[][]> = {
  name: 'read-price-files',
  async run(request) {
    const readings: SourcedReading[][] = [];
    for (const path of request.paths) readings.push(await readFile(path, request));
    return readings;
  },
};

export const priceTasks: readonly Task<never, unknown>[] = [readFilesTask];

/** Less than `idle` is read sooner than a thread can start and warm up. */
const BYTES_WORTH_THREADS = { idle: 64_000_000, running: 8_000_000 };
/** A thread gets its next files only between two of the caller's, so it takes several at a time. */
const BYTES_FOR_A_THREAD = 1_500_000;

const sizeOf = (files: readonly PriceFile[]) => sum(files.map(({ size }) => size));

/** The threads that help the calling one. */
function helpersFor(files: readonly PriceFile[], work: ComputeOptions): Executor[] {
  const offered = executorFor(work);
  const isWorthThreads =
    offered.sharesMemory && sizeOf(files) > BYTES_WORTH_THREADS[offered.isRunning?.() ? 'running' : 'idle'];
  return new Array<Executor>(isWorthThreads ? offered.slots - 1 : 0).fill(offered);
}

/** The readings of each file, in their order. */
export async function readFiles(
  files: readonly PriceFile[],
  options: ReadOptions,
  work: ComputeOptions & ProgressOptions,
): Promise<SourcedReading[][]> {
  const readings = new Array<SourcedReading[]>(files.length);
  const total = sizeOf(files);
  let [taken, done, bars] = [0, 0, 0];

  async function readNext(executor: Executor): Promise<void> {
    const first = taken;
    let size = files[taken++].size;
    while (executor !== inline && size < BYTES_FOR_A_THREAD && taken < files.length) size += files[taken++].size;
    const paths = files.slice(first, taken).map(({ path }) => path);
    // Between files, a server can answer and a signal can arrive.
    await setImmediate();
    work.signal?.throwIfAborted();
    const read = await executor.run(readFilesTask, { paths, options, isAlone: files.length === 1 });
    read.forEach((reading, i) => {
      readings[first + i] = reading;
      bars += sum(reading.flatMap(({ histories }) => histories).map(({ time }) => time.length));
      checkLimit('bars', bars, `The prices as far as ${paths[i]}`);
    });
    done += size;
    work.onProgress?.({ stage: 'Reading prices', done, total });
  }

  async function keepReading(executor: Executor): Promise<void> {
    try {
      while (taken < files.length) await readNext(executor);
    } finally {
      // After a fault, the others stop too.
      taken = files.length;
    }
  }

  const own = keepReading(inline);
  const helping = helpersFor(files, work).map(async (executor) => {
    // A thread takes files only once it has started, so that nothing waits for that.
    await Promise.race([executor.run(readFilesTask, { paths: [], options, isAlone: false }), own]);
    await keepReading(executor);
  });
  await Promise.all([own, ...helping]);
  return readings;
}
