import type { ComputeOptions } from '../../core/executor.ts';
import { parseOptions } from '../../core/parse-options.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { optionsForFile, type ReadOptions, readOptionsSchema } from '../../market/read-options.ts';
import type { PriceReading } from './layouts/layout.ts';
import { listFiles } from './list-files.ts';
import { mergeReadings } from './merge-histories.ts';
import { parseFile } from './parse-file.ts';
import { readFiles } from './read-files.ts';

export type ReadPricesOptions = ReadOptions & ComputeOptions & ProgressOptions;

function readOptionsOf({ threads, executor, onProgress, signal, ...options }: ReadPricesOptions): ReadOptions {
  return parseOptions(readOptionsSchema, options, 'Reading prices');
}

/** Reads one file's content. The name gives the symbol where the file does not. */
export async function parsePrices(
  bytes: Uint8Array,
  fileName: string,
  options: ReadPricesOptions = {},
): Promise<PriceReading> {
  return mergeReadings(await parseFile(bytes, fileName, optionsForFile(fileName, readOptionsOf(options))));
}

/** As `readPrices`, with the moment at which each symbol's newest file was saved. */
export async function readSavedPrices(paths: readonly string[], options: ReadPricesOptions) {
  const readOptions = readOptionsOf(options);
  const files = await listFiles(paths);
  const readings = await readFiles(files, readOptions, options);
  const saved = new Map<string, number>();
  files.forEach(({ savedAt }, i) => {
    for (const { symbol } of readings[i].flatMap(({ histories }) => histories))
      saved.set(symbol, Math.max(savedAt, saved.get(symbol) ?? 0));
  });
  return { ...mergeReadings(readings.flat()), saved };
}

/** Reads price files, and folders of them, as they are written: nothing is adjusted or mended. */
export async function readPrices(
  paths: string | readonly string[],
  options: ReadPricesOptions = {},
): Promise<PriceReading> {
  const { histories, warnings } = await readSavedPrices([paths].flat(), options);
  return { histories, warnings };
}
