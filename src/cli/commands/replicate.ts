import { type Command, InvalidArgumentError } from 'commander';
import { jsonOption, outOption, seedOption, threadsOption } from '../arguments.ts';
import { addDataOptions, dataOptionsFrom } from '../data-options.ts';
import { withProgress } from '../progress.ts';
import type { StudyFlags } from '../study-options.ts';

type ReplicateFlags = StudyFlags & { readonly set?: Record<string, string>; readonly options?: boolean };

/** A name alone turns a switch on. */
function anotherSetting(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = 'true'] = /^([\w-]+)(?:=(.+))?$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give an option and its value, such as trees=100.');
  return { ...earlier, [name]: value };
}

async function replicateAction(name: string | undefined, prices: string[], flags: ReplicateFlags): Promise<void> {
  if (name === undefined) return (await import('../print-recipes.ts')).printRecipes(flags.json);
  if (flags.options) return (await import('../print-recipes.ts')).printRecipeOptions(name, flags.json);
  const { replicate } = await import('../../commands/replicate.ts');
  const { settingsFrom } = await import('../../recipes/registry.ts');
  const { printReplication } = await import('../print-results.ts');
  const { seed, threads, out } = flags;
  const options = { set: settingsFrom(name, flags.set ?? {}), data: dataOptionsFrom(flags), seed, threads, out };
  const result = await withProgress((progress) => replicate(name, prices, { ...options, ...progress }));
  printReplication(result, flags.json);
}

export function addReplicateCommands(program: Command): void {
  const command = program
    .command('replicate')
    .description('repeat a published study, as published and as tradable')
    .argument('[recipe]', 'which study (default: list them)')
    .argument('[prices...]', "files, folders or tickers (default: download the recipe's own)")
    .option('--set <option=value>', "one of the recipe's options; repeat for more", anotherSetting)
    .option('--options', "list the recipe's options")
    .addOption(seedOption())
    .addOption(outOption())
    .addOption(threadsOption())
    .addOption(jsonOption());
  addDataOptions(command).action(replicateAction);
}
