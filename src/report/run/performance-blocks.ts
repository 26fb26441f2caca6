import type { Benchmark } from '../../backtest/analytics/performance.ts';
import type { CurveFigures } from '../../metrics/returns.ts';
import type { Summary } from '../../study/summary.ts';
import type { Block, Cell, Column, Figure, Format, TableBlock } from '../document.ts';
import { gainOrLoss } from '../figures.ts';
import type { ShownTrade } from './chart-data.ts';
import type { RunView } from './run-view.ts';

export const ACCOUNT_FIGURES: readonly { title: string; field: keyof CurveFigures; format: Format }[] = [
  { title: 'Total return', field: 'totalReturn', format: 'percent' },
  { title: 'Yearly return', field: 'cagr', format: 'percent' },
  { title: 'Sharpe ratio', field: 'sharpe', format: 'twoPlaces' },
  { title: 'Worst fall', field: 'maxDrawdown', format: 'percent' },
  { title: 'Volatility', field: 'volatility', format: 'percent' },
  { title: 'Sortino ratio', field: 'sortino', format: 'twoPlaces' },
  { title: 'Calmar ratio', field: 'calmar', format: 'twoPlaces' },
  { title: 'Longest drawdown, days', field: 'longestDrawdownDays', format: 'whole' },
  { title: 'Final equity', field: 'finalEquity', format: 'money' },
];

const COMPARISONS = [
  { title: 'Yearly alpha', field: 'alpha', format: 'percent' },
  { title: 'Beta', field: 'beta', format: 'twoPlaces' },
  { title: 'Information ratio', field: 'informationRatio', format: 'twoPlaces' },
] as const;

export function equityBlocks({ curves, record: { trading } }: RunView): Block[] {
  const { dates: x, index } = curves;
  return [
    {
      kind: 'lines',
      title: 'Equity',
      note: 'The value of the account after costs, on a scale where equal steps are equal percentages.',
      y: { format: 'money', log: true },
      series: [
        { name: 'Strategy', x, y: curves.equity },
        { name: 'Holding', x, y: curves.benchmark, muted: true },
        { name: 'Holding at the same exposure', x, y: curves.benchmarkAtExposure, muted: true },
        ...(index ? [{ name: trading.benchmarks.index?.title ?? 'Index', x, y: index }] : []),
      ],
    },
    {
      kind: 'lines',
      title: 'Drawdown',
      half: true,
      y: { format: 'percent' },
      series: [
        { name: 'Strategy', x, y: curves.drawdown },
        { name: 'Holding', x, y: curves.benchmarkDrawdown, muted: true },
      ],
    },
    {
      kind: 'bars',
      title: 'Return by year',
      half: true,
      format: 'percent',
      labels: trading.yearly.map(({ period }) => period),
      series: [
        { name: 'Strategy', values: trading.yearly.map((year) => year.return) },
        { name: 'Holding', values: trading.yearly.map((year) => year.benchmarkReturn), muted: true },
      ],
    },
  ];
}

export function benchmarksTable({ backtest, trading }: Summary): TableBlock {
  const benchmarks: Benchmark[] = Object.values(trading.benchmarks);
  return {
    kind: 'table',
    title: 'Against the benchmarks',
    note: "The last three rows are the strategy's own, against each benchmark.",
    columns: [{ title: '' }, { title: 'Strategy' }, ...benchmarks.map(({ title }) => ({ title }))],
    rows: [
      ...ACCOUNT_FIGURES.map(({ title, field, format }) => [
        title,
        ...[backtest, ...benchmarks].map((one) => ({ value: one[field], format })),
      ]),
      ...COMPARISONS.map(({ title, field, format }) => [
        title,
        '',
        ...benchmarks.map(({ strategy }) => ({ value: strategy[field], format })),
      ]),
    ],
  };
}

export type Fact = readonly [title: string, value: Figure, format: Format, help?: string];

export function tradingFacts({ backtest, evidence: { probabilisticSharpe } }: Summary): Fact[] {
  const help = 'The probabilistic Sharpe ratio: how sure the test makes this, given its length and its extreme days.';
  return [
    ['Closed trades', backtest.closedTrades, 'whole'],
    ['Win rate', backtest.winRate, 'percent'],
    ['Profit factor', backtest.profitFactor, 'twoPlaces'],
    ['Average trade', backtest.averageTradeReturn, 'signedPercent'],
    ['Average bars held', backtest.averageBarsHeld, 'whole'],
    ['Average exposure', backtest.averageExposure, 'percent'],
    ['Confidence that Sharpe is above 0', probabilisticSharpe.aboveZero, 'percent', help],
    [
      "Confidence that it is above holding's",
      probabilisticSharpe.aboveBenchmark,
      'percent',
      `${help} It is set against the best holding shown.`,
    ],
  ];
}

export function costFacts({ backtest, trading: { costs } }: Summary): Fact[] {
  return [
    ['Trading costs', costs.trading, 'money'],
    ['Fees for borrowed shares', costs.borrowing, 'money'],
    ['Interest', costs.interest, 'money'],
    ['Value traded', costs.traded, 'money'],
    ['Turnover', backtest.turnover, 'twoPlaces'],
    [
      'Cost paid, basis points',
      costs.paidBps,
      'twoPlaces',
      'The average cost of each buy or sale, in basis points (0.01%).',
    ],
    ['Break-even cost, basis points', costs.breakEvenBps, 'twoPlaces'],
    [
      'Cost that ends all profit, basis points',
      costs.zeroProfitBps,
      'twoPlaces',
      'For each buy or sale, in basis points (0.01%).',
    ],
    [
      'Capacity',
      costs.capacity,
      'money',
      'The account size at which larger orders move prices enough to take any lead over holding at the same exposure. It is 0 with no lead at any size, and blank with a flat cost.',
    ],
  ];
}

const TRADE_COLUMNS: readonly (Column & { cell: (trade: ShownTrade) => Cell })[] = [
  { title: 'Stock', cell: ({ symbol }) => symbol },
  { title: 'Entry', cell: ({ entryDate }) => entryDate },
  { title: 'Exit', cell: ({ exitDate }) => exitDate },
  { title: 'Return', format: 'signedPercent', cell: (trade) => gainOrLoss(trade.return) },
  {
    title: 'Profit',
    format: 'twoPlaces',
    help: 'After costs, with any dividends and splits on the way.',
    cell: ({ pnl }) => gainOrLoss(pnl, 'twoPlaces'),
  },
  { title: 'Entry price', format: 'price', cell: (trade) => trade.quotedEntryPrice ?? trade.entryPrice },
  { title: 'Exit price', format: 'price', cell: (trade) => trade.quotedExitPrice ?? trade.exitPrice },
  { title: 'Shares', format: 'price', cell: (trade) => trade.quotedShares ?? trade.shares },
  {
    title: 'Side',
    help: 'Long is bought, to gain from a rise. Short is borrowed and sold, to gain from a fall.',
    cell: ({ side }) => side,
  },
  { title: 'Ended by', cell: ({ exitReason }) => (exitReason === 'open' ? 'still open' : exitReason) },
];

/** Latest first. */
export function tradesTable(trades: readonly ShownTrade[], { isOfOneStock = false } = {}): TableBlock {
  const columns = TRADE_COLUMNS.slice(isOfOneStock ? 1 : 0);
  return { kind: 'table', columns, rows: trades.toReversed().map((trade) => columns.map(({ cell }) => cell(trade))) };
}
