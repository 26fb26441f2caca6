// An account that trades the logged live signals by the study's rules, beside what the backtest would expect of it.

import type { Performance } from '../backtest/analytics/performance.ts';
import { backtest } from '../backtest/backtest.ts';
import { matchSignals } from '../backtest/signal-rows.ts';
import type { Trade } from '../backtest/types.ts';
import { normalQuantile } from '../core/numeric/distributions.ts';
import { formatTimes, parseIsoTime, periodsPerYear, YEAR } from '../core/time.ts';
import type { SignalName, Signals } from '../forecast/signals.ts';
import type { Market } from '../market/market.ts';
import type { Plugins } from '../study/plugins.ts';
import { customStrategyOf } from '../study/run-study.ts';
import type { Study } from '../study/schema.ts';
import type { Summary } from '../study/summary.ts';

type Figure = 'score' | 'expectedReturn' | 'pSell' | 'pHold' | 'pBuy';

export interface LiveSignal extends Partial<Record<Figure, number | null>> {
  readonly date: string;
  readonly symbol: string;
  readonly signal: SignalName;
}

/** Quantiles of a total return. */
export type ExpectedReturn = Readonly<Record<'q05' | 'q50' | 'q95', number>>;

export interface PaperAccount {
  /** The first live signal's date, and the last close's. */
  readonly from: string;
  readonly to: string;
  /** Those after `from`. */
  readonly bars: number;
  /** The closes before the last that had no live signal, and so gave the account nothing to act on. */
  readonly missedBars: number;
  readonly performance: Performance;
  /** What the backtest would expect over as many bars. NaN if it had no test. */
  readonly expected: ExpectedReturn;
  /** Where the total return stands against that, in plain words. */
  readonly reading: string;
  /** The total return so far at each close: the account's, holding's, and the ends of the expected range. */
  readonly history: readonly {
    readonly date: string;
    readonly return: number;
    readonly benchmarkReturn: number;
    readonly q05: number;
    readonly q95: number;
  }[];
  /** The positions still open come last. */
  readonly trades: readonly Trade[];
}

type Tested = Pick<Summary, 'backtest' | 'trading'>;

/**
 * Over t years the log return is taken to be normal, with mean t × ln(1 + CAGR) and variance σ² × t × (1 + t / T). The
 * last factor allows for a mean that was measured over only T years.
 */
export function expectedReturn({ backtest: { cagr, volatility }, trading }: Tested, years: number): ExpectedReturn {
  const testedYears = (parseIsoTime(trading.to) - parseIsoTime(trading.from)) / YEAR;
  const deviation = (volatility ?? NaN) * Math.sqrt(years * (1 + years / testedYears));
  const at = (level: number) => Math.expm1(years * Math.log1p(cagr ?? NaN) + deviation * normalQuantile(level));
  return { q05: at(0.05), q50: at(0.5), q95: at(0.95) };
}

function readingOf({ totalReturn, turnover }: Performance, { q05, q95 }: ExpectedReturn): string {
  if (!(turnover > 0)) return 'The paper account has yet to trade.';
  if (Number.isNaN(q05)) return 'There is no backtest to set the paper account against.';
  if (totalReturn < q05) return 'The paper account is below the range that the backtest would expect 9 times in 10.';
  if (totalReturn > q95)
    return 'The paper account is above the range that the backtest would expect 9 times in 10. Do not count on that lasting.';
  return 'The paper account is within the range that the backtest would expect 9 times in 10. That alone shows no skill.';
}

function signalsOf(market: Market, live: readonly LiveSignal[]): Signals {
  const column = (name: Figure) => Float64Array.from(live, (signal) => signal[name] ?? NaN);
  const has = (name: Figure) => live.some((signal) => Number.isFinite(signal[name]));
  return matchSignals(market, {
    time: Float64Array.from(live, ({ date }) => parseIsoTime(date)),
    symbol: live.map(({ symbol }) => symbol),
    signal: live.map(({ signal }) => signal),
    score: has('score') ? column('score') : undefined,
    expectedReturn: has('expectedReturn') ? column('expectedReturn') : undefined,
    probabilities: has('pBuy') ? [column('pSell'), column('pHold'), column('pBuy')] : undefined,
    source: 'The log',
    place: (row) => `The log, ${live[row].symbol} on ${live[row].date}`,
  }).signals;
}

/** It starts in cash at the first signal. `market` holds the tested stocks. */
export function paperAccount(
  market: Market,
  live: readonly LiveSignal[],
  { study, record, plugins }: { readonly study: Study; readonly record: Tested; readonly plugins?: Plugins },
): PaperAccount {
  const signals = signalsOf(market, live);
  const trading = { ...study.trading, benchmark: undefined };
  const strategy = customStrategyOf(study, plugins);
  const { from, to, performance, curves, trades } = backtest(market, signals, trading, { strategy });
  const barsInYear = periodsPerYear(market.calendar);
  const bars = curves.time.length - 1;
  const expected = expectedReturn(record, bars / barsInYear);
  const lastDay = market.calendar.length - 1;
  const history = formatTimes(curves.time).map((date, i) => {
    const { q05, q95 } = expectedReturn(record, i / barsInYear);
    const [own, held] = [curves.equity, curves.benchmark].map((curve) => curve[i] / trading.cash - 1);
    return { date, return: own, benchmarkReturn: held, q05, q95 };
  });
  const missedBars = bars - new Set(signals.day.filter((day) => day < lastDay)).size;
  const reading = readingOf(performance, expected);
  return { from, to, bars, missedBars, performance, expected, reading, history, trades };
}
