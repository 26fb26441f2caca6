import { type Backtest, type BacktestExtras, backtest } from '../backtest/backtest.ts';
import { type Trading, type TradingOptions, tradingSchema } from '../backtest/options.ts';
import { NO_SIGNALS, scoresOf } from '../backtest/signal-edits.ts';
import { signalsFrom } from '../backtest/signal-rows.ts';
import { listed, type Notice } from '../core/notice.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { parseOptions } from '../core/parse-options.ts';
import type { Signals } from '../forecast/signals.ts';
import type { Market } from '../market/market.ts';
import { type Evidence, sharpeConfidence } from '../verdict/evidence.ts';
import { probableLeaks } from '../verdict/probable-leaks.ts';
import { type ScoreEvidence, scoreEvidence } from '../verdict/score-evidence.ts';
import { type SignalOutcome, signalOutcomes } from '../verdict/scores.ts';
import {
  centredOnPast,
  latestSignalRows,
  scoredOutcomes,
  standingScores,
  standingViews,
  type TestRows,
  testRows,
  usualGap,
} from '../verdict/signal-outcomes.ts';
import { judgeTrading, statusesOf, type TradingFindings, type Verdict } from '../verdict/verdict.ts';
import { marketCautions } from './cautions.ts';
import { DEFAULT_HORIZON, ideaSchema } from './idea.ts';
import { fillLeaks } from './leaks.ts';
import { type Summary, summariseTrading } from './summary.ts';

export interface JudgeOptions extends BacktestExtras {
  readonly trading?: TradingOptions;
  /** The bars over which Direction is judged. Default: 10. */
  readonly horizon?: number;
  /** How many ideas were tried on these prices, this one included. Default: 1. */
  readonly trials?: number;
  /** The signals come from a formula of the prices alone, which cannot look ahead, so no leak is looked for. */
  readonly isCausal?: boolean;
  /** Anything more for the reader. With a leak among them, nothing is supported. */
  readonly notices?: readonly Notice[];
}

type Shared = 'trials' | 'horizon' | 'backtest' | 'trading' | 'stocks' | 'warnings';

/** What a backtest found, ready for JSON. What does not apply is absent. */
export interface Judgement extends Pick<Summary, Shared | 'leaks' | 'notices' | 'noticeDetails'> {
  readonly verdict: Verdict<TradingFindings>;
  readonly findings: TradingFindings;
  readonly evidence: Pick<Evidence, 'probabilisticSharpe'> & {
    readonly bySignal?: readonly SignalOutcome[];
    readonly scores?: ScoreEvidence;
  };
}

export interface IdeaSummary extends Judgement {
  /** What was traded, in words. */
  readonly idea: string;
}

/** A strategy of your own that is given no signals says what it expects by its weights. */
function viewsOf(market: Market, signals: Signals, traded: Backtest, { strategy }: JudgeOptions): Signals {
  const goesByWeights = strategy && signals.day.length === 0 && traded.weights.length > 0;
  return goesByWeights ? signalsFrom(market, traded.weights).signals : signals;
}

function evidenceOn(rows: TestRows, signals: Signals): Omit<Judgement['evidence'], 'probabilisticSharpe'> {
  if (signals.weight) return {};
  const at = latestSignalRows(rows, signals, 1);
  const known = positionsWhere(at.length, (row) => at[row] >= 0 && !Number.isNaN(rows.forwardReturn[row]));
  const outcomes = { signal: pick(signals.signal, pick(at, known)), tradableReturn: pick(rows.tradableReturn, known) };
  return {
    bySignal: signalOutcomes([outcomes]),
    scores: scoresOf(signals) && scoreEvidence(rows, standingScores(rows, signals, 1), usualGap(signals)),
  };
}

function examine(rows: TestRows, signals: Signals, trading: Trading, isCausal = false) {
  const outcomes = centredOnPast(scoredOutcomes(rows, standingViews(rows, signals, trading)));
  const leaks = isCausal ? [] : probableLeaks(rows, outcomes, scoresOf(signals) !== undefined);
  return { outcomes: [outcomes], leaks, evidence: evidenceOn(rows, signals) };
}

/** The findings and the evidence on a backtest of these signals. */
export function judgeBacktest(market: Market, signals: Signals, traded: Backtest, options: JudgeOptions): Judgement {
  const { horizon = DEFAULT_HORIZON } = parseOptions(ideaSchema, { horizon: options.horizon }, 'judgeSignals');
  const { trials = 1, notices = [], isCausal } = options;
  const trading = parseOptions(tradingSchema, options.trading ?? {}, 'trading');
  const views = viewsOf(market, signals, traded, options);
  const firstDay = market.calendar.length - traded.curves.time.length;
  const examined =
    views.day.length > 0 ? examine(testRows(market, firstDay, horizon), views, trading, isCausal) : undefined;
  const said = listed([...fillLeaks(trading), ...(examined?.leaks ?? []), ...notices, ...marketCautions(market)]);
  const leaks = said.leaks.length > 0;
  const findings = judgeTrading({ market, horizon, outcomes: examined?.outcomes, backtest: traded, trials, leaks });
  return {
    verdict: statusesOf(findings),
    findings,
    ...said,
    trials,
    horizon,
    ...summariseTrading(market, traded),
    evidence: { ...examined?.evidence, probabilisticSharpe: sharpeConfidence(traded) },
  };
}

/** Trades any signals, scores or weights, or a strategy that needs none, and judges them as a run is judged. */
export function judgeSignals(
  market: Market,
  signals: Signals = NO_SIGNALS,
  options: JudgeOptions = {},
): { summary: Judgement; backtest: Backtest } {
  const traded = backtest(market, signals, options.trading, options);
  return { summary: judgeBacktest(market, signals, traded, options), backtest: traded };
}
