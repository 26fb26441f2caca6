import type { Command } from 'commander';
import type { RunOptions } from '../commands/run.ts';
import type { StudyConfig } from '../study/schema.ts';
import { commaList, count, jsonOption, outOption, pluginOption, seedOption, threadsOption } from './arguments.ts';
import { addDataOptions, dataOptionsFrom } from './data-options.ts';
import { addTradingOptions, tradingOptionsFrom } from './trading-options.ts';

export interface StudyFlags extends Pick<StudyConfig, 'testFrom' | 'features' | 'learner' | 'seed'>, RunOptions {
  readonly config?: string;
  readonly horizon?: number;
  readonly plugin?: string;
  readonly json?: boolean;
}

/** Adds PRICES and the flags of every command that runs a study. */
export function addStudyOptions(command: Command): Command {
  command
    .argument('[prices...]', 'files, folders or tickers (default: those in the config)')
    .option('--config <file>', 'a study in YAML or JSON; flags override it')
    .option('--test-from <date>', 'the first date to forecast (default: as early as training allows)')
    .option('--features <names>', 'feature sets, features or formulas, with commas between', commaList)
    .option('--learner <kind>', 'a learner with its own defaults, such as random-forest')
    .option('--horizon <bars>', 'how far ahead to forecast (default: 10)', count)
    .addOption(seedOption())
    .addOption(pluginOption())
    .addOption(outOption())
    .addOption(threadsOption())
    .option('--queue <url>', "hand the fits to a cluster's workers, such as redis://host")
    .addOption(jsonOption());
  return addTradingOptions(addDataOptions(command));
}

/** The config file's study with the flags laid over it, and how to run it. */
export async function studyFromFlags(
  prices: string[],
  flags: StudyFlags,
): Promise<{ config: StudyConfig; options: RunOptions }> {
  const [{ overlay, readStudy }, { loadPlugins }] = await Promise.all([
    import('../commands/inputs/study-config.ts'),
    import('../io/plugin-file.ts'),
  ]);
  const { testFrom, features, learner, horizon, seed, threads, queue, out } = flags;
  const saved = flags.config === undefined ? {} : await readStudy(flags.config);
  // A saved scorer would go on making the signals in place of the learner that was asked for.
  const config = overlay<StudyConfig>(
    learner === undefined ? saved : { ...saved, scorer: undefined, rangeWeight: undefined, maxTrainingRows: undefined },
    {
      prices: prices.length > 0 ? prices : undefined,
      data: dataOptionsFrom(flags),
      label: horizon === undefined ? undefined : { horizon },
      ...{ testFrom, features, learner, seed },
    },
  );
  const trading = await tradingOptionsFrom(flags, config.trading);
  return { config: { ...config, trading }, options: { plugins: await loadPlugins(flags.plugin), threads, queue, out } };
}
