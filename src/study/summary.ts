import type { Performance } from '../backtest/analytics/performance.ts';
import type { Backtest } from '../backtest/backtest.ts';
import type { Notices } from '../core/notice.ts';
import { formatTime, isIntraday } from '../core/time.ts';
import type { LabelOptions, Thresholds } from '../dataset/labels.ts';
import type { ImportanceRanking } from '../forecast/feature-importance.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import type { FoldRecord } from '../forecast/predictions.ts';
import type { DataWarning, Market } from '../market/market.ts';
import type { Evidence } from '../verdict/evidence.ts';
import type { ForecastScores } from '../verdict/scores.ts';
import type { Findings, Question, Status } from '../verdict/verdict.ts';

export interface StockSummary {
  readonly symbol: string;
  readonly bars: number;
  readonly first: string;
  readonly last: string;
}

/** It has class thresholds where it fitted its own. */
export interface FoldSummary extends Partial<Thresholds> {
  readonly trainFrom: string;
  readonly trainTo: string;
  readonly testFrom: string;
  readonly testTo: string;
  readonly trainRows: number;
  readonly testRows: number;
  /** How far from zero a score had to be for a buy or a sell. */
  readonly threshold: number;
}

/** What a study found, ready for JSON. A figure that does not exist is NaN here, and null in a file. */
export interface Summary extends Notices {
  readonly verdict: Readonly<Record<Question, Status>>;
  readonly findings: Findings;
  /** How many studies the verdict allows for. */
  readonly trials: number;
  /** With the last fold's class thresholds. */
  readonly label: LabelOptions;
  readonly horizon: number;
  readonly features: readonly string[];
  /** The same in the words of the reasons. This and `importance` are absent from the runs of release 0.1. */
  readonly featureTitles?: readonly string[];
  /** Which features mattered in the test, for size and for direction. */
  readonly importance?: readonly ImportanceRanking[];
  readonly forecast: ForecastScores;
  readonly backtest: Performance;
  readonly trading: Omit<Backtest, 'performance' | 'trades' | 'orders' | 'weights' | 'curves'>;
  readonly evidence: Evidence;
  readonly folds: readonly FoldSummary[];
  /** Today's, best score first. */
  readonly signals: readonly LatestSignal[];
  readonly stocks: readonly StockSummary[];
  /** What was wrong with the prices, and what was done about it. */
  readonly warnings: readonly DataWarning[];
}

function dateWriter({ calendar }: Market): (day: number) => string {
  const withClock = isIntraday(calendar);
  return (day) => formatTime(calendar[day], withClock);
}

export function summariseStocks(market: Market): StockSummary[] {
  const dateOf = dateWriter(market);
  return market.stocks.map(({ symbol, day }) => ({
    symbol,
    bars: day.length,
    first: dateOf(day[0]),
    last: dateOf(day[day.length - 1]),
  }));
}

/** The parts of a summary that a run and a backtest share. */
/** Reading a backtest's lists would build an object for every order, so they are passed over by name. */
export function summariseTrading(
  market: Market,
  traded: Backtest,
): Pick<Summary, 'backtest' | 'trading' | 'stocks' | 'warnings'> {
  const names = Object.keys(traded).filter(
    (name) => !['performance', 'trades', 'orders', 'weights', 'curves'].includes(name),
  );
  const trading = Object.fromEntries(names.map((name) => [name, traded[name as keyof Backtest]])) as Summary['trading'];
  return { backtest: traded.performance, trading, stocks: summariseStocks(market), warnings: market.warnings };
}

export function summariseFolds(market: Market, folds: readonly FoldRecord[]): FoldSummary[] {
  const dateOf = dateWriter(market);
  return folds.map(({ trainDays, testDays, trainRows, testRows, threshold, thresholds }) => {
    const [trainFrom, trainTo, testFrom, testTo] = [...trainDays, ...testDays].map(dateOf);
    return { trainFrom, trainTo, testFrom, testTo, trainRows, testRows, threshold, ...thresholds };
  });
}
