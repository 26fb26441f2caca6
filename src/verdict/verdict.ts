import type { Yardstick } from '../backtest/analytics/yardstick.ts';
import type { Backtest } from '../backtest/backtest.ts';
import { periodsPerYear } from '../core/time.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Market } from '../market/market.ts';
import { type BootstrapOptions, type Interval, NO_INTERVAL } from '../metrics/bootstrap.ts';
import type { Blocks } from './outcomes.ts';
import { PROFIT_WORDS, profitOf } from './profit.ts';
import { directionSkill, type ScoredBlocks, sizeSkill } from './significance.ts';

const ALPHA = 0.05;

export type Question = 'size' | 'direction' | 'profit';
export type Status = 'supported' | 'unproven' | 'worse' | 'too-little-data';

export interface Finding extends Interval {
  readonly status: Status;
  /** The answer in plain words. */
  readonly summary: string;
  /** What `estimate` is. Zero means no better than the baseline. */
  readonly measure: string;
  /** The interval's level: 0.95, or more where several studies were tried. */
  readonly confidence: number;
  /** Of the profit finding: what the strategy had to beat. */
  readonly yardstick?: Yardstick;
}

export type Findings = Readonly<Record<Question, Finding>>;
export type TradingFindings = Partial<Pick<Findings, 'direction'>> & Pick<Findings, 'profit'>;
export type Verdict<Some> = { readonly [Name in keyof Some]: Status };

type Words = Record<Status | 'measure', string>;

const WORDS: Record<'size' | 'direction', Words> = {
  size: {
    measure: "log-loss skill on large against small moves, over each stock's own past",
    supported:
      "It foresaw how far prices would move better than each stock's own history did. That says nothing about which way.",
    unproven: "It did not clearly foresee how far prices would move any better than each stock's own history.",
    worse: "It foresaw how far prices would move worse than each stock's own history did.",
    'too-little-data':
      'There are too few tested moves, large or small, to say whether it foresees how far prices move.',
  },
  direction: {
    measure: 'correlation of the score with returns, net of the mean and scaled by volatility',
    supported: 'Higher scores were followed by better returns, more often than luck explains.',
    unproven: 'It has not shown that it foresees which way prices move. Its buys and sells may be luck.',
    worse: 'Higher scores were followed by worse returns. Do not act on its buys and sells.',
    'too-little-data': 'There is too little tested history to say whether it foresees which way prices move.',
  },
};

function statusOf({ low, high }: Interval): Status {
  if (Number.isNaN(low)) return 'too-little-data';
  if (low > 0) return 'supported';
  return high < 0 ? 'worse' : 'unproven';
}

export interface Tested {
  readonly market: Market;
  readonly horizon: number;
  /** Absent for a strategy that says nothing of which way prices will move. */
  readonly outcomes?: ScoredBlocks;
  readonly backtest: Backtest;
  /** How many studies were tried on these prices, this one included. The intervals widen to allow for picking the best. */
  readonly trials: number;
  /** Whether the study used what no trader could have known, in which case nothing counts as supported. */
  readonly leaks: boolean;
}

export interface Judged extends Pick<Tested, 'backtest' | 'trials' | 'leaks'> {
  readonly dataset: Dataset;
  readonly outcomes: Blocks;
}

/** How a test's intervals are drawn, and how one becomes a finding. */
function standardOf({ horizon, trials, leaks }: Tested) {
  const options: Required<BootstrapOptions> = { horizon, alpha: ALPHA / trials };
  const finding = (words: Words, interval: Interval, reasonUnproven?: string | false, figures = ''): Finding => {
    const found = statusOf(interval);
    const excuse =
      reasonUnproven ||
      (leaks && found === 'supported' && 'It looks good, but the test leaks the future, so it proves nothing.');
    const status = excuse ? 'unproven' : found;
    return {
      status,
      summary: `${excuse || words[status]} ${found === 'too-little-data' ? '' : figures}`.trim(),
      measure: words.measure,
      ...interval,
      confidence: 1 - options.alpha,
    };
  };
  return { options, finding };
}

/** The findings that any signals can have, a model's or anyone's. */
export function judgeTrading(tested: Tested): TradingFindings {
  const { market, outcomes, backtest } = tested;
  const { options, finding } = standardOf(tested);
  const direction = outcomes && directionSkill(outcomes, options);
  const { yardstick, interval, doubt, returns } = profitOf(backtest, periodsPerYear(market.calendar), options);
  return {
    ...(direction && { direction: finding(WORDS.direction, direction) }),
    profit: { ...finding(PROFIT_WORDS[yardstick], interval, doubt, returns), yardstick },
  };
}

export function judge({ dataset, ...judged }: Judged): Findings {
  const tested = { ...judged, market: dataset.market, horizon: dataset.horizon };
  const { options, finding } = standardOf(tested);
  const forecastsSize = dataset.classCount === 3;
  const [first] = judged.outcomes;
  const size = finding(
    WORDS.size,
    forecastsSize ? sizeSkill(dataset, judged.outcomes, options) : NO_INTERVAL,
    first.row.length > 0 && !forecastsSize && 'This label does not forecast how far prices move.',
  );
  return { size, ...(judgeTrading(tested) as Required<TradingFindings>) };
}

export function statusesOf<Some extends Partial<Findings>>(findings: Some): Verdict<Some> {
  return Object.fromEntries(Object.entries(findings).map(([name, { status }]) => [name, status])) as Verdict<Some>;
}
