import type { Benchmark } from '../../backtest/analytics/performance.ts';
import type { Backtest } from '../../backtest/backtest.ts';
import { twoPlaces } from '../../core/format.ts';
import type { CurveFigures, PeriodReturn } from '../../metrics/returns.ts';
import type { Summary } from '../../study/summary.ts';
import { gainOrLoss, type RecordColumn, tableOf, textBlocks } from '../cells.ts';
import type { Block, Fact, Format, Section, TableBlock } from '../document.ts';
import { attributionBlocks } from './attribution-blocks.ts';
import type { ShownTrade } from './chart-data.ts';
import type { ShownCurves } from './run-detail.ts';

/** The part of a backtest that is stored and shown, whether a run or the `backtest` command made it. */
export type BacktestSummary = Omit<Backtest, 'trades' | 'orders' | 'weights' | 'curves' | NotAlwaysStored> &
  Partial<Pick<Backtest, NotAlwaysStored>>;

/** Absent from the first stored runs, which were all judged against holding. */
type NotAlwaysStored = 'yardstick' | 'attribution';

export const yardstickBenchmark = ({ yardstick, benchmarks }: BacktestSummary): Benchmark =>
  yardstick === 'cash' ? benchmarks.atExposure : benchmarks.holding;

export const backtestOf = ({ backtest, trading }: Pick<Summary, 'backtest' | 'trading'>): BacktestSummary => ({
  ...trading,
  performance: backtest,
});

export const ACCOUNT_METRICS: readonly { title: string; field: keyof CurveFigures; format: Format }[] = [
  { title: 'Total return', field: 'totalReturn', format: 'signedPercent' },
  { title: 'CAGR', field: 'cagr', format: 'percent' },
  { title: 'Sharpe ratio', field: 'sharpe', format: 'twoPlaces' },
  { title: 'Max drawdown', field: 'maxDrawdown', format: 'percent' },
  { title: 'Volatility', field: 'volatility', format: 'percent' },
  { title: 'Sortino ratio', field: 'sortino', format: 'twoPlaces' },
  { title: 'Calmar ratio', field: 'calmar', format: 'twoPlaces' },
  { title: 'Longest drawdown, days', field: 'longestDrawdownDays', format: 'whole' },
  { title: 'Final equity', field: 'finalEquity', format: 'money' },
];

export const KEY_METRICS = ACCOUNT_METRICS.slice(0, 4);

const COMPARISONS = [
  { title: 'Alpha', field: 'alpha', format: 'percent' },
  { title: 'Beta', field: 'beta', format: 'twoPlaces' },
  { title: 'Information ratio', field: 'informationRatio', format: 'twoPlaces' },
] as const;

