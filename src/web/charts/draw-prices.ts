import {
  CandlestickSeries,
  createChart,
  HistogramSeries,
  type IChartApi,
  LineSeries,
  TickMarkType,
  type UTCTimestamp,
} from 'lightweight-charts';
import { significant } from '../../core/format.ts';
import { isIntraday } from '../../core/time.ts';
import { bollinger } from '../../indicators/bands.ts';
import { ema, sma } from '../../indicators/moving-averages.ts';
import { rsi } from '../../indicators/rsi.ts';
import type { ChartBars, ChartRanges, ShownTrade } from '../../report/run/chart-data.ts';
import { themeColor } from '../parts/theme.tsx';
import { priceMarks } from './price-marks.ts';
import { rangeMarks } from './range-marks.ts';

export interface Overlay {
  readonly help: string;
  readonly color: string;
  /** It has a scale of its own, in a pane under the prices. */
  readonly hasOwnPane?: boolean;
  readonly lines: (close: Float64Array) => Float64Array[];
}

export const OVERLAYS: Readonly<Record<string, Overlay>> = {
  'EMA 20': {
    help: 'An average of about 20 closes, the latest counting most.',
    color: 'color-4',
    lines: (close) => [ema(close, { period: 20 })],
  },
  'SMA 50': {
    help: 'The mean of the last 50 closes.',
    color: 'color-1',
    lines: (close) => [sma(close, { period: 50 })],
  },
  'SMA 200': {
    help: 'The mean of the last 200 closes.',
    color: 'color-3',
    lines: (close) => [sma(close, { period: 200 })],
  },
  Bollinger: {
    help: 'Two standard deviations either side of the mean of 20 closes.',
    color: 'color-2',
    lines: (close) => Object.values(bollinger(close)),
  },
  RSI: {
    help: 'Recent gains as a share of all recent moves, from 0 to 100.',
    color: 'color-3',
    hasOwnPane: true,
    lines: (close) => [rsi(close)],
  },
};

const UNMARKED = { lastValueVisible: false, priceLineVisible: false, crosshairMarkerVisible: false };

const stamp = (time: number) => (time / 1000) as UTCTimestamp;

function points({ time }: ChartBars, values: Float64Array) {
  return Array.from(values, (value, i) => ({ time: stamp(time[i]), value })).filter(({ value }) =>
    Number.isFinite(value),
  );
}

const dayAndMonth = new Intl.DateTimeFormat('en-US', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** A day's bare number would be a riddle among the months. */
const tickMarkFormatter = (time: UTCTimestamp, kind: TickMarkType) =>
  kind === TickMarkType.DayOfMonth ? dayAndMonth.format(time * 1000) : null;

export function emptyChart(element: HTMLElement): IChartApi {
  return createChart(element, {
    autoSize: true,
    // The logo needs an inline style sheet, which the page forbids. The footer credits TradingView instead.
    layout: { attributionLogo: false },
    localization: { locale: 'en-US' },
    grid: { vertLines: { visible: false } },
    rightPriceScale: { borderVisible: false },
    timeScale: {
      minBarSpacing: 0.001,
      fixLeftEdge: true,
      lockVisibleTimeRangeOnResize: true,
      tickMarkFormatter,
    },
    handleScroll: { vertTouchDrag: false },
    handleScale: { mouseWheel: false },
  });
}

function restyle(chart: IChartApi, bars: ChartBars, isLog: boolean): void {
  const line = themeColor('line');
  chart.applyOptions({
    layout: {
      background: { color: themeColor('card') },
      textColor: themeColor('muted'),
      panes: { separatorColor: line },
    },
    grid: { horzLines: { color: line } },
    timeScale: { borderColor: line, timeVisible: isIntraday(bars.time) },
  });
  chart.priceScale('right').applyOptions({
    autoScale: true,
    mode: Number(isLog),
    scaleMargins: { top: 0.08, bottom: bars.volume ? 0.18 : 0.08 },
  });
}

function addPrices(chart: IChartApi, bars: ChartBars) {
  const { time, close, candles } = bars;
  const lowest = close.reduce((a, b) => Math.min(a, b), 1);
  const priceFormat = {
    type: 'custom' as const,
    formatter: significant,
    minMove: 10 ** Math.floor(Math.log10(lowest) - 3),
  };
  if (!candles) {
    const line = chart.addSeries(LineSeries, {
      color: themeColor('accent'),
      lineWidth: 2,
      priceLineVisible: false,
      priceFormat,
    });
    line.setData(points(bars, close));
    return line;
  }
  // Green and red are kept for signals, so that a rising bar is never taken for a buy.
  const [up, down] = ['candle-up', 'candle-down'].map(themeColor);
  const colors = { upColor: up, wickUpColor: up, downColor: down, wickDownColor: down, borderVisible: false };
  const series = chart.addSeries(CandlestickSeries, { ...colors, priceLineVisible: false, priceFormat });
  const { open, high, low } = candles;
  series.setData(
    Array.from(close, (last, i) => ({ time: stamp(time[i]), open: open[i], high: high[i], low: low[i], close: last })),
  );
  return series;
}

interface PriceDrawing {
  readonly bars: ChartBars;
  readonly trades: readonly ShownTrade[];
  readonly ranges?: ChartRanges;
  readonly overlays: readonly Overlay[];
  readonly isLog: boolean;
}

/** Replaces whatever the chart showed. */
export function drawPrices(chart: IChartApi, { bars, trades, ranges, overlays, isLog }: PriceDrawing): void {
  for (const series of chart.panes().flatMap((pane) => pane.getSeries())) chart.removeSeries(series);
  restyle(chart, bars, isLog);
  if (bars.volume) {
    const volume = chart.addSeries(HistogramSeries, {
      ...UNMARKED,
      priceScaleId: '',
      color: themeColor('line-strong'),
    });
    volume.priceScale().applyOptions({ scaleMargins: { top: 0.86, bottom: 0 } });
    volume.setData(points(bars, bars.volume));
  }
  const prices = addPrices(chart, bars);
  if (ranges) prices.attachPrimitive(rangeMarks(chart, prices, bars, ranges));
  // Points without a value put the dates that are still to come on the axis.
  if (ranges?.fan)
    chart.addSeries(LineSeries, UNMARKED).setData(ranges.fan.time.map((time) => ({ time: stamp(time) })));
  prices.attachPrimitive(priceMarks(chart, prices, bars, trades));
  for (const { color, hasOwnPane, lines } of overlays) {
    for (const values of lines(bars.close)) {
      const line = chart.addSeries(
        LineSeries,
        { ...UNMARKED, color: themeColor(color), lineWidth: 1 },
        hasOwnPane ? 1 : 0,
      );
      line.setData(points(bars, values));
      if (hasOwnPane) line.priceScale().applyOptions({ mode: 0 });
    }
  }
  chart.panes()[0].setStretchFactor(4);
}
