// What keeps signals from being those that the tested study would give today.

import { type Notice, notice } from '../core/notice.ts';
import { countBelow, groupBy } from '../core/numeric/arrays.ts';
import { formatTime, parseIsoTime } from '../core/time.ts';
import { someOf } from '../core/words.ts';
import type { SavedModel } from '../forecast/saved-model.ts';
import type { DataWarning, Market } from '../market/market.ts';

export interface Problem extends Notice {
  /** The same as `code`. */
  readonly kind: 'stale-prices' | 'refit-due' | 'hindsight' | 'incomplete-universe' | 'new-stocks' | 'other-company';
  /** The stocks at fault, where it is not all. */
  readonly symbols?: readonly string[];
}

export const problem = (kind: Problem['kind'], message: string, symbols?: readonly string[]): Problem =>
  notice(kind, 'high', message, { kind, ...(symbols && { symbols }) });

export const isFailedDownload = ({ code }: Notice) => code === 'download-failed';

/** A line for each way in which downloads failed, with its tickers. */
export function failedDownloads(warnings: readonly DataWarning[]): string[] {
  return [...groupBy(warnings.filter(isFailedDownload), ({ message }) => message)].map(
    ([message, alike]) => `${someOf(alike.map(({ symbol }) => symbol))} could not be downloaded. ${message}.`,
  );
}

/** How the stocks that a model is measured against differ from those that it was tested with. */
export interface UniverseGaps {
  readonly missing: readonly string[];
  readonly behind: readonly string[];
  readonly shortened: readonly string[];
}

const GAP_WORDS: Readonly<Record<keyof UniverseGaps, readonly [string, string]>> = {
  missing: ['There are no prices for', "Give them as `prices`, or restore the study's own."],
  behind: ['The last bar is missing for', 'Update those prices.'],
  shortened: ["The history starts later than the study's for", 'Give their whole history.'],
};

export function universeProblems(gaps: UniverseGaps): Problem[] {
  return (Object.keys(GAP_WORDS) as (keyof UniverseGaps)[])
    .filter((gap) => gaps[gap].length > 0)
    .map((gap) => {
      const [fault, cure] = GAP_WORDS[gap];
      const message = `${fault} ${someOf(gaps[gap])}. Stocks are measured against the whole universe, so every forecast may differ from the tested study's. ${cure}`;
      return problem('incomplete-universe', message, gaps[gap]);
    });
}

/** A full run on these prices would measure every stock against the added ones too. `canRefit`: they are among the study's own. */
export function newStockProblems(added: readonly string[], canRefit: boolean): Problem[] {
  if (added.length === 0) return [];
  const cure = canRefit ? 'Use `refit` to take them in.' : 'Run the study again on these prices to take them in.';
  const message = `It was tested without ${someOf(added)}, so every signal may differ from a full run's on these prices. ${cure}`;
  return [problem('new-stocks', message, added)];
}

export function isRefitDue({ refitDue }: SavedModel, { calendar }: Market): boolean {
  return refitDue !== null && calendar[calendar.length - 1] >= parseIsoTime(refitDue);
}

/** Whether the model learnt from an outcome that these prices have yet to settle. */
export function hasHindsight({ trainedThrough, forecaster }: SavedModel, { calendar }: Market): boolean {
  return countBelow(calendar, parseIsoTime(trainedThrough)) + forecaster.horizon + 1 >= calendar.length;
}

export function modelProblems(model: SavedModel, market: Market): Problem[] {
  const lastDate = formatTime(market.calendar[market.calendar.length - 1]);
  if (hasHindsight(model, market)) {
    const cure = model.refitDue === null ? '' : ' Use `refit` for the model that the study used then.';
    const message = `The model learnt from prices later than ${lastDate}, so these signals could not have been made that day.${cure}`;
    return [problem('hindsight', message)];
  }
  const message = `The model was due a refit on ${model.refitDue}, so these are not the tested study's signals. Use \`refit\`.`;
  return isRefitDue(model, market) ? [problem('refit-due', message)] : [];
}
