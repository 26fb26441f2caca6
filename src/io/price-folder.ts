// Downloads saved as a CSV file for each ticker.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/input-error.ts';
import { formatTime } from '../core/time.ts';
import type { PriceHistory } from '../market/market.ts';
import { readText } from './files.ts';
import { checkOutputFolder, writeFolder } from './output-folder.ts';
import { pricesCsv } from './results/row-files.ts';

/** Services withdraw the odd bar, such as one on a holiday. Beyond that, the file holds history that they no longer give. */
const MAX_LOST_BARS = 5;

const fileOf = (symbol: string) => `${symbol}.csv`;

export function checkPriceFolder(folder: string, symbols: readonly string[]): Promise<void> {
  return checkOutputFolder({ folder, kind: 'prices' }, symbols.map(fileOf));
}

async function lostBars(path: string, { time }: PriceHistory): Promise<number> {
  const dates = existsSync(path) ? ((await readText(path)).match(/^\d{4}-\d\d-\d\d/gm) ?? []) : [];
  if (time.length === 0) return dates.length;
  const [first, last] = [time[0], time[time.length - 1]].map((at) => formatTime(at));
  return Math.max(dates.length - time.length, dates.filter((date) => date < first || date > last).length);
}

/** A file that would lose bars is kept as it is, and named in an error once the others are saved. */
export async function savePriceFolder(folder: string, histories: readonly PriceHistory[], signal?: AbortSignal) {
  const files: Record<string, Iterable<string>> = {};
  const refusals: string[] = [];
  for (const history of histories) {
    const name = fileOf(history.symbol);
    const lost = await lostBars(join(folder, name), history);
    if (lost <= MAX_LOST_BARS) files[name] = pricesCsv([history]);
    else refusals.push(`${join(folder, name)} has ${lost} bars that the download lacks, so it was kept.`);
  }
  if (Object.keys(files).length > 0) await writeFolder({ folder, kind: 'prices' }, files, signal);
  if (refusals.length > 0)
    throw new InputError(`${refusals.join('\n')} Move or delete it, or choose another folder with \`out\`.`);
}
