// Runs searches on simulated markets whose truth is known, and counts the outcomes.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simulatePrices } from '../dist/index.js';

const threads = Number(process.env.THREADS) || undefined;

/** What `search(prices, options)` gives on each of these many markets, saved as files. */
export async function onMarkets(count, simulation, search) {
  const records = [];
  for (let seed = 1; seed <= count; seed++) {
    const workspace = mkdtempSync(join(tmpdir(), 'treecast-check-'));
    const prices = join(workspace, 'prices');
    mkdirSync(prices);
    for (const { symbol, time, close, volume } of simulatePrices({ ...simulation, seed, clustering: false })) {
      const lines = Array.from(time, (at, bar) => [new Date(at).toISOString().slice(0, 10), close[bar], volume[bar]]);
      writeFileSync(join(prices, `${symbol}.csv`), ['Date,Close,Volume', ...lines].join('\n'));
    }
    records.push(await search(prices, { out: join(workspace, 'out'), threads }));
    rmSync(workspace, { recursive: true });
    console.error(`Market ${seed} of ${count}`);
  }
  return records;
}

/** Prints a row of a table, and fails the script where the fraction of markets is not acceptable. */
export function report(records, claim, holds, isAcceptable = () => true) {
  const count = records.filter(holds).length;
  console.log(`| ${claim} | ${count} of ${records.length} |`);
  if (!isAcceptable(count / records.length)) process.exitCode = 1;
}
