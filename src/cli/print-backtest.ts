import type { Benchmark, Costs } from '../backtest/analytics/performance.ts';
import type { Backtest } from '../backtest/backtest.ts';
import { percent, signedPercent, twoPlaces, whole } from '../core/format.ts';
import type { CurveFigures } from '../metrics/returns.ts';
import { plain, print } from './output.ts';
import { table } from './table.ts';
import { colors } from './terminal.ts';

/** The strategy beside its benchmarks, under the names that the report uses. */
export function accountsTable(strategy: CurveFigures, benchmarks: readonly Benchmark[]): string {
  const rows = [{ ...strategy, title: 'Strategy' }, ...benchmarks].map((account) => [
    plain(account.title),
    signedPercent(account.totalReturn),
    percent(account.cagr),
    twoPlaces(account.sharpe),
    percent(account.maxDrawdown),
  ]);
  return table(['', 'Return', 'A year', 'Sharpe', 'Worst fall'], rows);
}

/** What trading cost, and how large an account the lead would survive. */
export function costLines({ paidBps, capacity }: Costs): string {
  const lines = [
    Number.isFinite(paidBps) && `Mean cost: ${twoPlaces(paidBps)} basis points for each buy or sale.`,
    capacity > 0 &&
      `Capacity: any lead over holding at the same exposure is gone in an account of about ${whole(capacity)}.`,
    capacity === 0 && 'Capacity: none. No account, however small, leads holding at the same exposure.',
  ];
  return lines.flatMap((line) => (line ? `  ${line}` : [])).join('\n');
}

function figureTable({ performance, costs, trades }: Backtest): string {
  const curve = [
    ['Volatility', percent(performance.volatility)],
    ['Sortino', twoPlaces(performance.sortino)],
    ['Calmar', twoPlaces(performance.calmar)],
    ['Longest fall, days', whole(performance.longestDrawdownDays)],
    ['Alpha to holding', percent(performance.alpha)],
    ['Beta to holding', twoPlaces(performance.beta)],
    ['Average exposure', percent(performance.averageExposure)],
  ];
  const trading = [
    ['Closed trades', whole(performance.closedTrades)],
    ['Still open', whole(trades.length - performance.closedTrades)],
    ['Win rate', percent(performance.winRate)],
    ['Profit factor', twoPlaces(performance.profitFactor)],
    ['Turnover a year', twoPlaces(performance.turnover)],
    ['Costs', twoPlaces(costs.total)],
    ['Break-even cost, bps a side', twoPlaces(costs.breakEvenBps)],
  ];
  const rows = curve.map((cells, i) => [...cells, '', ...trading[i]]);
  return table(['Strategy', '', '', 'Trading', ''], rows, [0, 3]);
}

function yearTable({ yearly }: Backtest): string {
  const rows = yearly.map((year) => [year.period, signedPercent(year.return), signedPercent(year.benchmarkReturn)]);
  return table(['Year', 'Strategy', 'Holding'], rows);
}

/** The flags come last, so that they are what stays on the screen. */
export function printBacktest(result: Backtest): void {
  const sections = [
    colors.bold(
      `Backtest from ${result.from} to ${result.to}, ending with ${twoPlaces(result.performance.finalEquity)}`,
    ),
    accountsTable(result.performance, Object.values(result.benchmarks)),
    figureTable(result),
    costLines(result.costs),
    result.yearly.length > 1 && yearTable(result),
    result.risk.map(({ title, sentence }) => `  • ${colors.bold(`${title}.`)} ${sentence}`).join('\n'),
    result.flags.map(({ message }) => colors.yellow(`  Note: ${plain(message)}`)).join('\n'),
  ];
  print(sections.filter(Boolean).join('\n\n'));
}
