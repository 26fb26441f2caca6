import { InputError } from '../input/input-error.ts';
import { someOf } from '../input/some-of.ts';
import { type ModelInUse, modelId } from '../io/refit-file.ts';
import { logSignals, signalLogPath } from '../io/signal-log.ts';
import type { DataWarning, Market } from '../market/market.ts';
import { formatTime, isIntraday } from '../market/time.ts';
import { type Forecasting, newcomerSignals, universeSignals } from '../study/daily-signals.ts';
import type { LatestSignal } from '../study/latest-signals.ts';
import { checkPlugins, type Plugins } from '../study/plugins.ts';
import { hasHindsight, isRefitDue, modelProblems, type Problem } from '../study/problems.ts';
import type { Summary } from '../study/summary.ts';
import type { OrderPlan } from '../trade/orders-for.ts';
import { checkUniverse, recentWarnings, staleProblems, type WhenToAct, whenToAct } from './daily/checks.ts';
import { checkRefittable, openRun, readModels, refitModel, type SavedRun } from './daily/model.ts';
import { type AccountOptions, planOrders } from './daily/orders.ts';
import { type DailyPriceOptions, type DailyPrices, loadDailyPrices, marketOf, symbolsOf } from './daily/prices.ts';
import { version } from './version.ts';

export interface SignalsOptions extends DailyPriceOptions, AccountOptions {
  /** Fit the model that the study's schedule calls for, if the saved one is not it. */
  readonly refit?: boolean;
  /** Throw on any problem, or if the log cannot be written. */
  readonly strict?: boolean;
  /** List orders, or refit, though the prices are stale or the universe is incomplete. */
  readonly force?: boolean;
  /** Add the signals to the run's log. Default: true. */
  readonly log?: boolean;
  readonly plugins?: Plugins;
}

/** Ready for JSON. A figure that does not exist is NaN. */
export interface DailySignals extends Pick<Summary, 'verdict' | 'leaks' | 'horizon'> {
  /** The last bar of the prices. */
  readonly asOf: string;
  /** True when there are no `problems`. */
  readonly isCurrent: boolean;
  /** Why these are not the signals that the tested study would give today. Show them wherever the signals show. */
  readonly problems: readonly Problem[];
  readonly act: WhenToAct;
  readonly model: { readonly id: string; readonly trainedThrough: string; readonly refitDue: string | null };
  /** Best score first. */
  readonly signals: readonly LatestSignal[];
  /** The stocks from outside the model's universe. */
  readonly newcomers: readonly string[];
  /** Only where holdings or cash were given. */
  readonly account?: OrderPlan;
  /** `error` says why the signals could not be added. */
  readonly log: { readonly file: string; readonly added: number; readonly error?: string };
  readonly notices: readonly string[];
  readonly warnings: readonly DataWarning[];
}

/** A model with the prices that it is to be used on. */
interface Setting {
  readonly inUse: ModelInUse;
  /** The model's own stocks. Absent if none of them has prices. */
  readonly universe?: Market;
  /** Those and the newcomers. */
  readonly market: Market;
  readonly newcomers: readonly string[];
  readonly notices?: readonly string[];
}

function settingOf(prices: DailyPrices, inUse: ModelInUse): Setting {
  const members = new Set(inUse.model.universe);
  const newcomers = [...prices.asked].filter((symbol) => !members.has(symbol));
  const universe = marketOf(prices, (symbol) => members.has(symbol));
  const market =
    newcomers.length > 0 ? marketOf(prices, (symbol) => members.has(symbol) || prices.asked.has(symbol)) : universe;
  return { inUse, universe, market: market as Market, newcomers };
}

function refuse(problems: readonly Problem[], what: string): void {
  if (problems.length > 0) throw new InputError([...problems.map(({ message }) => message), what].join('\n'));
}

async function chooseModel(run: SavedRun, options: SignalsOptions): Promise<Setting & { prices: DailyPrices }> {
  if (options.refit) checkRefittable(run);
  const { tested, latest } = await readModels(run);
  const prices = await loadDailyPrices(run.study, options.refit ? 'all' : latest.model.universe, options);
  let saved = settingOf(prices, latest);
  if (latest !== tested && hasHindsight(latest.model, saved.market)) saved = settingOf(prices, tested);
  const { model } = saved.inUse;
  const isOnSchedule = !isRefitDue(model, saved.market) && !hasHindsight(model, saved.market);
  if (!options.refit || isOnSchedule) return { ...saved, prices };

  if (!options.force)
    refuse(checkUniverse(prices, saved.inUse).problems, 'The model was not refitted. To refit anyway, add --force.');
  const members = new Set([...model.universe, ...prices.own]);
  const market = marketOf(prices, (symbol) => members.has(symbol)) ?? saved.market;
  const { inUse, notice } = await refitModel(run, market, latest, options);
  return { ...settingOf(prices, inUse), prices, notices: [notice] };
}

