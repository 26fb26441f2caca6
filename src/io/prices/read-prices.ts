import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type ComputeOptions, executorFor, inline } from '../../compute/executor.ts';
import type { ProgressOptions } from '../../compute/progress.ts';
import { parseOptions } from '../../input/parse-options.ts';
import { type ReadOptions, readOptionsSchema } from '../../market/read-options.ts';
import { checkLimit } from '../tables/limits.ts';
import type { PriceReading } from './build-history.ts';
import { listFiles, type PriceFile } from './list-files.ts';
import { mergeReadings } from './merge-histories.ts';
import { parseFile } from './parse-file.ts';
import { readFileTask } from './tasks.ts';

export type { PriceReading };

type Options = ReadOptions & ComputeOptions & ProgressOptions;

// Below this, the files are read before a thread has started and warmed up.
const BYTES_WORTH_THREADS = 64_000_000;

function readOptionsOf({ threads, executor, onProgress, signal, ...options }: Options): ReadOptions {
  return parseOptions(readOptionsSchema, options, 'Reading prices');
}

/** Reads one file's content. The name gives the symbol where the file does not. */
export async function parsePrices(bytes: Uint8Array, fileName: string, options: Options = {}): Promise<PriceReading> {
  return parseFile(bytes, fileName, readOptionsOf(options));
}

/** As `readPrices`, with the moment at which each symbol's newest file was saved. */
export async function readSavedPrices(paths: readonly string[], options: Options) {
  const readOptions = readOptionsOf(options);
  const files = await listFiles(paths);

  const total = files.reduce((sum, { size }) => sum + size, 0);
  const offered = executorFor(options);
  const executor = offered.sharesMemory && files.length > 1 && total > BYTES_WORTH_THREADS ? offered : inline;
  let done = 0;
  let bars = 0;
  const saved = new Map<string, number>();
  const readFile = async ({ path, size, savedAt }: PriceFile) => {
    // Between files, a server can answer and a signal can arrive.
    await setImmediate();
    options.signal?.throwIfAborted();
    const reading = await executor.run(readFileTask, { path, options: readOptions, isAlone: files.length === 1 });
    bars += reading.histories.reduce((sum, { time }) => sum + time.length, 0);
    checkLimit('bars', bars, paths.join(', '));
    for (const { symbol } of reading.histories) saved.set(symbol, Math.max(savedAt, saved.get(symbol) ?? 0));
    done += size;
    options.onProgress?.({ stage: 'Reading prices', done, total });
    return { source: path, ...reading };
  };
  // Twice the slots, so that no thread waits for its next file.
  const limit = pLimit(executor === inline ? 1 : 2 * executor.slots);
  try {
    return { ...mergeReadings(await limit.map(files, readFile)), saved };
  } finally {
    limit.clearQueue();
  }
}

/** Reads price files, and folders of them, as they are written: nothing is adjusted or mended. */
export async function readPrices(paths: string | readonly string[], options: Options = {}): Promise<PriceReading> {
  const { histories, warnings } = await readSavedPrices([paths].flat(), options);
  return { histories, warnings };
}
