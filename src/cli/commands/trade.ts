import type { Command } from 'commander';
import { jsonOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { addTradingOptions, tradingOptionsFrom } from '../trading-options.ts';

interface BacktestFlags {
  readonly signals: string;
  readonly config?: string;
  readonly out?: string;
  readonly json?: boolean;
}

// A study's schema brings every learner with it, so it is loaded only when there is a file to check.
const readStudyFile = async (path: string) => (await import('../../commands/inputs/study-config.ts')).readStudy(path);

async function runBacktest(prices: string[], flags: BacktestFlags): Promise<void> {
  const { backtestFile } = await import('../../commands/backtest.ts');
  const { printDataWarnings, printJson, warn } = await import('../output.ts');
  const { printBacktest } = await import('../print-results.ts');
  const config = flags.config === undefined ? undefined : await readStudyFile(flags.config);
  const result = await backtestFile(prices.length > 0 ? prices : (config?.prices ?? []), flags.signals, {
    trading: tradingOptionsFrom(flags, config?.trading),
    data: { ...config?.data, ...dataOptionsFrom(flags) },
    out: flags.out,
  });
  printDataWarnings(result.priceWarnings, result);
  for (const message of result.signalWarnings) warn(message);
  if (flags.json) {
    for (const { message } of result.flags) warn(message);
    const { performance, from, to, benchmarks, costs, monthly, yearly, risk, trades } = result;
    printJson({ ...performance, from, to, benchmarks, costs, monthly, yearly, risk, flags: result.flags, trades });
  } else printBacktest(result);
}

export function addTradeCommands(program: Command): void {
  const command = program
    .command('backtest')
    .description("trade anyone's buy, hold and sell signals, with costs")
    .argument('[prices...]', 'files, folders or tickers (default: those in the config)')
    .requiredOption('--signals <file>', 'a table of date, symbol and signal')
    .option('--config <file>', 'a study in YAML or JSON, for its prices, data and trading; flags override it')
    .option('--out <folder>', 'write trades.csv and equity.csv there')
    .addOption(jsonOption())
    .action(runBacktest);
  addDataOptions(addTradingOptions(command));
}
