import type { Notice } from '../core/notice.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { mean } from '../core/numeric/statistics.ts';
import { BUY, SELL, SIGNAL_NAMES, type SignalName } from '../forecast/signals.ts';
import type { DataWarning } from '../market/market.ts';
import { blockBootstrap, dailyTotals, type Interval } from '../metrics/bootstrap.ts';
import { dailyRankIc } from '../metrics/skill.ts';
import type { Judgement } from '../study/judge-signals.ts';
import type { Summary } from '../study/summary.ts';
import { type SignalOutcome, signalOutcomes } from '../verdict/scores.ts';
import type { PaperAccount } from './paper-account.ts';

/** A signal whose outcome has arrived. */
export interface SettledSignal {
  readonly date: string;
  readonly symbol: string;
  readonly signal: SignalName;
  readonly score: number;
  /** Over the horizon, from the first price that a trader could have got, on adjusted prices and before costs. */
  readonly return: number;
  /** Whether the return from the signal's own close fell in its 90% range. Absent if it was logged without one. */
  readonly isInRange?: boolean;
}

/** The figures that a backtest and a log both have. */
export interface Figures {
  readonly bySignal: readonly SignalOutcome[];
  /** The buys' mean return less the sells'. */
  readonly spread: number;
  readonly rankIc: number;
  /** How many 90% ranges have an outcome, and the fraction that held it. */
  readonly ranges: number;
  readonly coverage: number;
}

export interface TrackRecord extends Figures {
  readonly signals: number;
  /** How many different bars they were made on. */
  readonly bars: number;
  readonly from: string | null;
  readonly to: string | null;
  /** The 95% interval of `spread`; NaN while the record is too short to have one. */
  readonly interval: Interval;
  /** The same of `coverage`. */
  readonly coverageInterval: Interval;
}

function spreadOf(bySignal: readonly SignalOutcome[]): number {
  const meanOf = (name: SignalName) => bySignal.find(({ signal }) => signal === name)?.meanReturn ?? NaN;
  return meanOf('buy') - meanOf('sell');
}

function backtestFigures({ evidence, horizon }: Judgement): Figures {
  const { bySignal = trackRecord([], horizon).bySignal, scores } = evidence;
  const rankIc = scores?.decay.find((one) => one.horizon === horizon)?.tradableRankIc.estimate ?? NaN;
  return { bySignal, spread: spreadOf(bySignal), rankIc, ranges: 0, coverage: NaN };
}

export function expectedFigures(tested: Pick<Summary, 'forecast' | 'evidence'> | Judgement): Figures {
  if (!('forecast' in tested)) return backtestFigures(tested);
  const { forecast, evidence } = tested;
  const { bySignal, rankIc, tradableRankIc = rankIc } = forecast;
  const { rows: ranges = 0, coverage = NaN } = evidence.ranges ?? {};
  return { bySignal, spread: spreadOf(bySignal), rankIc: tradableRankIc ?? NaN, ranges, coverage };
}

function coverageOf(settled: readonly SettledSignal[], day: Int32Array, horizon: number) {
  const ranged = positionsWhere(settled.length, (row) => settled[row].isInRange !== undefined);
  const held = Float64Array.from(ranged, (row) => Number(settled[row].isInRange));
  const daily = dailyTotals(pick(day, ranged), 2, (row, totals) => {
    totals[0] += held[row];
    totals[1]++;
  });
  const coverageInterval = blockBootstrap(daily, ([hits, ranges]) => hits / ranges, { horizon });
  return { ranges: held.length, coverage: mean(held), coverageInterval };
}

/** `settled` is in order of date. */
export function trackRecord(settled: readonly SettledSignal[], horizon: number): TrackRecord {
  const dayOf = new Map([...new Set(settled.map(({ date }) => date))].map((date, day) => [date, day]));
  const day = Int32Array.from(settled, ({ date }) => dayOf.get(date) as number);
  const signal = Int8Array.from(settled, (one) => SIGNAL_NAMES.indexOf(one.signal) - 1);
  const score = Float64Array.from(settled, (one) => one.score);
  const tradableReturn = Float64Array.from(settled, (one) => one.return);
  const daily = dailyTotals(day, 4, (row, totals) => {
    if (signal[row] !== BUY && signal[row] !== SELL) return;
    const side = signal[row] === BUY ? 0 : 2;
    totals[side] += tradableReturn[row];
    totals[side + 1]++;
  });
  const bySignal = signalOutcomes([{ signal, tradableReturn }]);
  return {
    signals: settled.length,
    bars: dayOf.size,
    from: settled[0]?.date ?? null,
    to: settled.at(-1)?.date ?? null,
    bySignal,
    spread: spreadOf(bySignal),
    rankIc: mean(dailyRankIc({ day, score }, tradableReturn)),
    interval: blockBootstrap(daily, ([bought, buys, sold, sells]) => bought / buys - sold / sells, { horizon }),
    ...coverageOf(settled, day, horizon),
  };
}

/** What the record does and does not show, in plain words. */
export function readingOf({ bars, interval: { low, high } }: TrackRecord, expected: Figures, horizon: number): string {
  if (bars === 0) return `No live signal has an outcome yet. Each takes ${horizon} bars.`;
  if (!Number.isFinite(low)) {
    return (
      `This record is too short to show anything, good or bad. Outcomes overlap for ${horizon} bars and stocks move ` +
      `together, so its independent results number about ${Math.ceil(bars / Math.max(1, horizon))}. ` +
      'Telling a small edge from luck takes years.'
    );
  }
  if (high < 0) return 'Buys have done worse than sells, by more than luck explains. Do not act on these signals.';
  if (high < expected.spread) return 'The record falls short of the backtest, by more than luck explains.';
  if (low > 0) return 'Buys have done better than sells, by more than luck explains. That is before costs.';
  return 'The record fits the backtest, but it also fits having no skill at all. It is too short to tell which.';
}

/** Ready for JSON. A figure that does not exist is NaN. */
export interface Tracking {
  /** The last bar of the prices. */
  readonly asOf: string;
  readonly horizon: number;
  /** The signals that were logged in time to act on. */
  readonly live: TrackRecord;
  /** Those logged later than that. They are no evidence of live skill. */
  readonly late: TrackRecord;
  /** What the backtest found. */
  readonly expected: Figures;
  /** What the live record does and does not show. */
  readonly reading: string;
  /** Signals that still wait for their outcome. */
  readonly pending: number;
  /** Null until a tested stock has a live signal. */
  readonly paperAccount: PaperAccount | null;
  /** The live signals, oldest first. */
  readonly outcomes: readonly SettledSignal[];
  readonly notices: readonly string[];
  readonly noticeDetails: readonly Notice[];
  readonly warnings: readonly DataWarning[];
}
