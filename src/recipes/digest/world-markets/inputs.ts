// Which markets say something about the index: each alone, then in combination.

import { percent } from '../../../core/format.ts';
import { Matrix } from '../../../core/numeric/matrix.ts';
import { engineOn, withPreparedInputs } from '../../../learn/engine.ts';
import { crossCorrelation } from '../../../learn/selection/correlations.ts';
import { forwardSelection } from '../../../learn/selection/subsets.ts';
import { holdOut } from '../../../learn/training-set.ts';
import { subsetScorer } from '../../../learn/tuning/validation-score.ts';
import type { Market } from '../../../market/market.ts';
import { classScores } from '../../../metrics/class-scores.ts';
import type { Section } from '../../../report/document.ts';
import { prepareStudy } from '../../../study/prepare.ts';
import { parseStudy } from '../../../study/schema.ts';
import type { RecipeContext } from '../../recipe.ts';
import { eachWay, type Pair, VARIANT_TITLES } from '../../shared/both-ways.ts';
import { columnsOf } from '../../shared/document.ts';
import { splitOf } from '../../shared/variant.ts';
import { returnsOver, STUDY } from './markets.ts';

const LAGS = [0, 1, 2, 3, 4, 5];
const MAX_INPUTS = { screened: 6, chosen: 4 };
export const VALIDATION_FRACTION = 0.25;

export interface InputStudy {
  readonly symbols: readonly string[];
  /** By symbol, then lag, on training days. */
  readonly correlations: readonly (readonly number[])[];
  /** The positions of the most correlated symbols. */
  readonly screened: readonly number[];
  /** By symbol: how often its sign was the index's, on test days. */
  readonly signAccuracy: readonly number[];
  readonly chosen: readonly { readonly symbol: string; readonly accuracy: number }[];
}

/** Screens by correlation, then adds inputs one by one. Both choose on the training days alone. */
export async function studyInputs(market: Market, { executor, seed }: RecipeContext): Promise<InputStudy> {
  const symbols = market.seriesNames ?? [];
  const study = parseStudy({ ...STUDY, features: returnsOver(symbols), label: { kind: 'return', horizon: 1 } });
  const { train, validation: test } = splitOf(prepareStudy(market, study));
  const { correlations, columns: screened } = crossCorrelation(train, { lags: LAGS, most: MAX_INPUTS.screened });
  const signs = (moves: ArrayLike<number>) => Float64Array.from(moves, (move) => Number(move > 0));
  const signAccuracy = symbols.map((_, i) => classScores(signs(test.y), signs(Matrix.column(test.x, i)), 2).accuracy);

  const split = holdOut({ ...train, y: signs(train.y), classCount: 2 }, VALIDATION_FRACTION, seed);
  const scoring = { learner: withPreparedInputs({ kind: STUDY.learner }), metric: 'accuracy', seed } as const;
  const found =
    split && (await forwardSelection(screened, subsetScorer(split, scoring, engineOn(executor)), MAX_INPUTS.chosen));
  const chosen = found?.columns.map((column, step) => ({ symbol: symbols[column], accuracy: found.scores[step] }));
  return { symbols, correlations, screened, signAccuracy, chosen: chosen ?? [] };
}

export function inputSection(title: string, studies: Pair<InputStudy>): Section {
  const { symbols, correlations, screened } = studies.published;
  const steps = ({ chosen }: InputStudy) => chosen.map(({ symbol, accuracy }) => `${symbol} (${percent(accuracy)})`);
  return {
    title: `What each market says about ${title}`,
    blocks: [
      {
        kind: 'lines',
        title: 'Cross-correlation of daily returns, for the most correlated markets',
        note: 'On training days. Lag 0 is the same date, which only the published variant sees.',
        x: { title: 'Days earlier', format: 'whole' },
        y: { format: 'twoPlaces' },
        series: screened.map((i) => ({ name: symbols[i], x: LAGS, y: correlations[i] })),
      },
      {
        kind: 'table',
        title: "Each market's sign as the forecast",
        columns: [{ title: 'Market' }, ...columnsOf('percent', ...Object.values(VARIANT_TITLES))],
        rows: symbols.map((symbol, i) => [symbol, ...eachWay(studies, ({ signAccuracy }) => signAccuracy[i])]),
      },
      {
        kind: 'text',
        title: `Forward selection among the ${MAX_INPUTS.screened} most correlated, with the accuracy on the last training days`,
        text: eachWay(studies, (study, way) => `${way}: ${steps(study).join(', then ')}`),
      },
    ],
  };
}
