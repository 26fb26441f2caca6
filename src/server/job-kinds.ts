// Every command that the web app can start: how its request is read, checked, carried out and written for a terminal.

import * as z from 'zod';
import { audit } from '../commands/audit.ts';
import { backtestIdea } from '../commands/backtest.ts';
import { compare, compareSchema } from '../commands/compare.ts';
import { withAbsolutePaths } from '../commands/inputs/study-paths.ts';
import { replicate } from '../commands/replicate.ts';
import { run } from '../commands/run.ts';
import { tune, tuneSchema } from '../commands/tune.ts';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import type { ProgressOptions } from '../core/progress.ts';
import { dimensionOf } from '../learn/tuning/typed-dimension.ts';
import type { Market } from '../market/market.ts';
import { recipeNamed } from '../recipes/registry.ts';
import type { CheckedRequest, Job, JobCommand, JsonSchema, Options, StudyRequest } from '../report/api-types.ts';
import { periodOptions } from '../search/search-period.ts';
import { checkSpace } from '../search/tune-study.ts';
import { type Idea, ideaSchema, parseIdea } from '../study/idea.ts';
import { parseStudy, type Study } from '../study/schema.ts';
import { asFlags, asPairs, commandLine, configFile, pricesFrom } from './command-line.ts';
import { type Checks, ideaChecks, searchChecks, studyChecks } from './job-checks.ts';

/** A request that has passed its schemas. It is plain data, so a child process can take it. */
export interface Plan<Config extends Study = Study> extends StudyRequest {
  readonly command: JobCommand;
  readonly study: Config;
}

interface JobKind<Config extends Study = Study> {
  readonly title: string;
  /** Which page shows its folder. */
  readonly opens: Job['kind'];
  /** What a form offers besides a study's options. */
  readonly fields?: z.ZodType;
  /** Refuses what is wrong whatever the prices are. */
  read(request: StudyRequest): Config;
  checks(market: Market, plan: Plan<Config>): Checks;
  perform(plan: Plan<Config>, options: ProgressOptions & { out: string }): Promise<unknown>;
  inTerminal(plan: Plan<Config>, workspace: string): Omit<CheckedRequest, 'problems'>;
}

const withConfigFile =
  (...flags: string[]): JobKind['inTerminal'] =>
  ({ command, config, study, options = {} }, workspace) => ({
    yaml: configFile(config, withAbsolutePaths(study, workspace)),
    command: commandLine(command, '--config', 'study.yaml', ...asFlags(options), ...flags),
  });

function refuseOptions({ options = {} }: StudyRequest): void {
  parseOptions(z.strictObject({}), options, 'study');
}

const study: JobKind = {
  title: 'Running the study',
  opens: 'run',
  read(request) {
    refuseOptions(request);
    return parseStudy(request.config);
  },
  checks: (market, plan) => studyChecks(market, plan.study),
  perform: (plan, options) => run(plan.study, options),
  inTerminal: withConfigFile(),
};

function recipeOf({ recipe }: StudyRequest) {
  if (!recipe) throw new InputError('A replication needs a recipe.');
  return recipe;
}

const replication: JobKind = {
  ...study,
  opens: 'document',
  read(request) {
    const { name, options } = recipeOf(request);
    parseOptions(recipeNamed(name).options, options, 'study');
    return study.read(request);
  },
  perform(plan, options) {
    const { name, options: set } = recipeOf(plan);
    return replicate(name, plan.study.prices, { ...options, data: plan.study.data, set });
  },
  inTerminal(plan, workspace) {
    // No flag gives one file its own reading options.
    if (plan.study.data.files) return {};
    const { name, options } = recipeOf(plan);
    const { columns: column = {}, ...data } = (plan.config.data ?? {}) as Options;
    const flags = [...asPairs('--set', options), ...asFlags({ ...data, column })];
    return { command: commandLine('replicate', name, ...pricesFrom(workspace, plan.study.prices), ...flags) };
  },
};

const backtest: JobKind<Idea> = {
  title: 'Testing your idea',
  opens: 'run',
  fields: ideaSchema.extend({ finalShare: periodOptions.finalShare }),
  read(request) {
    refuseOptions(request);
    return parseIdea(request.config);
  },
  checks: (market, plan) => ideaChecks(market, plan.study),
  perform: (plan, options) => backtestIdea(plan.study, options),
  inTerminal: withConfigFile('--out', 'runs/my-idea'),
};

// Requests hold only what a flag can say, so that the command shown does the same.
const compareFields = compareSchema.extend({ learners: z.array(z.string()).optional() });
const tuneFields = tuneSchema.omit({ space: true }).extend({ try: z.record(z.string(), z.string().min(1)).optional() });

function compareOptions({ options = {} }: StudyRequest) {
  return parseOptions(compareSchema, parseOptions(compareFields, options, 'study'), 'study');
}

function tuneOptions({ options = {} }: StudyRequest) {
  const { try: typed, ...own } = parseOptions(tuneFields, options, 'study');
  const space = typed && Object.fromEntries(Object.entries(typed).map(([path, text]) => [path, dimensionOf(text)]));
  return parseOptions(tuneSchema, { ...own, space }, 'study');
}

const comparison: JobKind = {
  title: 'Comparing the learners',
  opens: 'document',
  fields: compareFields,
  read(request) {
    compareOptions(request);
    return parseStudy(request.config);
  },
  checks: (market, plan) => searchChecks(market, plan.study, compareOptions(plan)),
  perform: (plan, options) => compare(plan.study, { ...compareOptions(plan), ...options }),
  inTerminal: withConfigFile(),
};

const tuning: JobKind = {
  title: 'Tuning the study',
  opens: 'document',
  fields: tuneFields,
  read(request) {
    const given = parseStudy(request.config);
    checkSpace(given, tuneOptions(request).space ?? {});
    return given;
  },
  checks: (market, plan) => searchChecks(market, plan.study, tuneOptions(plan)),
  perform: (plan, options) => tune(plan.study, { ...tuneOptions(plan), ...options }),
  inTerminal: withConfigFile(),
};

export const JOB_KINDS: Readonly<Record<JobCommand, JobKind>> = {
  run: study,
  replicate: replication,
  backtest,
  compare: comparison,
  tune: tuning,
  audit: {
    ...study,
    title: 'Auditing the study',
    opens: 'document',
    perform: (plan, options) => audit(plan.study, options),
  },
};

export const JOB_COMMANDS = Object.keys(JOB_KINDS) as JobCommand[];

/** The JSON Schema of each command's own fields. */
export function jobSchemas(): Partial<Record<JobCommand, JsonSchema>> {
  const asJson = (fields: z.ZodType) => z.toJSONSchema(fields, { io: 'input', unrepresentable: 'any' });
  return Object.fromEntries(Object.entries(JOB_KINDS).map(([name, { fields }]) => [name, fields && asJson(fields)]));
}
