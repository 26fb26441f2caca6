// An idea is anything that `backtest` can trade with no model: a rule, a file of signals or weights, or a strategy alone.

import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import { parseStudy, type Study, type StudyConfig } from './schema.ts';
import { finalShareSchema, sweepSchema } from './sweep-options.ts';

export const DEFAULT_HORIZON = 10;

const text = z.string().min(1).optional();

/** What a backtest's config has besides a study's options. */
export const ideaSchema = z.object({
  rule: text.describe('A formula. A condition buys where true and sells where false; a number is a score.'),
  exit: text.describe('A condition to sell on, in place of the rule being false.'),
  sweep: sweepSchema.optional(),
  finalShare: finalShareSchema.optional(),
  signals: text.describe('A file of date, symbol and signal or score.'),
  weights: text.describe('A file of date, symbol and weight.'),
  horizon: z.int().min(1).max(10_000).optional().describe('The bars over which Direction is judged. Default: 10.'),
});

export type IdeaConfig = StudyConfig & z.input<typeof ideaSchema>;
export type Idea = Study & z.output<typeof ideaSchema> & { horizon: number };

const SOURCES = ['rule', 'signals', 'weights'] as const;

function checkSources(idea: Idea): void {
  const { rule, exit, weights, customStrategy, validation, trading } = idea;
  const given = SOURCES.filter((name) => idea[name] !== undefined);
  const { kind } = trading.strategy;
  const refusals: [isRefused: unknown, message: string][] = [
    [given.length > 1, `A backtest trades one idea, but \`${given[0]}\` and \`${given[1]}\` are both given. Keep one.`],
    [exit && !rule, 'An exit needs a rule to buy on. Add `rule`.'],
    [
      weights && (customStrategy || !['follow', 'weights'].includes(kind)),
      `Weights are traded as they are, so the strategy "${customStrategy ?? kind}" cannot apply. Leave it out.`,
    ],
    [
      validation.testSymbols.length > 0 && idea.signals === undefined,
      'A backtest trades every stock that it is given, so validation.testSymbols cannot apply. Leave it out, and give only those prices.',
    ],
  ];
  for (const [isRefused, message] of refusals) if (isRefused) throw new InputError(message);
}

/** Checks a backtest's config and fills in its defaults. It may be a run's study, whose label then gives the horizon. */
export function parseIdea(config: IdeaConfig, source = 'study'): Idea {
  const own = parseOptions(ideaSchema, config, source);
  const rest = Object.entries(config).filter(([key]) => !Object.hasOwn(ideaSchema.shape, key));
  const study = parseStudy(Object.fromEntries(rest), source);
  const horizon = own.horizon ?? (('horizon' in study.label && study.label.horizon) || DEFAULT_HORIZON);
  const idea = { ...study, ...own, horizon };
  checkSources(idea);
  if (idea.weights === undefined) return idea;
  const { rebalance, maxWeight, maxSectorWeight } = idea.trading.strategy;
  const strategy = { kind: 'weights', rebalance, maxWeight, maxSectorWeight } as const;
  return { ...idea, trading: { ...idea.trading, strategy } };
}

/** A file says nothing of tomorrow, so such an idea cannot be followed daily. */
export const isFromFile = ({ signals, weights }: IdeaConfig) => (signals ?? weights) !== undefined;

/** The options that decide a backtest's result, as its study.yaml lists them. */
export function savedIdea(idea: Idea): IdeaConfig {
  const { format, prices, rule, exit, signals, weights, customStrategy, horizon, testFrom, data, trading } = idea;
  return { format, prices, rule, exit, signals, weights, customStrategy, horizon, testFrom, data, trading };
}

/** Such as "close > sma(close, 200)" or "the signals in lightgbm.csv". */
export function ideaInWords({ rule, exit, signals, weights, customStrategy, trading }: Idea): string {
  const fileName = (path: string) => path.split(/[/\\]/).at(-1);
  if (rule) return exit ? `${rule}, until ${exit}` : rule;
  if (signals) return `the signals in ${fileName(signals)}`;
  if (weights) return `the weights in ${fileName(weights)}`;
  return customStrategy ? `the strategy ${customStrategy}` : `the ${trading.strategy.kind} strategy`;
}
