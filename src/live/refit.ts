import { InputError } from '../core/input-error.ts';
import { formatTime } from '../core/time.ts';
import type { PredictOptions } from '../forecast/predictions.ts';
import type { SavedModel } from '../forecast/saved-model.ts';
import type { Market } from '../market/market.ts';
import { runsInBlocks } from '../study/memory-needed.ts';
import type { Plugins } from '../study/plugins.ts';
import { prepareStudy } from '../study/prepare.ts';
import type { Study } from '../study/schema.ts';
import { testModel } from '../study/test-model.ts';

/** The model that a full run on these prices would end with. Only its last fold is fitted. */
export async function fitLastFold(
  market: Market,
  study: Study,
  { plugins, ...fitting }: Omit<PredictOptions, 'seed'> & { readonly plugins?: Plugins },
): Promise<SavedModel> {
  const prepared = prepareStudy(market, { ...study, testFrom: undefined }, plugins, runsInBlocks(market, study));
  const last = { ...prepared, folds: prepared.folds.slice(-1) };
  const { model } = await testModel(last, { ...fitting, seed: study.seed, today: new Int32Array() });
  if (model) return model;
  const lastDate = formatTime(market.calendar[market.calendar.length - 1]);
  throw new InputError(
    `The prices up to ${lastDate} are too few to fit a model on. Give more, or leave out \`refit\`.`,
  );
}