export function equityBlocks(trading: BacktestSummary, curves: ShownCurves): Block[] {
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
        { name: trading.benchmarks.atExposure.title, x, y: curves.benchmarkAtExposure, muted: true },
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

export function benchmarksTable(trading: BacktestSummary): TableBlock {
  const benchmarks: Benchmark[] = Object.values(trading.benchmarks);
  return {
    kind: 'table',
    title: 'Against the benchmarks',
    note: "The last three rows are the strategy's own, against each benchmark.",
    columns: [{ title: '' }, { title: 'Strategy' }, ...benchmarks.map(({ title }) => ({ title }))],
    rows: [
      ...ACCOUNT_METRICS.map(({ title, field, format }) => [
        title,
        ...[trading.performance, ...benchmarks].map((one) => ({ value: one[field], format })),
      ]),
      ...COMPARISONS.map(({ title, field, format }) => [
        title,
        '',
        ...benchmarks.map(({ strategy }) => ({ value: strategy[field], format })),
      ]),
    ],
  };
}

/** The key figures alone, with a row for each account. */
export function accountsTable({ performance }: BacktestSummary, benchmarks: readonly Benchmark[]): TableBlock {
  const columns = KEY_METRICS.map(({ field, ...column }) => ({ ...column, cell: (one: CurveFigures) => one[field] }));
  return tableOf(
    [{ title: '', cell: ({ title }) => title }, ...columns],
    [{ ...performance, title: 'Strategy' }, ...benchmarks],
  );
}

export function tradingFacts({ performance }: BacktestSummary): Fact[] {
  return [
    ['Closed trades', performance.closedTrades, 'whole'],
    ['Win rate', performance.winRate, 'percent'],
    ['Profit factor', performance.profitFactor, 'twoPlaces'],
    ['Average trade', performance.averageTradeReturn, 'signedPercent'],
    ['Average bars held', performance.averageBarsHeld, 'whole'],
    ['Average exposure', performance.averageExposure, 'percent'],
  ];
}

export function sharpeConfidenceFacts(
  { aboveZero, aboveBenchmark }: Summary['evidence']['probabilisticSharpe'],
  { yardstick }: BacktestSummary,
): Fact[] {
  const help = 'The probabilistic Sharpe ratio: how sure the test makes this, given its length and its extreme days.';
  const overCash: Fact = ['Confidence that Sharpe is above 0', aboveZero, 'percent', help];
  if (yardstick === 'cash') return [overCash];
  const heldHelp = `${help} It is set against the best holding shown.`;
  return [overCash, ["Confidence that it is above holding's", aboveBenchmark, 'percent', heldHelp]];
}

/** The titles of the figures that rest on a lead, by what it is a lead over. */
const LEAD_TITLES = {
  holding: { capacity: 'Capacity', breakEven: 'Break-even cost, basis points' },
  cash: { capacity: 'Capacity against cash', breakEven: 'Break-even cost against cash, basis points' },
};

export function keyCostFacts({ costs, yardstick = 'holding' }: BacktestSummary): Fact[] {
  return [
    ['Cost paid, basis points', costs.paidBps, 'twoPlaces'],
    [LEAD_TITLES[yardstick].capacity, costs.capacity, 'money'],
  ];
}

export function costFacts(backtest: BacktestSummary): Fact[] {
  const { costs, performance, yardstick = 'holding' } = backtest;
  return [
    ['Trading costs', costs.trading, 'money'],
    ['Fees for borrowed shares', costs.borrowing, 'money'],
    ['Interest', costs.interest, 'money'],
    ['Value traded', costs.traded, 'money'],
    ['Turnover', performance.turnover, 'twoPlaces'],
    ...keyCostFacts(backtest),
    [LEAD_TITLES[yardstick].breakEven, costs.breakEvenBps, 'twoPlaces'],
    ['Cost that ends all profit, basis points', costs.zeroProfitBps, 'twoPlaces'],
  ];
}

const RISK_FORMATS = { percent: 'percent', money: 'money', ratio: 'twoPlaces', count: 'whole' } as const;
/** result.json stores each risk figure with its label, and earlier releases used these. */
const RELABELLED = new Map([
  ['Deepest drawdown', 'Max drawdown'],
  ['Mean of the bars beyond it', 'Expected shortfall'],
]);

export function riskBlocks({ risk }: BacktestSummary): Block[] {
  return risk.map(({ title, sentence, figures }) => ({
    kind: 'facts',
    title,
    note: sentence,
    facts: figures.map(({ label, value, unit }) => [RELABELLED.get(label) ?? label, value, RISK_FORMATS[unit]]),
  }));
}

export const flagBlocks = ({ flags }: BacktestSummary) =>
  textBlocks(
    flags.map(({ message }) => message),
    { tone: 'warning' },
  );

/** A backtest without its charts. The flags come last, so that they are what stays on a terminal's screen. */
export function backtestSections(backtest: BacktestSummary & Pick<Backtest, 'trades'>): Section[] {
  const { from, to, performance, benchmarks, yearly, risk, flags } = backtest;
  const open: Fact = ['Still open', backtest.trades.length - performance.closedTrades, 'whole'];
  // The information ratio is of the lead over holding.
  const comparisons = backtest.yardstick === 'cash' ? COMPARISONS.slice(0, -1) : COMPARISONS;
  const others = [...ACCOUNT_METRICS.slice(KEY_METRICS.length, -1), ...comparisons];
  const years = tableOf<PeriodReturn>(
    [
      { title: 'Year', cell: ({ period }) => period },
      { title: 'Strategy', format: 'signedPercent', cell: (year) => year.return },
      { title: 'Holding', format: 'signedPercent', cell: (year) => year.benchmarkReturn },
    ],
    yearly,
  );
  return [
    {
      title: `Backtest from ${from} to ${to}, ending with ${twoPlaces(performance.finalEquity)}`,
      blocks: [
        accountsTable(backtest, Object.values(benchmarks)),
        { kind: 'facts', facts: others.map(({ title, field, format }) => [title, performance[field], format]) },
        ...attributionBlocks(backtest.attribution, performance.totalReturn),
        ...(yearly.length > 1 ? [years] : []),
      ],
    },
    {
      title: 'Trading and costs',
      blocks: [{ kind: 'facts', facts: [...tradingFacts(backtest), open, ...costFacts(backtest)] }],
    },
    { title: 'Risk', blocks: textBlocks(risk.map(({ title, sentence }) => `${title}. ${sentence}`)) },
    ...(flags.length > 0 ? [{ title: 'Bear in mind', blocks: flagBlocks(backtest) }] : []),
  ];
}

const TRADE_COLUMNS: readonly RecordColumn<ShownTrade>[] = [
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
  return tableOf(TRADE_COLUMNS.slice(isOfOneStock ? 1 : 0), trades.toReversed());
}
