import { pipeline } from 'node:stream/promises';
import { loadMarket } from '../commands/inputs/load-market.ts';
import { loadPlugins } from '../io/plugin-file.ts';
import { featuresCsv } from '../io/results/row-files.ts';
import type { DataOptions } from '../market/data-options.ts';
import { featureTable } from '../study/feature-table.ts';
import { printDataWarnings, warn } from './output.ts';

export async function printFeatures(
  prices: string[],
  sets: string[],
  data: DataOptions,
  plugin?: string,
): Promise<void> {
  const market = await loadMarket(prices, data);
  const table = featureTable(market, sets, await loadPlugins(plugin));
  printDataWarnings(market.warnings);
  table.notices.forEach(warn);
  await pipeline(featuresCsv(table), process.stdout, { end: false });
}
