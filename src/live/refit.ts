import { InputError } from '../core/input-error.ts';
import { formatTime } from '../core/time.ts';
import { type PredictOptions, predictFolds } from '../forecast/predictions.ts';
import { type SavedModel, savedModelOf } from '../forecast/saved-model.ts';
import type { Market } from '../market/market.ts';
import type { Plugins } from '../study/plugins.ts';
import { prepareStudy } from '../study/prepare.ts';
import type { Study } from '../study/schema.ts';

/** The model that a full run on these prices would end with. Only its last fold is fitted. */
export async function fitLastFold(
  market: Market,
  study: Study,
  { plugins, ...fitting }: Omit<PredictOptions, 'seed'> & { readonly plugins?: Plugins },
): Promise<SavedModel> {
  const { dataset, folds, study: plan } = prepareStudy(market, { ...study, testFrom: undefined }, plugins);
  const last = folds.slice(-1);
  const { forecaster } = await predictFolds(dataset, last, plan, { ...fitting, seed: study.seed });
  if (forecaster) return savedModelOf(dataset, forecaster, last[0]);
  const lastDate = formatTime(market.calendar[market.calendar.length - 1]);
  throw new InputError(
    `The prices up to ${lastDate} are too few to fit a model on. Give more, or leave out \`refit\`.`,
  );
}
