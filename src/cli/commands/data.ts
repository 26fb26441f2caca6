import type { Command } from 'commander';
import type { FetchOptions } from '../../commands/fetch.ts';
import { decimal, jsonOption, threadsOption, wholeNumber } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom, sourceOption } from '../data-options.ts';
import { withProgress } from '../progress.ts';

async function inspect(prices: string[], flags: { json?: boolean; threads?: number }): Promise<void> {
  const { inspectPrices } = await import('../../commands/inspect.ts');
  const { printInspection } = await import('../print-results.ts');
  const options = { ...dataOptionsFrom(flags), threads: flags.threads };
  printInspection(await withProgress((progress) => inspectPrices(prices, { ...options, ...progress })), flags.json);
}

async function fetchTickers(tickers: string[], { json, ...options }: FetchOptions & { json?: boolean }): Promise<void> {
  const { fetchPrices } = await import('../../commands/fetch.ts');
  const { failureError } = await import('../../io/download/download.ts');
  const { printDownloads } = await import('../print-results.ts');
  const fetched = await withProgress((progress) => fetchPrices(tickers, { ...options, ...progress }));
  printDownloads(fetched, json);
  if (fetched.downloads.length === 0) throw failureError(fetched.failures);
  if (fetched.failures.length > 0) process.exitCode = 1;
}

export function addDataCommands(program: Command): void {
  addDataOptions(
    program
      .command('inspect')
      .description('show what was read, and what is wrong with it')
      .argument('<prices...>', 'files, folders or tickers')
      .addOption(jsonOption())
      .addOption(threadsOption()),
  ).action(inspect);

  program
    .command('fetch')
    .description('download daily prices into the cache, or bring them up to date')
    .argument('<tickers...>', 'such as AAPL SAP.DE ^GSPC')
    .addOption(sourceOption())
    .option('--out <folder>', 'save each ticker there as a CSV file too')
    .option('--full', 'download the whole history again')
    .option('--offline', 'show what the cache holds, and download nothing')
    .option('--timeout <seconds>', 'how long to wait for each reply (default: 30)', decimal)
    .option('--retries <count>', 'further attempts after a failure that may pass (default: 3)', wholeNumber)
    .addOption(jsonOption())
    .action(fetchTickers);
}
