import { leak, type Notice } from '../core/notice.ts';
import { someOf } from '../core/words.ts';
import { leaksOf } from './folds.ts';
import type { PreparedStudy } from './prepare.ts';
import type { Study } from './schema.ts';

export function fillLeaks({ fill }: Study['trading']): Notice[] {
  if (fill !== 'same-close') return [];
  return [leak('same-close', 'Orders fill at the very close that they were decided on, which no trader can do.')];
}

/** Why a study's results could not have been traded; empty if they could. */
export function leaksIn({ validation, trading }: Study, horizon: number): Notice[] {
  return [
    ...leaksOf(validation),
    ...(horizon === 0
      ? [leak('same-bar', 'The label is of the same bar as its features, so nothing is forecast.')]
      : []),
    ...fillLeaks(trading),
  ];
}

/**
 * A later split rescales all of a stock's past alike. That tells a model of that stock alone nothing, but among other
 * stocks a low price marks the one that will rise and split. `levels` names the features that would show it.
 */
export function levelLeaks({ study, dataset }: PreparedStudy, levels: readonly string[]): Notice[] {
  if (levels.length === 0 || study.perStock || dataset.market.stocks.length === 1) return [];
  return [
    leak(
      'price-levels',
      `Past prices are adjusted for later splits and dividends, so these features tell which stocks went on to have them: ${someOf(levels)}. Leave them out, set perStock, or use the set paper-15-rebased or paper-24-rebased.`,
    ),
  ];
}
