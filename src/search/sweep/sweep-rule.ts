import { backtest } from '../../backtest/backtest.ts';
import type { Trading } from '../../backtest/options.ts';
import { type ComputeOptions, executorFor } from '../../core/executor.ts';
import { whole } from '../../core/format.ts';
import { InputError } from '../../core/input-error.ts';
import { chunks } from '../../core/numeric/arrays.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { formatTime, isIntraday, periodsPerYear } from '../../core/time.ts';
import { layRows } from '../../dataset/rows.ts';
import { HOLD } from '../../forecast/signals.ts';
import type { Market } from '../../market/market.ts';
import { excessReturns, sharpeRatio } from '../../metrics/sharpe.ts';
import { parseRule, type RuleText } from '../../study/rule-signals.ts';
import { finalDayOf, marketBefore } from '../search-period.ts';
import { ReturnsSample } from '../trial-log.ts';
import { type CandidateRule, candidatesOf } from './candidates.ts';
import type { Grid, Values } from './grid.ts';
import { packMarket, type RuleTrial, type SweepSetting, sweepTask } from './task.ts';

/** Enough accounts on one feed that reading the prices costs little beside trading them. */
const MAX_BATCH = 32;
const MAX_BATCH_BYTES = 2 ** 27;
/** What a row of signals takes: a condition's is one byte, and a score's has its day and stock too. */
const ROW_BYTES = { condition: 1, score: 17 };
/** The workers divide this memory for indicators among them, down to the least. */
const [CACHE_BYTES, MIN_CACHE_BYTES] = [2 ** 30, 2 ** 28];
/** Fewer days than the blocks of the overfitting test cannot rank anything. */
const MIN_SEARCH_DAYS = 16;

export interface SweepOptions extends ComputeOptions, ProgressOptions {
  readonly trading: Trading;
  readonly testFrom?: string;
  readonly finalShare: number;
}

export interface Candidate {
  readonly values: Values;
  /** In the search period, after costs. NaN if it never traded. */
  readonly sharpe: number;
}

/** What a sweep found before its final test. It is ready for JSON. */
export interface SweepSummary extends RuleText {
  readonly grid: Grid;
  readonly winner: Candidate;
  /** The search period, which starts after the longest warm-up. */
  readonly from: string;
  readonly to: string;
  /** The Sharpe ratio of holding the stocks in that period. */
  readonly holdingSharpe: number;
  /** The first date of the final test. */
  readonly finalFrom: string;
}

export interface Sweep {
  readonly summary: SweepSummary;
  readonly candidates: readonly Candidate[];
  /** Each candidate with its numbers written in. */
  readonly rules: readonly RuleText[];
  readonly winner: RuleText & RuleTrial;
  readonly sample: ReturnsSample;
}

function holdingSharpe(market: Market, firstDay: number, { fill, riskFreeRate, delistAfter }: Trading): number {
  const idle = { day: Int32Array.of(firstDay), stock: Int32Array.of(0), signal: Int8Array.of(HOLD) };
  const { benchmark, riskFree } = backtest(market, idle, { fill, riskFreeRate, delistAfter }).curves;
  return sharpeRatio(excessReturns(benchmark, riskFree), periodsPerYear(market.calendar));
}

/** Yields each candidate's trial in order, whichever worker is first to finish. */
async function* trialsOf(
  rules: readonly RuleText[],
  setting: Omit<SweepSetting, 'maxCacheBytes'>,
  signalBytes: number,
  options: SweepOptions,
): AsyncGenerator<RuleTrial> {
  const executor = executorFor(options, options.signal);
  const { slots } = executor;
  const batchSize = Math.max(1, Math.min(MAX_BATCH, Math.floor(MAX_BATCH_BYTES / signalBytes)));
  const batchCount = Math.min(rules.length, slots * Math.ceil(rules.length / batchSize / slots));
  const maxCacheBytes = Math.max(MIN_CACHE_BYTES, Math.floor(CACHE_BYTES / slots));
  const running: Promise<RuleTrial[]>[] = [];
  for (const { start, end } of chunks(rules.length, batchCount)) {
    options.signal?.throwIfAborted();
    const batch = executor.run(sweepTask, { ...setting, maxCacheBytes, rules: rules.slice(start, end) });
    // A failure is thrown when its turn comes.
    batch.catch(() => {});
    running.push(batch);
    if (running.length > 2 * slots) yield* await (running.shift() as Promise<RuleTrial[]>);
  }
  for (const batch of running) yield* await batch;
}

