// In memory a study's paths are absolute. In a file they count from the file's folder, so that a project can move.

import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { portablePath } from '../../io/files.ts';
import { readManifest } from '../../io/own-files.ts';
import type { Idea } from '../../study/idea.ts';
import type { Study } from '../../study/schema.ts';
import { namesTickers } from './gather-prices.ts';

/** A study, or a backtest's config. */
type WithPaths = Study & Pick<Idea, 'signals' | 'weights'>;

/** A benchmark may also be a symbol, so only what can be nothing but a path is taken for one. */
const looksLikePath = (text: string) => /[/\\]|\.(csv|tsv|txt|json|xlsx|parquet)$/i.test(text);

/** Tickers stay as they are. A file of the same name in `folder` wins over one. */
export function mapPaths<Config extends WithPaths>(
  study: Config,
  folder: string,
  change: (path: string) => string,
): Config {
  const { data, trading, signals, weights } = study;
  const { sectors, membership } = data;
  const { benchmark } = trading;
  const source = (text: string) => (namesTickers(text, folder) ? text : change(text));
  return {
    ...study,
    prices: study.prices.map(source),
    ...(signals && { signals: change(signals) }),
    ...(weights && { weights: change(weights) }),
    data: {
      ...data,
      series: data.series.map(source),
      ownColumns: data.ownColumns.map(change),
      ...(sectors && { sectors: change(sectors) }),
      ...(membership && { membership: change(membership) }),
    },
    trading: benchmark && looksLikePath(benchmark) ? { ...trading, benchmark: source(benchmark) } : trading,
  };
}

/** The study with every path absolute, counted from `folder`. */
export function withAbsolutePaths<Config extends WithPaths>(study: Config, folder = '.'): Config {
  return mapPaths(study, folder, (path) => resolve(folder, path));
}

/** The study as it is saved in `folder`. */
export function withRelativePaths<Config extends WithPaths>(study: Config, folder: string): Config {
  return mapPaths(study, folder, (path) => portablePath(path, folder));
}

/**
 * The study of a file in `folder`, with every path absolute. Where a result was moved without its inputs, they are
 * looked for from where it was written, and listed in `leftBehind`.
 */
export function locateInputs<Config extends WithPaths>(
  saved: Config,
  folder: string,
): { study: Config; leftBehind: string[] } {
  const { folder: origin, files } = readManifest(folder);
  const leftBehind: string[] = [];
  const study = mapPaths(saved, folder, (path) => {
    const here = [folder, realpathSync(folder)].map((base) => resolve(base, path)).find(existsSync);
    if (here || !files['study.yaml'] || !existsSync(resolve(origin, path))) return here ?? resolve(folder, path);
    leftBehind.push(resolve(origin, path));
    return resolve(origin, path);
  });
  return { study, leftBehind };
}
