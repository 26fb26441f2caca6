import type { Trade } from '../../backtest/types.ts';
import { whole } from '../../core/format.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import { sum } from '../../core/numeric/statistics.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { Market, PriceBasis, Stock } from '../../market/market.ts';
import type { StudyResult } from '../../study/run-study.ts';
import { type ChartBars, type ChartRanges, packBars, packRanges, type StockChart } from './chart-data.ts';
import { chartRanges } from './chart-ranges.ts';
import { shownTrade } from './run-detail.ts';

/** What a browser draws without stalling. */
const MAX_CHART_BARS = 250_000;
/** These keep report.html under 10 MB. */
const REPORT_LIMITS = { stocks: 500, bars: 1_200_000, trades: 40_000 };

export interface ChartedStock {
  readonly symbol: string;
  readonly bars: ChartBars;
  readonly basis?: PriceBasis;
  readonly trades: readonly Trade[];
  /** Made when drawn, since thousands of stocks have millions of them. */
  readonly ranges?: () => ChartRanges | undefined;
}

/** Rescaled prices are in no file, so such a stock is drawn as it was quoted. */
function onFileScale(stock: Stock): Stock {
  const { basis, close, quotedClose, quotedVolume = stock.volume } = stock;
  if (basis !== 'rescaled') return stock;
  const [open, high, low] = [stock.open, stock.high, stock.low].map((prices) =>
    prices.map((price, bar) => (price / close[bar]) * quotedClose[bar]),
  );
  return { ...stock, open, high, low, close: quotedClose, volume: quotedVolume };
}

function chartBars({ time, open, high, low, close, volume, has }: Stock) {
  const signal = new Int8Array(time.length);
  return {
    time,
    close,
    signal,
    candles: has.range ? { open, high, low } : undefined,
    volume: has.volume ? volume : undefined,
  };
}

/** A signal on a day when its stock has no bar is drawn on the next. */
export function chartedSignals(
  market: Market,
  { day, stock, signal }: Signals,
  trades: readonly Trade[],
  rangesOf: (stock: number) => ChartRanges | undefined,
): ChartedStock[] {
  const stocks = market.stocks.map((one, index) => ({
    symbol: one.symbol,
    bars: chartBars(onFileScale(one)),
    basis: one.basis,
    trades: [] as Trade[],
    ranges: () => rangesOf(index),
  }));
  for (let row = 0; row < day.length; row++)
    stocks[stock[row]].bars.signal[countBelow(market.stocks[stock[row]].day, day[row])] = signal[row];
  const bySymbol = new Map(stocks.map((one) => [one.symbol, one]));
  for (const trade of trades) bySymbol.get(trade.symbol)?.trades.push(trade);
  return stocks;
}

export const chartedStocks = (result: StudyResult) =>
  chartedSignals(result.dataset.market, result.predictions, result.backtest.trades, chartRanges(result));

/** The stock's latest bars and trades. */
export function stockChart(
  { bars, basis, trades, ranges }: ChartedStock,
  maxBars = MAX_CHART_BARS,
  maxTrades = MAX_CHART_BARS,
): StockChart {
  const drawn = ranges?.();
  return {
    bars: packBars(bars, Math.max(0, bars.time.length - maxBars)),
    basis,
    trades: trades.slice(-maxTrades).map(shownTrade),
    ranges: drawn && packRanges(drawn),
  };
}

/** The most that each may keep for all to fit in `total`. What the small ones leave goes to the large. */
function fairShare(sizes: readonly number[], total: number): number {
  const ascending = sizes.toSorted((a, b) => a - b);
  const shares = ascending.map((_, i) => Math.floor((total - sum(ascending.slice(0, i))) / (sizes.length - i)));
  return shares.find((share, i) => share < ascending[i]) ?? Infinity;
}

/** What fits in a report: closes alone, for the stocks with the strongest scores, and the latest bars of each. */
export function reportCharts(
  stocks: readonly ChartedStock[],
  signals: readonly { symbol: string; score: number }[],
  limits = REPORT_LIMITS,
) {
  const strengths = new Map(signals.map(({ symbol, score }) => [symbol, Math.abs(score) || 0]));
  const strength = ({ symbol }: ChartedStock) => strengths.get(symbol) ?? -1;
  const strongest = new Set(stocks.toSorted((a, b) => strength(b) - strength(a)).slice(0, limits.stocks));
  const kept = stocks.filter((stock) => strongest.has(stock));
  const lengths = kept.map(({ bars }) => bars.time.length);
  const maxBars = Math.min(MAX_CHART_BARS, fairShare(lengths, limits.bars));
  const maxTrades = fairShare(
    kept.map(({ trades }) => trades.length),
    limits.trades,
  );
  const omissions = [
    kept.length < stocks.length &&
      `Of ${whole(stocks.length)} stocks, the ${whole(kept.length)} with the strongest scores have a chart here. "treecast serve" shows them all.`,
    maxBars < Math.max(...lengths) && `Each stock's chart has its latest ${whole(maxBars)} bars.`,
    maxTrades < Infinity && `Each stock's chart has its latest ${whole(maxTrades)} trades. All are in trades.csv.`,
  ];
  return {
    symbols: kept.map(({ symbol }) => symbol),
    charts: kept.map(({ bars: { time, close, signal }, ...stock }) =>
      stockChart({ ...stock, bars: { time, close, signal } }, maxBars, maxTrades),
    ),
    omissions: omissions.filter((text) => text !== false),
  };
}
