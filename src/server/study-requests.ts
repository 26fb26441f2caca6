import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import { FEATURE_SET_NAMES } from '../dataset/features/feature-sets.ts';
import { optionsOf, recipes } from '../recipes/registry.ts';
import type { CheckedRequest, Choices } from '../report/api-types.ts';
import { studyJsonSchema } from '../study/schema.ts';
import { JOB_COMMANDS, JOB_KINDS, jobSchemas, type Plan } from './job-kinds.ts';
import { checkStudy } from './workspace.ts';

const options = z.record(z.string(), z.unknown());
const requestSchema = z.strictObject({
  command: z.enum(JOB_COMMANDS).optional(),
  form: z.string().max(40).optional(),
  config: options,
  options: options.optional(),
  recipe: z.strictObject({ name: z.string(), options }).optional(),
});

export function choices(): Choices {
  return {
    schema: studyJsonSchema(),
    commands: jobSchemas(),
    featureSets: FEATURE_SET_NAMES,
    recipes: recipes.map(({ name, title, source, needs, download, study }) => ({
      ...{ name, title, source, needs, study },
      tickers: download.tickers,
      options: { properties: optionsOf(name) },
    })),
  };
}

/** A request as it was sent, checked by the schemas that the command line uses and kept within the workspace. */
export async function readStudyRequest(workspace: string, sent: unknown): Promise<Plan> {
  const request = parseOptions(requestSchema, sent, 'request');
  const { command = request.recipe ? 'replicate' : 'run' } = request;
  const study = JOB_KINDS[command].read(request);
  await checkStudy(workspace, study);
  return { ...request, command, study };
}

export async function checkStudyRequest(workspace: string, sent: unknown): Promise<CheckedRequest> {
  try {
    const plan = await readStudyRequest(workspace, sent);
    return { problems: [], ...JOB_KINDS[plan.command].inTerminal(plan, workspace) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { problems: error.message.split('\n').map((line) => line.replace(/^study: /, '')) };
  }
}
