import { NO_SIGNALS } from '../backtest/signal-edits.ts';
import { isLeak, listed, notice } from '../core/notice.ts';
import { formatTime, isIntraday } from '../core/time.ts';
import { version } from '../core/version.ts';
import { someOf } from '../core/words.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import { unusualInputNotices } from '../forecast/unusual-inputs.ts';
import { withHolidayEnds } from '../io/range-ends.ts';
import { logSignals, signalLogPath } from '../io/results/signal-log.ts';
import type { DailySignals } from '../live/daily-view.ts';
import { newStockProblems } from '../live/problems.ts';
import { checkPlugins } from '../study/plugins.ts';
import { checkCompanies, checkTiming, checkUniverse, recentWarnings, refuse } from './daily/checks.ts';
import type { AccountOptions } from './daily/holdings.ts';
import { type ModelOptions, openRun, type SavedRun } from './daily/model.ts';
import { planOrders } from './daily/orders.ts';
import { symbolsOf } from './daily/prices.ts';
import { type SignalSource, signalSourceOf } from './daily/signal-source.ts';

export interface SignalsOptions extends ModelOptions, AccountOptions {
  /** Throw on any problem, or if the log cannot be written. */
  readonly strict?: boolean;
  /** Add the signals to the run's log. Default: true. */
  readonly log?: boolean;
}

/** The stocks to show, and those that the tested strategy trades. */
function audienceOf(
  { study }: SavedRun,
  { members, prices: { asked } }: SignalSource,
  { prices = [] }: SignalsOptions,
) {
  const { testSymbols } = study.validation;
  const traded = new Set(testSymbols.length > 0 ? testSymbols : members);
  return { traded, shown: prices.length === 0 && testSymbols.length > 0 ? traded : asked };
}

/** Newcomers that come beside the whole universe change it. Those asked about alone are only scored against it. */
function addedStocks({ model, members, newcomers, prices: { asked, own } }: SignalSource) {
  const owned = newcomers.filter((symbol) => own.has(symbol));
  if (owned.length > 0) return newStockProblems(owned, model.refitDue !== null);
  return members.every((symbol) => asked.has(symbol)) ? newStockProblems(newcomers, false) : [];
}

function stockNotices(newcomers: readonly string[], shown: ReadonlySet<string>, made: readonly LatestSignal[]) {
  const signalled = symbolsOf(made);
  const without = [...shown].filter((symbol) => !signalled.has(symbol));
  const notices: [symbols: readonly string[], code: string, text: string][] = [
    [newcomers, 'newcomers', 'New, and so untested and given no orders:'],
    [without, 'no-signal', 'No signal, for want of recent bars, enough history or a place in the universe:'],
  ];
  return notices
    .filter(([symbols]) => symbols.length > 0)
    .map(([symbols, code, text]) => notice(code, 'low', `${text} ${someOf(symbols)}.`));
}

async function addToLog(
  { folder, record }: SavedRun,
  result: Omit<DailySignals, 'log' | 'status'>,
  options: SignalsOptions,
) {
  const file = signalLogPath(folder);
  if (options.log === false) return { file, added: 0 };
  const { id, trainedThrough } = result.model;
  try {
    const added = await logSignals(folder, {
      version,
      model: { id, run: record.createdAt, trainedThrough, horizon: result.horizon },
      problems: [...new Set(result.problems.map(({ kind }) => kind))],
      signals: result.signals.map(({ reasons, unusualInputs, ...signal }) => signal),
    });
    return { file, added };
  } catch (error) {
    if (options.strict) throw error;
    return { file, added: 0, error: (error as Error).message };
  }
}

export async function signalsFrom(run: SavedRun, source: SignalSource, options: SignalsOptions): Promise<DailySignals> {
  const plugins = checkPlugins(options.plugins ?? {});
  const { prices, universe, market, newcomers, notices = [] } = source;
  const gaps = checkUniverse(prices, source);
  const timing = await checkTiming(prices, run.study);
  const priceProblems = [...(await checkCompanies(run, prices, options)), ...timing.problems, ...gaps.problems];
  const problems = [...priceProblems, ...source.problems, ...addedStocks(source)];
  const wantsOrders = options.holdings !== undefined || options.cash !== undefined;
  if (options.strict) refuse(prices, problems, 'No signals were given, because of `strict`.');
  if (wantsOrders && !options.force)
    refuse(prices, priceProblems, 'No orders were listed. To list them anyway, use `force`.');

  const { shown, traded } = audienceOf(run, source, options);
  const wanted = wantsOrders ? new Set([...shown, ...traded]) : shown;
  const needsUniverse = universe?.stocks.some(({ symbol }) => wanted.has(symbol));
  const ofUniverse = universe && needsUniverse ? await source.signalsOfMembers(universe, wanted) : [];
  const ofNewcomers = newcomers.length > 0 ? await source.signalsOfNewcomers(market, new Set(newcomers)) : [];
  const made = [...ofUniverse, ...ofNewcomers].filter(({ symbol }) => shown.has(symbol));
  const tradedSignals = ofUniverse.filter(({ symbol }) => traded.has(symbol));
  const toTrade = universe && wantsOrders ? source.toTrade(universe, tradedSignals) : NO_SIGNALS;
  const plan = wantsOrders
    ? await planOrders({ study: run.study, plugins }, { universe, market }, toTrade, options)
    : undefined;

  const { verdict, trials, horizon, noticeDetails } = run.record;
  const ranked = made.toSorted((a, b) => b.score - a.score);
  const result = {
    asOf: formatTime(prices.asOf, isIntraday(market.calendar)),
    isCurrent: problems.length === 0,
    problems,
    act: timing.act,
    model: source.model,
    ...{ verdict, trials, horizon, newcomers },
    ...listed([
      ...noticeDetails.filter(isLeak),
      ...run.notices,
      ...notices,
      ...timing.notices,
      ...gaps.notices,
      ...stockNotices(newcomers, shown, made),
      ...unusualInputNotices(made),
      ...(plan?.notices ?? []),
    ]),
    warnings: recentWarnings(prices, market),
    signals: await withHolidayEnds({ signals: ranked, horizon }, market, prices.options.exchanges),
    account: plan?.account,
    risk: plan?.risk,
  };
  const log = await addToLog(run, result, options);
  const wasLogged = options.log !== false && log.added === 0 && !log.error;
  const status = !result.isCurrent ? 'problem' : wasLogged || timing.mayBeHoliday ? 'nothing-new' : 'new';
  // If that was no holiday, the time for these orders has passed.
  const isWithheld = timing.mayBeHoliday && !options.force;
  const account = result.account && isWithheld ? { ...result.account, orders: [], wanted: [] } : result.account;
  return { status, ...result, account, log };
}

/**
 * The latest signals of a run's model or a backtest's rule, on updated prices, and the orders that follow from them.
 *
 * @example
 * const { folder } = await run({ prices: 'prices/' }, { out: 'runs/daily' });
 * console.table((await signals(folder)).signals);
 */
export async function signals(runFolder: string, options: SignalsOptions = {}): Promise<DailySignals> {
  const run = await openRun(runFolder);
  checkPlugins(options.plugins ?? {});
  return signalsFrom(run, await signalSourceOf(run, options), options);
}
