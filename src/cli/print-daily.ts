import { counted } from '../core/words.ts';
import type { DailySignals } from '../live/daily-view.ts';
import type { Tracking } from '../live/track-record.ts';
import { modelWords, orderBlocks } from '../report/daily-blocks.ts';
import { dailyCsv } from '../report/daily-csv.ts';
import { trackBlocks } from '../report/track-blocks.ts';
import { plain, print, printDataWarnings, printJson, warn } from './output.ts';
import { blocksText } from './print-document.ts';
import { signalsTable } from './print-signals.ts';
import { colors } from './terminal.ts';

function report({
  asOf,
  act,
  horizon,
  problems,
  leaks,
  signals,
  verdict,
  trials,
  account,
  model,
}: DailySignals): string {
  const title = colors.bold(`Signals as of ${asOf}, for the next ${counted(horizon, 'bar')}`);
  const cautions = [...problems.map(({ message }) => `NOT CURRENT: ${message}`), ...leaks];
  const heading = [title, ...cautions.map((text) => `  ${colors.red(plain(text))}`)];
  const kinds = [...new Set(problems.map(({ kind }) => kind.replace('-', ' ')))];
  return [
    [...heading, signalsTable(signals, { verdict, trials })].join('\n'),
    ...(account ? [blocksText(orderBlocks(account))] : []),
    modelWords(model),
    kinds.length > 0 ? `${colors.red(`NOT CURRENT: ${kinds.join(', ')}.`)} ${act.text}` : act.text,
  ].join('\n\n');
}

export function printDaily(result: DailySignals, { json, csv }: { json?: boolean; csv?: boolean }): void {
  const { log } = result;
  printDataWarnings(result.warnings);
  if (json) printJson(result);
  else if (csv) process.stdout.write(dailyCsv(result));
  else print(report(result));
  for (const notice of result.notices) warn(notice);
  if (log.error) warn(`These signals were not logged, so "treecast track" will not score them. ${log.error}`);
  const areOnScreen = !json && !csv && process.stdout.isTTY && process.stderr.isTTY;
  if (!areOnScreen) for (const { message } of result.problems) warn(message);
}

export function printTracking(tracking: Tracking, json?: boolean): void {
  printDataWarnings(tracking.warnings);
  for (const notice of tracking.notices) warn(notice);
  if (json) printJson(tracking);
  else print(blocksText(trackBlocks(tracking)));
}
