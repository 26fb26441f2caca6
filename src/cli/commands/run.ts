import type { Command } from 'commander';
import type { Run } from '../../commands/run.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { commaList, jsonOption, outOption, pluginOption, threadsOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { withProgress } from '../progress.ts';
import { addStudyOptions, type StudyFlags, studyFromFlags } from '../study-options.ts';

async function show(json: boolean | undefined, start: (progress: ProgressOptions) => Promise<Run>): Promise<void> {
  const { printRun } = await import('../print-results.ts');
  printRun(await withProgress(start), json);
}

async function runAction(prices: string[], flags: StudyFlags): Promise<void> {
  const { config, options } = await studyFromFlags(prices, flags);
  const { run } = await import('../../commands/run.ts');
  await show(flags.json, (progress) => run(config, { ...options, ...progress }));
}

async function demoAction({ out, threads, json }: StudyFlags): Promise<void> {
  const { demo } = await import('../../commands/demo.ts');
  await show(json, (progress) => demo({ out, threads, ...progress }));
}

async function featuresAction(prices: string[], flags: { set?: string[]; plugin?: string }): Promise<void> {
  const { printFeatures } = await import('../print-features.ts');
  await printFeatures(prices, flags.set ?? ['default'], dataOptionsFrom(flags), flags.plugin);
}

export function addRunCommands(program: Command): void {
  const run = program.command('run').description("test a model on the past, judge it, and give today's signals");
  addStudyOptions(run).action(runAction);
  program
    .command('demo')
    .description('a whole run on bundled S&P 500 prices, offline')
    .addOption(outOption())
    .addOption(threadsOption())
    .addOption(jsonOption())
    .action(demoAction);
  const features = program
    .command('features')
    .description("print each bar's features as CSV")
    .argument('<prices...>', 'files, folders or tickers')
    .option(
      '--set <names>',
      'feature sets, features or formulas, such as paper-24 (default: the default set)',
      commaList,
    )
    .addOption(pluginOption());
  addDataOptions(features).action(featuresAction);
}
