import type { IChartApi, ISeriesApi, ISeriesPrimitive, Logical, SeriesType } from 'lightweight-charts';
import { countBelow } from '../../core/numeric/arrays.ts';
import type { ChartBars, ShownTrade } from '../../report/run/chart-data.ts';
import { themeColor } from '../parts/theme.tsx';
import { timeOf } from './scale.ts';

const GAP = 4;

/** Draws a triangle under each buy and over each sell, and a line from each trade's entry to its exit. */
export function priceMarks(
  chart: IChartApi,
  series: ISeriesApi<SeriesType>,
  bars: ChartBars,
  trades: readonly ShownTrade[],
): ISeriesPrimitive {
  const [buy, sell, ink, paper] = ['good', 'bad', 'ink', 'card'].map(themeColor);
  const { low = bars.close, high = bars.close } = bars.candles ?? {};
  const barOf = (date: string) => countBelow(bars.time, timeOf(date));
  const legs = trades
    .filter(({ entryDate }) => timeOf(entryDate) >= bars.time[0])
    .map((trade) => ({ ...trade, entry: barOf(trade.entryDate), exit: barOf(trade.exitDate) }));
  const x = (bar: number) => chart.timeScale().logicalToCoordinate(bar as Logical) ?? NaN;
  const y = (price: number) => series.priceToCoordinate(price) ?? NaN;

  function drawSignals(context: CanvasRenderingContext2D, first: number, last: number): void {
    const size = Math.max(2.5, Math.min(5.5, 0.9 * (x(1) - x(0))));
    for (let bar = first; bar <= last; bar++) {
      const side = bars.signal[bar];
      if (!side) continue;
      const [middle, tip] = [x(bar), y(side > 0 ? low[bar] : high[bar]) + side * GAP];
      context.fillStyle = side > 0 ? buy : sell;
      context.beginPath();
      context.moveTo(middle, tip);
      context.lineTo(middle - size, tip + 1.7 * side * size);
      context.lineTo(middle + size, tip + 1.7 * side * size);
      context.fill();
    }
  }

  function drawTrade(context: CanvasRenderingContext2D, leg: (typeof legs)[number]): void {
    const dot = (bar: number, price: number, fill: string) => {
      context.fillStyle = fill;
      context.beginPath();
      context.arc(x(bar), y(price), 3.5, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    };
    context.strokeStyle = ink;
    context.setLineDash([3, 3]);
    context.beginPath();
    context.moveTo(x(leg.entry), y(leg.entryPrice));
    context.lineTo(x(leg.exit), y(leg.exitPrice));
    context.stroke();
    context.setLineDash([]);
    dot(leg.entry, leg.entryPrice, paper);
    if (leg.exitReason !== 'open') dot(leg.exit, leg.exitPrice, ink);
  }

  function draw({ context }: { context: CanvasRenderingContext2D }): void {
    const { from = 0, to = 0 } = chart.timeScale().getVisibleLogicalRange() ?? {};
    drawSignals(context, Math.max(0, Math.floor(from)), Math.min(bars.time.length - 1, Math.ceil(to)));
    for (const leg of legs) if (leg.exit >= from && leg.entry <= to) drawTrade(context, leg);
  }

  return { paneViews: () => [{ renderer: () => ({ draw: (target) => target.useMediaCoordinateSpace(draw) }) }] };
}