const textOf = ({ rule, exit }: RuleText): RuleText => ({ rule, exit });

/** Without the options for what is still to come: a stock's listing, or its payout. */
function tradingBefore({ stocks }: Market, finalDay: number, trading: Trading): Trading {
  function without(bySymbol: Record<string, number>, bar: number): Record<string, number> {
    const later = stocks.filter(({ day }) => (day.at(bar) as number) >= finalDay).map(({ symbol }) => symbol);
    return Object.fromEntries(Object.entries(bySymbol).filter(([symbol]) => !later.includes(symbol)));
  }
  const { lotSize, delistingPrices } = trading;
  return {
    ...trading,
    lotSize: typeof lotSize === 'object' ? without(lotSize, 0) : lotSize,
    delistingPrices: without(delistingPrices, -1),
  };
}

/** The candidates and the prices to search on. Refuses a sweep that cannot start. */
export function planSweep(
  market: Market,
  text: RuleText,
  grid: Grid,
  options: Pick<SweepOptions, 'testFrom' | 'finalShare'>,
) {
  const listed: readonly CandidateRule[] = candidatesOf(market, text, grid);
  const finalDay = finalDayOf(market, options, options.finalShare);
  const dateOn = (day: number) => formatTime(market.calendar[day], isIntraday(market.calendar));
  const earlier = marketBefore(market, finalDay);
  const warmUp = listed.reduce((longest, candidate) => Math.max(longest, candidate.warmUp), 0);
  const { day: days } = layRows(earlier, warmUp);
  if (!(finalDay - days[0] > MIN_SEARCH_DAYS)) {
    throw new InputError(
      `The longest warm-up is ${whole(warmUp)} bars, which leaves too few to search on before the final test (from ${dateOn(finalDay)}). Add earlier prices, try shorter windows, or start it later with \`testFrom\`.`,
    );
  }
  return { listed, finalDay, dateOn, earlier, warmUp, days };
}

/** Trades every combination on the prices before the final test, which are all that it is given, and picks the best. */
export async function sweepRule(market: Market, text: RuleText, grid: Grid, options: SweepOptions): Promise<Sweep> {
  const { listed, finalDay, dateOn, earlier, warmUp, days } = planSweep(market, text, grid, options);
  const rules = listed.map(textOf);
  const trading = tradingBefore(market, finalDay, options.trading);
  const setting = { id: crypto.randomUUID(), market: packMarket(earlier), trading, warmUp };
  const rowBytes = ROW_BYTES[parseRule(market, rules[0]).entry.isCondition ? 'condition' : 'score'];

  const sample = new ReturnsSample();
  const candidates: Candidate[] = [];
  let best: (RuleTrial & { index: number }) | undefined;
  for await (const trial of trialsOf(rules, setting, days.length * rowBytes, options)) {
    const index = candidates.length;
    candidates.push({ values: listed[index].values, sharpe: trial.sharpe });
    sample.add(trial.returns);
    if (trial.sharpe > (best?.sharpe ?? -Infinity)) best = { ...trial, index };
    options.onProgress?.({ stage: 'Trying the combinations', done: index + 1, total: rules.length });
  }
  if (!best) {
    throw new InputError(
      `No combination made a trade before the final test (from ${dateOn(finalDay)}), so none can be chosen. Try other values.`,
    );
  }
  const summary = {
    ...textOf(text),
    grid,
    winner: candidates[best.index],
    from: dateOn(days[0]),
    to: dateOn(finalDay - 1),
    holdingSharpe: holdingSharpe(earlier, days[0], trading),
    finalFrom: dateOn(finalDay),
  };
  return { summary, candidates, rules, winner: { ...rules[best.index], ...best }, sample };
}
