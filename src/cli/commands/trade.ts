import type { Command } from 'commander';
import type { IdeaConfig } from '../../study/idea.ts';
import type { Plugins } from '../../study/plugins.ts';
import { count, jsonOption, pluginOption, threadsOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { addTradingOptions, tradingOptionsFrom } from '../trading-options.ts';

interface BacktestFlags extends Pick<IdeaConfig, 'rule' | 'exit' | 'signals' | 'weights' | 'testFrom' | 'horizon'> {
  readonly strategy?: string;
  readonly top?: number;
  readonly plugin?: string;
  readonly config?: string;
  readonly threads?: number;
  readonly out?: string;
  readonly json?: boolean;
}

/** The config file's idea with the flags laid over it. `--strategy` may name one of a plugin's. */
async function ideaFromFlags(prices: string[], flags: BacktestFlags, plugins: Plugins): Promise<IdeaConfig> {
  const { overlay, readIdea } = await import('../../commands/inputs/study-config.ts');
  const { rule, exit, signals, weights, testFrom, horizon, strategy, top } = flags;
  const saved: IdeaConfig = flags.config === undefined ? {} : await readIdea(flags.config);
  const replaced = (rule ?? signals ?? weights) !== undefined && { rule, signals, weights, ...(!rule && { exit }) };
  const config = overlay<IdeaConfig>(
    { ...saved, ...replaced },
    { prices: prices.length > 0 ? prices : undefined, data: dataOptionsFrom(flags), exit, testFrom, horizon },
  );
  const isOwn = strategy !== undefined && Object.hasOwn(plugins.strategies ?? {}, strategy);
  return {
    ...config,
    ...((strategy ?? top) !== undefined && { customStrategy: isOwn ? strategy : undefined }),
    trading: tradingOptionsFrom(isOwn ? { ...flags, strategy: undefined } : flags, config.trading),
  };
}

async function runBacktest(prices: string[], flags: BacktestFlags): Promise<void> {
  const { backtestIdea } = await import('../../commands/backtest.ts');
  const { loadPlugins } = await import('../../io/config-file.ts');
  const { printBacktest } = await import('../print-results.ts');
  const { out, threads, json } = flags;
  const plugins = await loadPlugins(flags.plugin);
  printBacktest(await backtestIdea(await ideaFromFlags(prices, flags, plugins), { plugins, out, threads }), json);
}

export function addTradeCommands(program: Command): void {
  const command = program
    .command('backtest')
    .description('trade and judge your own rule, signals, scores, weights or strategy')
    .argument('[prices...]', 'files, folders or tickers (default: those in the config)')
    .option('--rule <formula>', 'buy at each close where it is true, and sell where it is false; a number is a score')
    .option('--exit <formula>', 'sell where this is true, in place of where the rule is false')
    .option('--signals <file>', 'a table of date, symbol and signal or score')
    .option('--weights <file>', 'a table of date, symbol and weight: fractions of equity, negative for short')
    .addOption(pluginOption())
    .option('--config <file>', 'any of this in YAML or JSON, or a study; flags override it')
    .option('--test-from <date>', 'the first date to trade on (default: that of the first signal)')
    .option('--horizon <bars>', 'how far ahead Direction is judged (default: 10)', count)
    .option('--out <folder>', 'write the report and the results there, and count this as a trial')
    .addOption(threadsOption())
    .addOption(jsonOption())
    .action(runBacktest);
  addDataOptions(addTradingOptions(command));
}
