// Whether a backtest beat its yardstick for the risk taken, and the words for the answer.

import { type Yardstick, yardstickOf } from '../backtest/analytics/yardstick.ts';
import type { Backtest } from '../backtest/backtest.ts';
import { percent, wholePercent } from '../core/format.ts';
import type { BootstrapOptions, Interval } from '../metrics/bootstrap.ts';
import { excessReturns } from '../metrics/sharpe.ts';
import { appraisalRatio, sharpeGain } from './significance.ts';

/** With more than this invested, idle cash is no reason for a lower return. */
const MAX_PARTIAL_EXPOSURE = 0.9;

export const PROFIT_WORDS = {
  holding: {
    measure: "Sharpe ratio after costs, less the benchmark's",
    supported: 'After costs, it beat holding the same stocks for the risk taken; the future may differ.',
    unproven: 'After costs, it did not clearly beat holding the same stocks for the risk taken.',
    worse: 'After costs, it did worse than holding the same stocks for the risk taken.',
    'too-little-data': 'There is too little tested history to say whether it beats holding the same stocks.',
  },
  cash: {
    measure: 'Sharpe ratio after costs or, if that is weaker, alpha over the risk that holding does not explain',
    supported: "After costs, it beat cash, and by more than the market's moves explain; the future may differ.",
    unproven: 'After costs, it did not clearly beat cash.',
    worse: 'After costs, it did worse than cash.',
    'too-little-data': 'There is too little tested history to say whether it beats cash.',
  },
} as const;

interface Test {
  readonly interval: Interval;
  /** Why the finding is unproven, in place of the usual words. */
  readonly doubt?: string | false;
}

const weaker = (a: Interval, b: Interval) => (b.low < a.low ? b : a);

/**
 * Holding drifts into a few winners, so spreading money evenly can beat it for the risk taken with no forecast at all.
 * A strategy that beats it must therefore beat it rebalanced too.
 */
function againstHolding({ curves, trades }: Backtest, periodsPerYear: number, options: BootstrapOptions): Test {
  const excess = (curve: Float64Array) => excessReturns(curve, curves.riskFree);
  const gainOver = (curve: Float64Array) => sharpeGain(excess(curves.equity), excess(curve), periodsPerYear, options);
  const held = gainOver(curves.benchmark);
  if (trades.length === 0) return { interval: held, doubt: Number.isFinite(held.low) && 'It made no trades.' };
  if (!(held.low > 0)) return { interval: held };
  const rebalanced = gainOver(curves.rebalanced);
  return {
    interval: weaker(held, rebalanced),
    doubt:
      rebalanced.low <= 0 &&
      'After costs, it beat holding for the risk taken, but not clearly the same stocks rebalanced monthly, which takes no forecast.',
  };
}

/** What is left unhedged beats cash whenever the market goes its way, so a book that does must have alpha too. */
function againstCash({ curves }: Backtest, periodsPerYear: number, options: BootstrapOptions): Test {
  const excess = (curve: Float64Array) => excessReturns(curve, curves.riskFree);
  const own = excess(curves.equity);
  const overCash = sharpeGain(own, excess(curves.riskFree), periodsPerYear, options);
  if (!(overCash.low > 0)) return { interval: overCash };
  const alphaOver = (curve: Float64Array) => appraisalRatio(own, excess(curve), periodsPerYear, options);
  const alpha = weaker(alphaOver(curves.benchmark), alphaOver(curves.rebalanced));
  return {
    interval: weaker(overCash, alpha),
    doubt: alpha.low <= 0 && "After costs, it beat cash, but not clearly by more than the market's moves explain.",
  };
}

function holdingReturns({ performance, benchmarks: { holding, atExposure } }: Backtest): string {
  const { totalReturn, benchmarkReturn, sharpe, averageExposure, volatility } = performance;
  const returns = `It returned ${percent(totalReturn)}, and holding ${percent(benchmarkReturn)}.`;
  if (!(sharpe > holding.sharpe && totalReturn < benchmarkReturn)) return returns;
  const lessMoney = `${returns} So it made less money, though with a higher Sharpe ratio:`;
  if (averageExposure < MAX_PARTIAL_EXPOSURE)
    return `${lessMoney} it was on average only ${wholePercent(averageExposure)} invested, and holding with as much in cash returned ${percent(atExposure.totalReturn)}.`;
  return `${lessMoney} its volatility was ${percent(volatility)}, and holding's ${percent(holding.volatility)}.`;
}

function cashReturns({ performance: { totalReturn, averageExposure, alpha }, benchmarks }: Backtest): string {
  const book = averageExposure < -0.05 ? 'net short' : 'mostly hedged';
  return `It was ${book}, so holding is not its yardstick. It returned ${percent(totalReturn)}, and cash ${percent(benchmarks.atExposure.totalReturn)}. Its alpha was ${percent(alpha)} a year.`;
}

const BY_YARDSTICK = {
  holding: { test: againstHolding, returnsOf: holdingReturns },
  cash: { test: againstCash, returnsOf: cashReturns },
};

interface Profit extends Test {
  readonly yardstick: Yardstick;
  /** Beating a falling market is no profit, so the returns themselves stand beside the finding. */
  readonly returns: string;
}

export function profitOf(backtest: Backtest, periodsPerYear: number, options: BootstrapOptions): Profit {
  const yardstick = yardstickOf(backtest.curves);
  const { test, returnsOf } = BY_YARDSTICK[yardstick];
  return { ...test(backtest, periodsPerYear, options), yardstick, returns: returnsOf(backtest) };
}
