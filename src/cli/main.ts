#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError } from '../core/input-error.ts';
import { reword } from '../core/notice.ts';
import { version } from '../core/version.ts';
import { memoryError } from '../runtime/thread-pool.ts';
import { addDailyCommands } from './commands/daily.ts';
import { addDataCommands } from './commands/data.ts';
import { addExportCommands } from './commands/export.ts';
import { addReplicateCommands } from './commands/replicate.ts';
import { addRiskCommands } from './commands/risk.ts';
import { addRunCommands } from './commands/run.ts';
import { addAuditCommands, addSearchCommands } from './commands/search.ts';
import { addServeCommands } from './commands/serve.ts';
import { addTradeCommands } from './commands/trade.ts';
import { styleHelp } from './help.ts';
import { asFlag, wordFor } from './wording.ts';

const program = new Command('treecast')
  .description('Buy, hold and sell forecasts from stock prices, a realistic backtest, and a verdict on both.')
  .version(version)
  .showHelpAfterError('Add --help to see the choices.')
  .hook('preAction', (_, command) => wordFor(command))
  .exitOverride();
styleHelp(program);

// Each command imports its work only when it runs, which keeps --help instant.
for (const add of [
  addRunCommands,
  addDailyCommands,
  addRiskCommands,
  addDataCommands,
  addTradeCommands,
  addAuditCommands,
  addSearchCommands,
  addReplicateCommands,
  addExportCommands,
  addServeCommands,
]) {
  add(program);
}

/** Prints the error, and returns the exit status for it. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isBrief = error instanceof Error && !process.env.TREECAST_DEBUG;
  console.error(isBrief ? reword((memoryError(error) ?? error).message, asFlag) : error);
  return error instanceof InputError ? 2 : 1;
}

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure.
  if (code === 'EPIPE') process.exit(0);
  process.exit(
    report(new Error(`The output could not be written: ${code === 'ENOSPC' ? 'the disk is full' : message}.`)),
  );
});

await program.parseAsync().catch((error) => {
  process.exitCode = report(error);
});
