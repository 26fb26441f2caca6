import type { Command } from 'commander';
import type { RiskOptions } from '../../commands/risk.ts';
import { count, fraction, jsonOption, money, threadsOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { withProgress } from '../progress.ts';

/** These feed only a study's features and universe. */
const UNUSED_FLAGS = ['series', 'ownColumns', 'membership'];

type Flags = RiskOptions & { readonly json?: boolean };

async function riskAction(prices: string[], flags: Flags): Promise<void> {
  const { risk } = await import('../../commands/risk.ts');
  const { printRisk } = await import('../print-results.ts');
  const { holdings, cash, horizon, level, threads } = flags;
  const options = { holdings, cash, horizon, level, threads, data: dataOptionsFrom(flags) };
  printRisk(await withProgress((progress) => risk(prices, { ...options, ...progress })), flags.json);
}

export function addRiskCommands(program: Command): void {
  const command = program
    .command('risk')
    .description('say how far an account may move, and which positions carry that risk')
    .argument('[prices...]', 'files, folders or tickers, for every stock that you hold')
    .requiredOption('--holdings <file>', 'your symbol,shares rows; shares are negative when short')
    .option('--cash <amount>', "your account's cash, in place of a $CASH row", money)
    .option('--horizon <bars>', 'how far ahead to look (default: 1)', count)
    .option('--level <fraction>', 'of the value at risk and the expected shortfall (default: 0.95)', fraction)
    .addOption(jsonOption())
    .addOption(threadsOption())
    .action(riskAction);
  addDataOptions(command, (name) => !UNUSED_FLAGS.includes(name));
}
