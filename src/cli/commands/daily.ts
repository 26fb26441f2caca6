import { type Command, Option } from 'commander';
import type { SignalsOptions } from '../../commands/signals.ts';
import { jsonOption, money, pluginOption, threadsOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { withProgress } from '../progress.ts';

/** The other flags for prices would make it another study. */
const PRICE_FLAGS = ['to', 'offline', 'source', 'dateOrder', 'decimal', 'encoding', 'column', 'sheet', 'timeZone'];

interface Flags extends Pick<SignalsOptions, 'holdings' | 'cash' | 'refit' | 'strict' | 'force' | 'log' | 'threads'> {
  readonly plugin?: string;
  readonly csv?: boolean;
  readonly json?: boolean;
}

async function signalsAction(folder: string, prices: string[], flags: Flags): Promise<void> {
  const { signals } = await import('../../commands/signals.ts');
  const { loadPlugins } = await import('../../io/plugin-file.ts');
  const { printDaily } = await import('../print-results.ts');
  const { holdings, cash, refit, strict, force, log, threads } = flags;
  const options = { prices, holdings, cash, refit, strict, force, log, threads, data: dataOptionsFrom(flags) };
  const plugins = await loadPlugins(flags.plugin);
  printDaily(await withProgress((progress) => signals(folder, { ...options, plugins, ...progress })), flags);
}

async function trackAction(folder: string, prices: string[], flags: Flags): Promise<void> {
  const { track } = await import('../../commands/track.ts');
  const { printTracking } = await import('../print-results.ts');
  const { loadPlugins } = await import('../../io/plugin-file.ts');
  const options = { prices, data: dataOptionsFrom(flags), plugins: await loadPlugins(flags.plugin) };
  printTracking(await withProgress((progress) => track(folder, { ...options, ...progress })), flags.json);
}

function addRunAndPrices(command: Command): Command {
  command
    .argument('<run>', 'the folder of a run')
    .argument('[prices...]', "files, folders or tickers (default: the study's own, updated)")
    .addOption(jsonOption());
  return addDataOptions(command, (name) => PRICE_FLAGS.includes(name));
}

export function addDailyCommands(program: Command): void {
  addRunAndPrices(program.command('signals').description("give the latest signals from a run's model, and orders"))
    .addOption(new Option('--csv', 'print CSV: the signals or, given an account, its orders').conflicts('json'))
    .option('--holdings <file>', 'your symbol,shares rows, to list the orders of the tested strategy')
    .option('--cash <amount>', "your account's cash, in place of a $CASH row", money)
    .option('--refit', "bring the model up to date, if the study's schedule says so")
    .option('--strict', 'fail on stale prices, an incomplete universe or an outdated model')
    .option('--force', 'list orders, or refit, though prices are stale or incomplete')
    .option('--no-log', "leave the run's log of signals as it is")
    .addOption(pluginOption())
    .addOption(threadsOption())
    .action(signalsAction);
  addRunAndPrices(program.command('track').description('score the logged signals beside the backtest'))
    .addOption(pluginOption())
    .action(trackAction);
}
