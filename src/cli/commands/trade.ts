import { type Command, InvalidArgumentError } from 'commander';
import type { IdeaConfig } from '../../study/idea.ts';
import type { Plugins } from '../../study/plugins.ts';
import { count, fraction, jsonOption, pluginOption, threadsOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { withProgress } from '../progress.ts';
import { addTradingOptions, tradingOptionsFrom } from '../trading-options.ts';

interface BacktestFlags extends Pick<IdeaConfig, 'rule' | 'exit' | 'signals' | 'weights' | 'testFrom' | 'horizon'> {
  readonly sweep?: Record<string, string>;
  readonly finalShare?: number;
  readonly queue?: string;
  readonly strategy?: string;
  readonly top?: number;
  readonly plugin?: string;
  readonly config?: string;
  readonly threads?: number;
  readonly out?: string;
  readonly json?: boolean;
}

/** Adds `name=values` to a sweep. The command reads the values. */
function anotherName(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, values] = /^\s*([^=\s]+)\s*=([^=]*)$/.exec(text) ?? [];
  if (!name)
    throw new InvalidArgumentError('Write it like fast=5,10,20 or slow=50..200:10, with a --sweep for each name.');
  if (Object.hasOwn(earlier, name))
    throw new InvalidArgumentError(`Give all the values of ${name} at once, with commas between.`);
  return { ...earlier, [name]: values };
}

/** The config file's idea with the flags laid over it. `--strategy` may name one of a plugin's. */
async function ideaFromFlags(prices: string[], flags: BacktestFlags, plugins: Plugins): Promise<IdeaConfig> {
  const { overlay, readIdea } = await import('../../commands/inputs/study-config.ts');
  const { rule, exit, signals, weights, testFrom, horizon, strategy, top, finalShare } = flags;
  const saved: IdeaConfig = flags.config === undefined ? {} : await readIdea(flags.config);
  const replaced = (rule ?? signals ?? weights) !== undefined && { rule, signals, weights, ...(!rule && { exit }) };
  const config = overlay<IdeaConfig>(
    { ...saved, ...replaced },
    {
      prices: prices.length > 0 ? prices : undefined,
      data: dataOptionsFrom(flags),
      exit,
      testFrom,
      horizon,
      finalShare,
    },
  );
  const isOwn = strategy !== undefined && Object.hasOwn(plugins.strategies ?? {}, strategy);
  return {
    ...config,
    ...(flags.sweep && { sweep: { ...config.sweep, ...flags.sweep } }),
    ...((strategy ?? top) !== undefined && { customStrategy: isOwn ? strategy : undefined }),
    trading: await tradingOptionsFrom(isOwn ? { ...flags, strategy: undefined } : flags, config.trading),
  };
}

async function runBacktest(prices: string[], flags: BacktestFlags): Promise<void> {
  const { backtestIdea } = await import('../../commands/backtest.ts');
  const { loadPlugins } = await import('../../io/plugin-file.ts');
  const { printBacktest } = await import('../print-results.ts');
  const { out, threads, queue, json } = flags;
  const plugins = await loadPlugins(flags.plugin);
  const idea = await ideaFromFlags(prices, flags, plugins);
  const run = (progress = {}) => backtestIdea(idea, { plugins, out, threads, queue, ...progress });
  printBacktest(await (idea.sweep ? withProgress(run) : run()), json);
}

export function addTradeCommands(program: Command): void {
  const command = program
    .command('backtest')
    .description('trade and judge your own rule, signals, scores, weights or strategy')
    .argument('[prices...]', 'files, folders or tickers (default: those in the config)')
    .option('--rule <formula>', 'buy at each close where it is true, and sell where it is false; a number is a score')
    .option('--exit <formula>', 'sell where this is true, in place of where the rule is false')
    .option(
      '--sweep <name=values>',
      'try values for a name in the rule: fast=5,10,20 or slow=50..200:10; repeatable',
      anotherName,
    )
    .option('--signals <file>', 'a table of date, symbol and signal or score')
    .option('--weights <file>', 'a table of date, symbol and weight: fractions of equity, negative for short')
    .addOption(pluginOption())
    .option('--config <file>', 'any of this in YAML or JSON, or a study; flags override it')
    .option(
      '--test-from <date>',
      "the first date to trade on (default: the first signal's), or of a sweep's final test",
    )
    .option(
      '--final-share <fraction>',
      "without --test-from, the last share of days for a sweep's final test (default: 0.25)",
      fraction,
    )
    .option('--horizon <bars>', 'how far ahead Direction is judged (default: 10)', count)
    .option('--out <folder>', 'write the report and the results there, and count this as a trial')
    .addOption(threadsOption())
    .option('--queue <url>', "hand a sweep to a cluster's workers, such as redis://host")
    .addOption(jsonOption())
    .action(runBacktest);
  addDataOptions(addTradingOptions(command));
}
