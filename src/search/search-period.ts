import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { once } from '../core/lazy.ts';
import { argMax, countBelow } from '../core/numeric/arrays.ts';
import { formatTime, isIntraday, parseIsoTime } from '../core/time.ts';
import type { Market } from '../market/market.ts';
import { betweenDays } from '../study/audit/altered-markets.ts';
import type { Plugins } from '../study/plugins.ts';
import { type PreparedStudy, prepareStudy } from '../study/prepare.ts';
import type { Study } from '../study/schema.ts';
import { DEFAULT_FINAL_SHARE, finalShareSchema } from '../study/sweep-options.ts';
import type { Fold } from '../validation/fold.ts';

/** The market as it stood before a day. Stocks that list later are not in it. */
export function marketBefore(market: Market, endDay: number): Market {
  const earlier = betweenDays(market, 0, endDay);
  // Whether the last move was a bad tick is for the next bar to tell, so no label may rest on it.
  const stocks = earlier.stocks.map((stock) => ({ ...stock, suspect: stock.suspect.with(-1, 1) }));
  return { ...earlier, stocks, warnings: [] };
}

export const periodOptions = {
  finalShare: finalShareSchema.default(DEFAULT_FINAL_SHARE),
  folds: z.int().min(1).default(3).describe('The most walk-forward fits in a trial.'),
};

export type PeriodOptions = z.output<z.ZodObject<typeof periodOptions>>;

export function finalDayOf({ calendar }: Market, { testFrom }: Pick<Study, 'testFrom'>, finalShare: number): number {
  const day = testFrom ? countBelow(calendar, parseIsoTime(testFrom)) : Math.floor((1 - finalShare) * calendar.length);
  if (day > 0 && day < calendar.length) return day;
  const span = `${formatTime(calendar[0])} to ${formatTime(calendar[calendar.length - 1])}`;
  throw new InputError(
    `A search needs prices both before and after its final test starts, and these run from ${span}. Give \`testFrom\` a date well inside them.`,
  );
}

/** The first fold's fit, tested on the rows of them all. */
function joined(folds: readonly Fold[]): Fold {
  return { ...folds[0], test: once(() => Int32Array.from(folds.flatMap((fold) => Array.from(fold.test())))) };
}

/**
 * At most `count` walk-forward folds, each a run of the study's own, fitted at the start of the run. The runs last about
 * equally long, and the earliest is only learnt from: what suits the first months says little of what suits them all.
 */
export function fewerFolds({ study, folds }: Pick<PreparedStudy, 'study' | 'folds'>, count: number): readonly Fold[] {
  if (study.validation.kind !== 'walk-forward' || folds.length <= count) return folds;
  const starts = folds.map(({ key }) => key);
  const span = (folds[folds.length - 1].refitTime as number) - starts[0];
  const edges = [0];
  for (let run = 1; run <= count; run++) {
    const due = starts[0] + (run * span) / (count + 1);
    const nearest = argMax(starts.map((start) => -Math.abs(start - due)));
    // Every run keeps at least one fold.
    edges.push(Math.min(Math.max(nearest, edges[run - 1] + 1), folds.length - 1 - (count - run)));
  }
  return edges.slice(1).map((edge, run) => joined(folds.slice(edge, edges[run + 2])));
}

/** The study on the prices before its final test period, which are all that a search is given. */
export function prepareSearch(
  market: Market,
  study: Study,
  { finalShare, folds: foldCount }: PeriodOptions,
  plugins?: Plugins,
): { prepared: PreparedStudy; finalFrom: string } {
  const day = finalDayOf(market, study, finalShare);
  const finalFrom = formatTime(market.calendar[day], isIntraday(market.calendar));
  const prepared = prepareStudy(marketBefore(market, day), { ...study, testFrom: undefined }, plugins);
  const folds = fewerFolds(prepared, foldCount);
  if (folds.some((fold) => fold.train().length > 0)) return { prepared: { ...prepared, folds }, finalFrom };
  throw new InputError(
    `The prices before the final test (from ${finalFrom}) are too few to search on. Add earlier prices or more stocks, or start it later with \`testFrom\`.`,
  );
}
