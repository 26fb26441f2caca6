import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CommandOptions, SearchResult } from '../../commands/search/command.ts';
import { InputError } from '../../core/input-error.ts';
import type { SpaceConfig } from '../../learn/tuning/space.ts';
import { dimensionOf } from '../../learn/tuning/typed-dimension.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { commaList, count, fraction } from '../arguments.ts';
import { withProgress } from '../progress.ts';
import { addStudyOptions, type StudyFlags, studyFromFlags } from '../study-options.ts';

/** Adds `path=values` to a space. */
export function anotherDimension(text: string, earlier: SpaceConfig = {}): SpaceConfig {
  const [, path, values] = /^\s*([^=\s]+)\s*=\s*([^,\s].*?)[,\s]*$/.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('Write it like label.horizon=5,10,20 or signal.share=0.1..0.5.');
  return { ...earlier, [path]: dimensionOf(values) };
}

type Flags = StudyFlags & Record<string, unknown>;
type Search = (config: StudyConfig, options: CommandOptions) => Promise<SearchResult<unknown>>;

const OBJECTIVES = ['balanced-accuracy', 'accuracy', 'skill', 'direction', 'sharpe'];

const objectiveOption = (usual: string) =>
  new Option('--objective <name>', `what picks the winner (default: ${usual})`).choices(OBJECTIVES);

/** The command checks the values of the flags, so they pass through as typed. */
const picked = (flags: Flags, names: string) =>
  Object.fromEntries(`${names} objective finalShare folds`.split(' ').map((name) => [name, flags[name]]));

async function perform(search: Search, prices: string[], flags: Flags, own: object): Promise<void> {
  const { config, options } = await studyFromFlags(prices, flags);
  const { printDocument } = await import('../print-blocks.ts');
  const { printDataWarnings, printJson } = await import('../output.ts');
  const { record, document, folder } = await withProgress((progress) =>
    search(config, { ...options, ...own, ...progress }),
  );
  printDataWarnings(record.warnings, record.finalTest);
  if (flags.json) printJson({ ...record, folder });
  else printDocument(document, folder);
}

async function learnersIn(list: string): Promise<unknown> {
  if (!/\.(ya?ml|json)$/i.test(list)) return commaList(list);
  const { readConfig } = await import('../../io/config-file.ts');
  const { learners } = await readConfig(list);
  if (learners) return learners;
  throw new InputError(`${list} names no learners. List them under "learners:".`);
}

async function compareAction(prices: string[], flags: Flags & { learners?: string }): Promise<void> {
  const { compare } = await import('../../commands/compare.ts');
  const learners = flags.learners && (await learnersIn(flags.learners));
  await perform(compare, prices, flags, { ...picked(flags, 'rows quadraticRows'), learners });
}

async function tuneAction(prices: string[], flags: Flags & { space?: string; try?: SpaceConfig }): Promise<void> {
  const [{ tune }, { readConfig }] = await Promise.all([
    import('../../commands/tune.ts'),
    import('../../io/config-file.ts'),
  ]);
  const space = flags.space === undefined ? flags.try : { ...(await readConfig(flags.space)), ...flags.try };
  await perform(tune, prices, flags, { ...picked(flags, 'method trials population keepShare mask'), space });
}

async function selectAction(prices: string[], flags: Flags): Promise<void> {
  const { select } = await import('../../commands/select.ts');
  await perform(select, prices, flags, { ...picked(flags, 'trials least most rows metric'), methods: flags.method });
}

function searchCommand(program: Command, name: string, description: string): Command {
  const command = addStudyOptions(program.command(name).description(description));
  const testFrom = command.options.find(({ long }) => long === '--test-from');
  if (testFrom) testFrom.description = 'the first date of the final test, which the search never sees';
  return command
    .optionsGroup('Search:')
    .option(
      '--final-share <fraction>',
      'without --test-from, the last share of days to test on (default: 0.25)',
      fraction,
    )
    .option('--folds <count>', 'the most walk-forward fits in a trial (default: 3)', count);
}

export function addSearchCommands(program: Command): void {
  searchCommand(program, 'compare', 'rank learners on the same folds')
    .option(
      '--learners <list>',
      'kinds with commas between, or a YAML file with `learners:` (default: nine common ones)',
    )
    .addOption(objectiveOption('balanced-accuracy'))
    .option('--rows <count>', 'the most training rows in a fold (default: 20000)', count)
    .option('--quadratic-rows <count>', 'the same, for SVMs and nearest neighbours (default: 2000)', count)
    .action(compareAction);

  searchCommand(program, 'tune', 'search learner, label and strategy options')
    .option(
      '--try <path=values>',
      'such as label.horizon=5,10,20 or signal.share=0.1..0.5; repeat for more',
      anotherDimension,
    )
    .option('--space <file>', 'what to try, in YAML or JSON')
    .option('--mask', "also search which of the study's features to use")
    .addOption(new Option('--method <name>', 'how to search (default: random)').choices(['random', 'grid', 'genetic']))
    .option('--trials <count>', 'the most candidates (default: 24 at random, 48 genetically, a whole grid)', count)
    .option('--population <count>', 'candidates in each round (default: 12)', count)
    .option('--keep-share <fraction>', 'the share of a round that goes on past the first fold (default: 0.5)', fraction)
    .addOption(objectiveOption('sharpe; skill for the learner alone'))
    .action(tuneAction);

  searchCommand(program, 'select', 'find which features matter')
    .option(
      '--method <names>',
      'any of permutation, subsets, forward, correlation, cross-correlation, lasso (default: all)',
      commaList,
    )
    .option('--trials <count>', 'how many subsets to try (default: 400)', count)
    .option('--least <count>', 'the fewest features in a subset (default: 10 in 24 of them)', count)
    .option('--most <count>', 'the most features to keep', count)
    .option('--rows <count>', 'the most rows that the methods use (default: 20000)', count)
    .addOption(new Option('--metric <name>', 'what the methods score (default: skill)').choices(['skill', 'accuracy']))
    .addOption(objectiveOption('skill'))
    .action(selectAction);
}

async function auditAction(prices: string[], flags: StudyFlags): Promise<void> {
  const { config, options } = await studyFromFlags(prices, flags);
  const { audit } = await import('../../commands/audit.ts');
  const { auditDocument } = await import('../../report/audit-document.ts');
  const { printDocument } = await import('../print-blocks.ts');
  const { printJson } = await import('../output.ts');
  const found = await withProgress((progress) => audit(config, { ...options, ...progress }));
  if (flags.json) printJson(found);
  else printDocument(auditDocument(found), found.folder);
  if (!found.passed) process.exitCode = 1;
}

export function addAuditCommands(program: Command): void {
  addStudyOptions(
    program.command('audit').description('look for leaks in a study; exits with 1 if it finds one'),
  ).action(auditAction);
}
