import { argMax } from '../../core/numeric/arrays.ts';
import { correlation, sum } from '../../core/numeric/statistics.ts';
import { tailRisk } from '../../metrics/returns.ts';
import { barReturns } from '../../metrics/sharpe.ts';
import type { AccountHistory } from '../replay.ts';
import type { Session } from '../session.ts';
import type { Performance } from './performance.ts';

export interface RiskFigure {
  readonly label: string;
  readonly value: number;
  /** `percent` values are fractions: 0.05 is 5%. */
  readonly unit: 'percent' | 'money' | 'ratio' | 'count';
}

export interface Risk {
  readonly kind: 'capital' | 'market' | 'margin' | 'liquidity' | 'overnight' | 'volatility';
  readonly title: string;
  readonly figures: readonly RiskFigure[];
  readonly sentence: string;
}

interface Evidence {
  readonly session: Session;
  readonly history: AccountHistory;
  readonly performance: Performance;
  readonly returns: Float64Array;
  readonly marketReturns: Float64Array;
}

const TAIL = 0.05;

const inWords = (fraction: number) => `${Math.abs(100 * fraction).toFixed(1)}%`;
const moved = (change: number) => `${change < 0 ? 'lost' : 'gained'} ${inWords(change)}`;
const figure = (label: string, value: number, unit: RiskFigure['unit'] = 'percent') => ({ label, value, unit });
const highest = (values: ArrayLike<number>) => values[argMax(values)] ?? NaN;
const whereLowest = (values: Float64Array) => argMax(values.map((value) => -value));
const lowest = (values: Float64Array) => values[whereLowest(values)] ?? NaN;

function capital({ history, performance }: Evidence): Risk {
  const largest = highest(history.largestPosition);
  return {
    kind: 'capital',
    title: 'Capital at risk',
    figures: [
      figure(
        'Most money in positions',
        highest(history.equity.map((all, i) => all * history.grossExposure[i])),
        'money',
      ),
      figure('Largest position', largest),
      figure('Worst closed trade', performance.worstTrade, 'money'),
      figure('Max drawdown', performance.maxDrawdown),
    ],
    sentence:
      `Up to ${inWords(largest)} of the account was in one stock, ` +
      `and at its worst the account stood ${inWords(performance.maxDrawdown)} below its peak.`,
  };
}

function market({ performance: { beta }, returns, marketReturns }: Evidence): Risk {
  const worst = whereLowest(marketReturns);
  return {
    kind: 'market',
    title: 'Market',
    figures: [
      figure('Beta to holding', beta, 'ratio'),
      figure('Correlation with holding', correlation(returns, marketReturns), 'ratio'),
      figure("Holding's worst bar", marketReturns[worst] ?? NaN),
      figure('The account on that bar', returns[worst] ?? NaN),
    ],
    sentence: Number.isNaN(beta)
      ? 'There are too few moves to tell how the account follows the market.'
      : `When these stocks fell 1% together, the account typically ${moved(-beta / 100)}; ` +
        `on their worst bar they ${moved(marketReturns[worst])} and it ${moved(returns[worst])}.`,
  };
}

function margin({ session: { account, broker }, history }: Evidence): Risk {
  const leverage = highest(history.grossExposure);
  const loan = highest(history.loan);
  const { marginCalls } = broker.counts;
  const hasBorrowed = loan > 0 || history.exposure.some((net, i) => net < history.grossExposure[i]);
  const calls = marginCalls > 0 ? 'the broker closed them for want of margin' : 'there was no margin call';
  return {
    kind: 'margin',
    title: 'Margin',
    figures: [
      figure('Highest leverage', leverage, 'ratio'),
      figure('Most cash borrowed', loan, 'money'),
      figure('Interest and borrowing fees', account.paid.interest + account.paid.borrowing, 'money'),
      figure('Closes under a margin call', marginCalls, 'count'),
    ],
    sentence: hasBorrowed
      ? `With borrowed cash or shares, positions reached ${leverage.toFixed(2)} times equity, and ${calls}.`
      : 'Nothing was borrowed, so no broker could force a sale.',
  };
}

function liquidity({ session: { broker } }: Evidence): Risk {
  const { fills } = broker.volume;
  const largest = fills.maxParticipation;
  const noticeable = fills.noticeable / fills.count;
  const outlook =
    noticeable > 0
      ? `${inWords(noticeable)} of fills took over 1%, enough to move the price`
      : 'none was large enough to move the price much';
  return {
    kind: 'liquidity',
    title: 'Liquidity',
    figures: [
      figure("Largest share of a bar's volume", largest),
      figure('Fills over 1% of the volume', noticeable),
      figure('Fills capped by volume', broker.counts.cappedByVolume, 'count'),
    ],
    sentence:
      fills.count === 0
        ? 'No fill has a known volume, so there is no telling how easily positions could be closed.'
        : `The largest fill took ${largest < 0.001 ? 'under 0.1%' : inWords(largest)} of its bar's volume; ${outlook}.`,
  };
}

function overnight({ session: { feed, broker }, history }: Evidence): Risk {
  const hasOpens = feed.market.stocks.some(({ has }) => has.open);
  const worst = hasOpens ? lowest(history.overnight) : NaN;
  const outcome =
    worst < 0
      ? `The worst opening gap cost ${inWords(worst)} of the account before any stop could act.`
      : 'No opening gap went against the account, though one can pass any stop.';
  return {
    kind: 'overnight',
    title: 'Overnight gaps',
    figures: [
      figure('Worst opening gap', worst),
      figure('Sum of overnight returns', hasOpens ? sum(history.overnight) : NaN),
      figure('Stops passed by a gap', hasOpens ? broker.counts.gappedStops : NaN, 'count'),
    ],
    sentence: hasOpens ? outcome : 'The prices have no opens, so overnight gaps cannot be measured.',
  };
}

function volatility({ performance, returns }: Evidence): Risk {
  const { valueAtRisk, expectedShortfall: shortfall } = tailRisk(returns, TAIL);
  return {
    kind: 'volatility',
    title: 'Volatility',
    figures: [
      figure('Yearly volatility', performance.volatility),
      figure('Value at risk, 1 bar in 20', valueAtRisk),
      figure('Expected shortfall', shortfall),
      figure('Worst bar', lowest(returns)),
    ],
    sentence: Number.isNaN(performance.volatility)
      ? 'There are too few bars to measure how much the account swings.'
      : `The account swung by about ${inWords(performance.volatility)} a year, ` +
        `and on the worst bar in twenty it ${moved(shortfall)} on average.`,
  };
}

export function risksOf(facts: Omit<Evidence, 'returns' | 'marketReturns'>, cash: number): Risk[] {
  const { equity, benchmark } = facts.history;
  const evidence = { ...facts, returns: barReturns(equity, cash), marketReturns: barReturns(benchmark, cash) };
  return [capital, market, margin, liquidity, overnight, volatility].map((assess) => assess(evidence));
}
