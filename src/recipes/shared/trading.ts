import { type Backtest, backtest } from '../../backtest/backtest.ts';
import type { TradingOptions } from '../../backtest/options.ts';
import { formatTimes } from '../../core/time.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { Market, Stock } from '../../market/market.ts';
import type { CurveFigures } from '../../metrics/returns.ts';
import type { Block, Cell, PlotSeries } from '../../report/document.ts';
import type { RecipeFigure } from '../recipe.ts';
import { eachWay, measureBoth, type Pair } from './both-ways.ts';
import { charted, columnsOf } from './document.ts';

/** The fills that the documents assume: at the very close that gave the signal, free, and in full. */
export const PUBLISHED_FILLS = {
  fill: 'same-close',
  costBps: 0,
  maxUsualVolumeShare: 'none',
  borrowRate: 0,
  marginRate: 0,
} as const;
export const FILL_LEAK = 'orders fill at the very close that they were decided on.';

/** What accounts are compared with, where it is among the prices. */
export const INDEX = 'SPY';

/** The same signals, filled as the documents assume and as a broker would. */
export function tradeBothWays(
  market: Market,
  signals: Signals,
  trading: TradingOptions = {},
  index?: Stock,
): Pair<Backtest> {
  return {
    published: backtest(market, signals, { ...trading, ...PUBLISHED_FILLS }, { index }),
    tradable: backtest(market, signals, trading, { index }),
  };
}

export function returnFigure(name: string, accounts: Pair<Backtest>, printed: number | null = null): RecipeFigure {
  const returns = measureBoth(accounts, ({ performance }) => performance.totalReturn);
  return {
    name,
    printed,
    ...returns,
    baseline: accounts.tradable.performance.benchmarkReturn,
    baselineName: 'holding',
  };
}

/** A leaking account can grow so far that, on an even scale, the others would lie flat. */
const DWARFING_RETURN = 5;

const figureRow = (title: string, figures: CurveFigures, more: Cell[] = [null, null]): Cell[] => [
  title,
  figures.totalReturn,
  figures.maxDrawdown,
  figures.sharpe,
  ...more,
];

/** Accounts beside the baselines of the last one, which should be tradable, and that one's six risks. */
export function tradingBlocks(accounts: readonly (readonly [title: string, account: Backtest])[]): Block[] {
  const [title, { benchmarks, curves, risk }] = accounts[accounts.length - 1];
  const { holding, lastMove, index } = benchmarks;
  const baselines = [holding, lastMove, ...(index ? [index] : [])];
  const line = (name: string, time: Float64Array, values: Float64Array): PlotSeries => ({
    name,
    x: formatTimes(time),
    y: charted(values),
  });
  return [
    {
      kind: 'table',
      columns: [
        { title: 'Account' },
        ...columnsOf('percent', 'Return', 'Drawdown'),
        ...columnsOf('twoPlaces', 'Sharpe'),
        ...columnsOf('whole', 'Closed trades'),
        ...columnsOf('money', 'Costs'),
      ],
      rows: [
        ...accounts.map(([name, { performance, costs }]) =>
          figureRow(name, performance, [performance.closedTrades, costs.total]),
        ),
        ...baselines.map((baseline) => figureRow(baseline.title, baseline)),
      ],
    },
    {
      kind: 'lines',
      title: 'Equity',
      y: { format: 'money', log: accounts.some(([, { performance }]) => performance.totalReturn > DWARFING_RETURN) },
      series: [
        ...accounts.map(([name, { curves: own }]) => line(name, own.time, own.equity)),
        { ...line(holding.title, curves.time, curves.benchmark), muted: true },
      ],
    },
    { kind: 'text', title: `Risks: ${title}`, text: risk.map((one) => `${one.title}. ${one.sentence}`) },
  ];
}

export const bothAccountsBlocks = (accounts: Pair<Backtest>): Block[] =>
  tradingBlocks(eachWay(accounts, (account, title) => [title, account] as const));