/** The stocks to show, and those that the tested strategy trades. */
function audienceOf({ study, model }: Forecasting, { asked }: DailyPrices, { prices = [] }: SignalsOptions) {
  const { testSymbols } = study.validation;
  const traded = new Set(testSymbols.length > 0 ? testSymbols : model.universe);
  return { traded, shown: prices.length === 0 && testSymbols.length > 0 ? traded : asked };
}

function stockNotices(newcomers: readonly string[], shown: ReadonlySet<string>, made: readonly LatestSignal[]) {
  const signalled = symbolsOf(made);
  const without = [...shown].filter((symbol) => !signalled.has(symbol));
  const notices: [readonly string[], string][] = [
    [newcomers, 'New to the model, and so untested and given no orders:'],
    [without, 'No signal, for want of recent bars, enough history or a place in the universe:'],
  ];
  return notices.filter(([symbols]) => symbols.length > 0).map(([symbols, text]) => `${text} ${someOf(symbols)}.`);
}

async function addToLog({ folder, record }: SavedRun, result: Omit<DailySignals, 'log'>, options: SignalsOptions) {
  const file = signalLogPath(folder);
  if (options.log === false) return { file, added: 0 };
  const { id, trainedThrough } = result.model;
  try {
    const added = await logSignals(folder, {
      version,
      model: { id, run: record.createdAt, trainedThrough, horizon: result.horizon },
      problems: [...new Set(result.problems.map(({ kind }) => kind))],
      signals: result.signals.map(({ reasons, ...signal }) => signal),
    });
    return { file, added };
  } catch (error) {
    if (options.strict) throw error;
    return { file, added: 0, error: (error as Error).message };
  }
}

/** The latest signals of a run's model, on updated prices, and the orders that follow from them. */
export async function signals(runFolder: string, options: SignalsOptions = {}): Promise<DailySignals> {
  const run = await openRun(runFolder);
  const plugins = checkPlugins(options.plugins ?? {});
  const { prices, inUse, universe, market, newcomers, notices = [] } = await chooseModel(run, options);
  const by = { study: run.study, model: inUse.model, plugins };
  const gaps = checkUniverse(prices, inUse);
  const priceProblems = [...staleProblems(prices), ...gaps.problems];
  const problems = [...priceProblems, ...modelProblems(by.model, market)];
  const wantsOrders = options.holdings !== undefined || options.cash !== undefined;
  if (options.strict) refuse(problems, 'No signals were given, because of --strict.');
  if (wantsOrders && !options.force) refuse(priceProblems, 'No orders were listed. To list them anyway, add --force.');

  const { shown, traded } = audienceOf(by, prices, options);
  const wanted = wantsOrders ? new Set([...shown, ...traded]) : shown;
  const needsUniverse = universe?.stocks.some(({ symbol }) => wanted.has(symbol));
  const ofUniverse = universe && needsUniverse ? await universeSignals(by, universe, wanted) : [];
  const ofNewcomers = newcomers.length > 0 ? await newcomerSignals(by, market, new Set(newcomers)) : [];
  const made = [...ofUniverse, ...ofNewcomers].filter(({ symbol }) => shown.has(symbol));
  const tradedSignals = ofUniverse.filter(({ symbol }) => traded.has(symbol));
  const plan = wantsOrders ? await planOrders(by, universe, tradedSignals, options) : undefined;

  const { verdict, leaks, horizon } = run.record;
  const result = {
    asOf: formatTime(prices.asOf, isIntraday(market.calendar)),
    isCurrent: problems.length === 0,
    problems,
    act: whenToAct(prices, run.study),
    model: { id: modelId(by.model), trainedThrough: by.model.trainedThrough, refitDue: by.model.refitDue },
    ...{ verdict, leaks, horizon, newcomers },
    notices: [...notices, ...gaps.notices, ...stockNotices(newcomers, shown, made), ...(plan?.notices ?? [])],
    warnings: recentWarnings(prices, market),
    signals: made.sort((a, b) => b.score - a.score),
    account: plan?.account,
  };
  return { ...result, log: await addToLog(run, result, options) };
}
