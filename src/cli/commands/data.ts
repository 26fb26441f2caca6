import type { Command } from 'commander';
import type { FetchOptions } from '../../commands/fetch.ts';
import { decimal, jsonOption, threadsOption, wholeNumber } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom, sourceOption } from '../data-options.ts';

async function inspect(prices: string[], flags: { json?: boolean; threads?: number }): Promise<void> {
  const [{ inspectPrices }, { withProgress }, { printInspection }] = await Promise.all([
    import('../../commands/inspect.ts'),
    import('../progress.ts'),
    import('../print-prices.ts'),
  ]);
  const options = { ...dataOptionsFrom(flags), threads: flags.threads };
  printInspection(await withProgress((progress) => inspectPrices(prices, { ...options, ...progress })), flags.json);
}

async function fetchTickers(tickers: string[], { json, ...options }: FetchOptions & { json?: boolean }): Promise<void> {
  const [{ fetchPrices }, { withProgress }, { printDownloads }] = await Promise.all([
    import('../../commands/fetch.ts'),
    import('../progress.ts'),
    import('../print-prices.ts'),
  ]);
  const fetched = await withProgress((progress) => fetchPrices(tickers, { ...options, ...progress }));
  printDownloads(fetched, json);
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
