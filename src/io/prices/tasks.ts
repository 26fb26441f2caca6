import type { Task } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { notice } from '../../core/notice.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { readBytes } from '../tables/formats/open-file.ts';
import { NoPricesError, NoRowsError } from './layouts/layout.ts';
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
    return await parseFile(readBytes(path), path, options);
  } catch (error) {
    if (isAlone || !(error instanceof NoPricesError)) throw error;
    if (!(error instanceof NoRowsError)) {
      throw new InputError(`${error.message} If this file is not meant as prices, keep it apart from those that are.`);
    }
    const message = 'The file has a header and no rows; left out';
    return [
      {
        source: path,
        histories: [],
        warnings: [notice('empty-file', 'medium', message, { symbol: symbolOfFile(path), date: null })],
      },
    ];
  }
}

export const readFilesTask: Task<Request, SourcedReading[][]> = {
  name: 'read-price-files',
  async run(request) {
    const readings: SourcedReading[][] = [];
    for (const path of request.paths) readings.push(await readFile(path, request));
    return readings;
  },
};

export const priceTasks: readonly Task<never, unknown>[] = [readFilesTask];
