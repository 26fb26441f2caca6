import { resolve } from 'node:path';
import * as z from 'zod';
import { namesTickers } from '../commands/inputs/gather-prices.ts';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import { FEATURE_SET_NAMES } from '../dataset/features/feature-sets.ts';
import { toYaml } from '../io/config-file.ts';
import { optionsOf, recipeNamed, recipes } from '../recipes/registry.ts';
import type { CheckedRequest, Choices, StudyRequest } from '../report/api-types.ts';
import { parseStudy, type Study, studyJsonSchema } from '../study/schema.ts';
import { checkStudy } from './workspace.ts';

const options = z.record(z.string(), z.unknown());
const requestSchema = z.strictObject({
  config: options,
  recipe: z.strictObject({ name: z.string(), options }).optional(),
});

export function choices(): Choices {
  return {
    schema: studyJsonSchema(),
    featureSets: FEATURE_SET_NAMES,
    recipes: recipes.map(({ name, title, source, needs, download, study }) => ({
      ...{ name, title, source, needs, study },
      tickers: download.tickers,
      options: { properties: optionsOf(name) },
    })),
  };
}

/** A request as it was sent, checked by the schemas that the command line uses and kept within the workspace. */
export async function readStudyRequest(workspace: string, sent: unknown): Promise<StudyRequest & { study: Study }> {
  const { config, recipe } = parseOptions(requestSchema, sent, 'request');
  const study = parseStudy(config);
  if (recipe) parseOptions(recipeNamed(recipe.name).options, recipe.options, 'study');
  await checkStudy(workspace, study);
  return { config, recipe, study };
}

/** For a POSIX shell. */
const quoted = (word: string) =>
  /^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
export const commandLine = (...words: string[]) => ['treecast', ...words].map(quoted).join(' ');
const asPairs = (flag: string, values: object) =>
  Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);
const asFlag = (option: string) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function sameFromTerminal(workspace: string, { config, recipe, study }: StudyRequest & { study: Study }) {
  const prices = study.prices.map((name) => (namesTickers(name, workspace) ? name : resolve(workspace, name)));
  const { prices: _, ...chosen } = config;
  if (!recipe) return { yaml: toYaml({ ...chosen, prices }), command: 'treecast run --config study.yaml' };
  // No flag gives one file its own reading options.
  if (study.data.files) return {};
  const settings = asPairs('--set', recipe.options);
  const { columns = {}, ...data } = (config.data ?? {}) as Partial<Study['data']>;
  const reading = [
    ...Object.entries(data).flatMap(([name, value]) => [asFlag(name), String(value)]),
    ...asPairs('--column', columns),
  ];
  return { command: commandLine('replicate', recipe.name, ...prices, ...settings, ...reading) };
}

export async function checkStudyRequest(workspace: string, sent: unknown): Promise<CheckedRequest> {
  try {
    return { problems: [], ...sameFromTerminal(workspace, await readStudyRequest(workspace, sent)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { problems: error.message.split('\n').map((line) => line.replace(/^study: /, '')) };
  }
}
