import { parse } from 'node:path';
import { toCsv } from '../core/csv.ts';
import { parseOptions } from '../core/parse-options.ts';
import { toYaml } from '../io/config-file.ts';
import { listFiles } from '../io/prices/list-files.ts';
import { readPrices } from '../io/prices/read-prices.ts';
import { documentFolder, saveDocument } from '../io/reports/report-files.ts';
import { pricesCsv } from '../io/results/row-files.ts';
import type { DataOptions } from '../market/data-options.ts';
import { readOptionsIn } from '../market/read-options.ts';
import { recipeNamed } from '../recipes/registry.ts';
import { type RecipeOptions, type RecipeResult, runRecipe } from '../recipes/run-recipe.ts';
import { type WorkerOptions, withWorkers } from '../runtime/threads.ts';
import { parseStudy } from '../study/schema.ts';
import { namesTickers } from './inputs/gather-prices.ts';
import { gatherInputs } from './inputs/load-market.ts';
import { withAbsolutePaths, withRelativePaths } from './inputs/study-paths.ts';

export interface ReplicateOptions extends RecipeOptions, WorkerOptions {
  /** How prices are read, and extra inputs. */
  readonly data?: DataOptions;
  /** Where to write the results. Default: a new folder under `runs`. */
  readonly out?: string;
}

export interface Replication extends RecipeResult {
  readonly folder: string;
}

const FILES = { study: 'study.yaml', forecasts: 'forecasts.csv', stocks: 'prices.csv', series: 'series.csv' };

/** Each file that holds several stocks is a sector, named after the file. */
async function sectorsByFile(prices: readonly string[], data: DataOptions): Promise<Map<string, string> | undefined> {
  const paths = prices.filter((text) => !namesTickers(text));
  const sectors = new Map<string, string>();
  for (const { path } of paths.length > 0 ? await listFiles(paths) : []) {
    const { histories } = await readPrices(path, readOptionsIn(data));
    if (histories.length > 1) for (const { symbol } of histories) sectors.set(symbol, parse(path).name);
  }
  return sectors.size > 0 ? sectors : undefined;
}

/** The tradable study, and the prices it runs on where the recipe chose among those that were given. */
function studyFiles(result: RecipeResult, prices: string[], given: DataOptions, folder: string) {
  const { study: config, studyPrices } = result;
  const tradable = parseStudy({ ...config, prices, data: { ...given, ...config.data } });
  const study = withRelativePaths(withAbsolutePaths(tradable), folder);
  if (!studyPrices) return { [FILES.study]: toYaml(study) };
  const { stocks, series } = studyPrices;
  // How the given files were laid out does not describe those written here.
  const { dateOrder, decimal, encoding, columns, sheet, timeZone, ...data } = study.data;
  const own = { ...study, prices: [FILES.stocks], data: { ...data, ...(series && { series: [FILES.series] }) } };
  return {
    [FILES.study]: toYaml(own),
    [FILES.stocks]: pricesCsv(stocks, { withSymbols: true }),
    ...(series && { [FILES.series]: pricesCsv(series, { withSymbols: true }) }),
  };
}

/** A published study, as published and as tradable. With no prices, it downloads the recipe's own tickers. */
export async function replicate(
  name: string,
  prices: string | readonly string[] = [],
  options: ReplicateOptions = {},
): Promise<Replication> {
  const { download, hasSectorFiles, options: schema } = recipeNamed(name);
  const { set = {}, data = {}, out, threads, onProgress, signal } = options;
  parseOptions(schema, set, name);
  const folder = await documentFolder('replicate', out, Object.values(FILES));

  const { tickers, ...dates } = download;
  const isGiven = [prices].flat().length > 0;
  const sources = isGiven ? [prices].flat() : [...tickers];
  const loaded = await gatherInputs(sources, { ...(!isGiven && dates), ...data, threads, onProgress, signal });
  const sectors = loaded.extras.sectors ?? (hasSectorFiles ? await sectorsByFile(sources, data) : undefined);
  const inputs = { histories: loaded.finished, options: loaded.options, extras: { ...loaded.extras, sectors } };
  const result = await withWorkers(options, (executor) => runRecipe(name, inputs, { ...options, executor }));

  const forecasts = toCsv(result.forecasts, {
    date: ({ date }) => date,
    symbol: ({ symbol }) => symbol,
    forecast: ({ forecast }) => forecast,
  });
  const files = { ...studyFiles(result, sources, data, folder), [FILES.forecasts]: forecasts };
  await saveDocument(folder, 'replicate', result.document, { files, signal });
  return { ...result, warnings: [...loaded.warnings, ...result.warnings], folder };
}
