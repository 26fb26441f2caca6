import * as z from 'zod';
import { tradingSchema } from '../backtest/options.ts';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import { featureEntries } from '../dataset/features/feature-entries.ts';
import { labelSchema } from '../dataset/labels.ts';
import { signalSchema } from '../forecast/forecaster.ts';
import { anyLearnerSchema } from '../learn/engine.ts';
import { dataSchema } from '../market/data-options.ts';
import { validationSchema } from '../validation/options.ts';

const STUDY_FORMAT = 2;
const NOT_A_DATE = 'not a date. Write it as year-month-day, like 2012-01-31.';

/** One name, or a list of them. */
const names = z.union([
  z
    .string()
    .min(1)
    .transform((name) => [name]),
  z.array(z.string().min(1)),
]);

/** The one description of a study. It gives the types, the defaults, the errors, the JSON Schema and the reference page. */
export const studySchema = z.strictObject({
  format: z
    .literal([1, STUDY_FORMAT], 'this study was saved by a newer treecast. Upgrade treecast to run it.')
    .default(STUDY_FORMAT)
    .describe('The version of this format. A study of format 1 keeps its flat costs and unlimited volume.'),
  prices: names.default([]).describe('Files, folders and tickers. Those on the command line replace them.'),
  data: dataSchema.prefault({}).describe('How prices are read, and extra inputs.'),
  testFrom: z
    .union([z.iso.date(NOT_A_DATE), z.iso.datetime({ local: true, error: NOT_A_DATE })], NOT_A_DATE)
    .optional()
    .describe('The first date to forecast. Default: as early as training allows.'),
  seed: z.int().default(1).describe('Fixes every random choice.'),
  features: z
    .union([z.string().min(1), z.array(z.union([z.string().min(1), z.number(), z.record(z.string(), z.string())]))])
    .transform(featureEntries)
    .default(['default'])
    .describe('Feature sets, single features, formulas (with `name:` before one to name it), and your own by name.'),
  label: labelSchema.prefault({}).describe('What to foresee.'),
  learner: anyLearnerSchema
    .optional()
    .describe('What forecasts the label. Default: Extra Trees averaged with a linear model.'),
  scorer: anyLearnerSchema
    .optional()
    .describe(
      "A regression that forecasts direction and gives `score`. Default: one like the default learner when that forecasts a move; otherwise the score comes from the learner's own forecast.",
    ),
  rangeWeight: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(
      "For a move: the weight of the class probabilities that the range implies, beside the learner's. Default: 0.7 with the default learner; otherwise 0.",
    ),
  maxTrainingRows: z
    .int()
    .min(100)
    .optional()
    .describe(
      'A fold with more rows learns from a random sample of this many. Default: a million for the default learner, which samples fewer still; otherwise all.',
    ),
  perStock: z.boolean().default(false).describe('Fit a model for each stock on its own rows, in place of one for all.'),
  signal: signalSchema.prefault({}).describe('How a forecast becomes buy, hold or sell.'),
  validation: validationSchema.prefault({}).describe('How rows are split into training and test.'),
  trading: tradingSchema.prefault({}).describe('The account, its costs and its strategy.'),
  customStrategy: z
    .string()
    .min(1)
    .optional()
    .describe('The name of a strategy from a plugin, in place of `trading.strategy`.'),
});

export type StudyConfig = z.input<typeof studySchema>;
export type Study = z.output<typeof studySchema>;

/** Format 1 had other defaults for trading, which are written out so that the study keeps its rules. */
function upgradeStudy<Config extends StudyConfig>(config: Config): Config {
  if (config.format !== 1) return config;
  const { costBps = 10, maxUsualVolumeShare = 'none' } = config.trading ?? {};
  return { ...config, format: STUDY_FORMAT, trading: { ...config.trading, costBps, maxUsualVolumeShare } };
}

/** Checks a config and fills in its defaults. `source` opens each line of an error. */
export function parseStudy(config: unknown, source = 'study'): Study {
  const key = ['rule', 'exit', 'signals', 'weights'].find((name) => Object.hasOwn(config ?? {}, name));
  if (key) throw new InputError(`${source}: "${key}" is for a backtest, which fits no model. Run it as a backtest.`);
  return upgradeStudy(parseOptions(studySchema, config, source));
}

export function studyJsonSchema(): object {
  return z.toJSONSchema(studySchema, { io: 'input', unrepresentable: 'any' });
}
