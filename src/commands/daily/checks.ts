import { InputError } from '../../core/input-error.ts';
import { messagesOf, type Notice, notice } from '../../core/notice.ts';
import { DAY, formatTime } from '../../core/time.ts';
import { someOf } from '../../core/words.ts';
import { BarClock } from '../../io/bar-clock.ts';
import type { ModelInUse } from '../../io/results/run-folder.ts';
import type { WhenToAct } from '../../live/daily-view.ts';
import { failedDownloads, type Problem, problem, universeProblems } from '../../live/problems.ts';
import { lastTimeOf, universeGaps } from '../../live/universe-gaps.ts';
import { barLength } from '../../market/calendar.ts';
import type { DataWarning, Market } from '../../market/market.ts';
import type { Study } from '../../study/schema.ts';
import { TestedCloses } from './newer-prices.ts';
import { type DailyPriceOptions, type DailyPrices, symbolsOf } from './prices.ts';

/** Another market may be shut for a long weekend. */
const SERIES_GRACE = 4 * DAY;
const RECENT_BARS = 10;

interface Timing {
  readonly act: WhenToAct;
  readonly problems: Problem[];
  /** A bar is missing, but a holiday that is not known could explain that. */
  readonly mayBeHoliday: boolean;
  readonly notices: Notice[];
}

/** Sets the last bar against the present moment. */
export async function checkTiming({ latest, options, asOf }: DailyPrices, { trading }: Study): Promise<Timing> {
  const clock = await BarClock.withHolidays(latest, options.exchanges);
  const isStale = clock.isStale(asOf, Date.now());
  const mayBeHoliday = !isStale && clock.isOvertaken(asOf, Date.now());
  const at = trading.fill === 'next-open' && latest.open ? 'open' : 'close';
  const date = formatTime(clock.nextAfter(asOf));
  const ended = `The prices end on ${formatTime(asOf)}.`;
  const stale = `${ended} Unless the market has been shut since, these signals are out of date: update the prices.`;
  const shut = `${ended} This exchange's holidays are not known, so ${date} is taken to be one. If it was not, update the prices. Orders are listed only with \`force\`.`;
  const text = isStale
    ? `The time to act was the ${at} of the next bar (${date}). It has passed.`
    : mayBeHoliday
      ? `If the market was shut on ${date}, act at the ${at} of the next bar.`
      : `Act at the ${at} of the next bar (${date}${clock.knowsHolidays ? '' : ', holidays aside'}).`;
  return {
    act: { at, date, text },
    problems: isStale ? [problem('stale-prices', stale)] : [],
    mayBeHoliday,
    notices: mayBeHoliday ? [notice('possible-holiday', 'medium', shut)] : [],
  };
}

export function checkUniverse(
  prices: DailyPrices,
  { stocks }: Pick<ModelInUse, 'stocks'>,
): { problems: Problem[]; notices: Notice[] } {
  const { histories, asOf, failures, extras } = prices;
  const gaps = universeGaps(stocks, histories, asOf, symbolsOf(failures));
  const lateSeries = (extras.series ?? []).filter(
    (series) => barLength(series.time).lasts <= DAY && lastTimeOf(series) < asOf - SERIES_GRACE,
  );
  const ended = `No longer trading, it seems, and so out of the universe: ${someOf(gaps.ended)}.`;
  return {
    problems: universeProblems({ ...gaps, behind: [...gaps.behind, ...symbolsOf(lateSeries)] }),
    notices: gaps.ended.length > 0 ? [notice('no-longer-trading', 'low', ended)] : [],
  };
}

/** What was said of old bars was said when the study ran. */
export function recentWarnings(prices: DailyPrices, { calendar, warnings }: Market): DataWarning[] {
  const since = formatTime(calendar[Math.max(0, calendar.length - RECENT_BARS)]);
  return [...prices.warnings, ...warnings].filter(({ date }) => date === null || date >= since);
}

/** Whether the prices that were given are those of the stocks that they are named for. */
export async function checkCompanies(
  { folder }: { folder: string },
  { histories, asked }: DailyPrices,
  { prices = [] }: DailyPriceOptions,
): Promise<Problem[]> {
  if (prices.length === 0) return [];
  const tested = await TestedCloses.of(folder);
  const misnamed = histories.filter((history) => asked.has(history.symbol) && tested.isMisnamed(history));
  if (misnamed.length === 0) return [];
  const symbols = [...symbolsOf(misnamed)];
  const others = symbols.length > 1 ? ` Those for ${someOf(symbols.slice(1))} do not match either.` : '';
  return [problem('other-company', `${tested.mismatchWords(misnamed[0])}${others} Check the files' names.`, symbols)];
}

/** A failed download comes first, as the likely cause of the rest. */
export function refuse({ warnings }: DailyPrices, problems: readonly Problem[], what: string): void {
  if (problems.length > 0)
    throw new InputError([...failedDownloads(warnings), ...messagesOf(problems), what].join('\n'));
}
