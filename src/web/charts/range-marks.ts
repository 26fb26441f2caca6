import type { IChartApi, ISeriesApi, ISeriesPrimitive, Logical, SeriesType } from 'lightweight-charts';
import { isCovered } from '../../metrics/range-scores.ts';
import type { ChartBars, ChartRanges } from '../../report/run/chart-data.ts';
import { themeColor } from '../parts/theme.tsx';

export const RANGE_COLOR = 'color-2';
export const MISS_COLOR = 'color-1';
const CURVE_STEPS = 12;
const OPACITY = { past: 0.16, missed: 0.3, fan: 0.28 };

/** From one bar's close to the two prices that the range allowed at the end of the horizon. */
interface Cone {
  readonly end: number;
  readonly low: number;
  readonly high: number;
}

/** Draws each past range as a cone, with a ring round any close that fell outside, and the fan ahead of the last bar. */
export function rangeMarks(
  chart: IChartApi,
  series: ISeriesApi<SeriesType>,
  { close }: ChartBars,
  { horizon, past, fan }: ChartRanges,
): ISeriesPrimitive {
  const [color, missColor] = [RANGE_COLOR, MISS_COLOR].map(themeColor);
  const last = close.length - 1;
  const cones = past
    .map(({ barsAgo, low, high }) => {
      const end = last - barsAgo;
      return { end, low: low * close[end], high: high * close[end], isMiss: !isCovered(1, low, high) };
    })
    .filter(({ end }) => end >= horizon);
  const [q05, q25, , q75, q95] = fan?.quantiles.map((quantile) => close[last] * (1 + quantile)) ?? [];
  const x = (bar: number) => chart.timeScale().logicalToCoordinate(bar as Logical) ?? NaN;
  const y = (price: number) => series.priceToCoordinate(price) ?? NaN;

  /** Only the far end is forecast. On the way there it widens with the root of time, as a random walk does. */
  function fillCone(context: CanvasRenderingContext2D, { end, low, high }: Cone): void {
    const [from, left, right] = [close[end - horizon] ?? close[0], x(end - horizon), x(end)];
    context.beginPath();
    for (let step = -CURVE_STEPS; step <= CURVE_STEPS; step++) {
      const root = Math.abs(step) / CURVE_STEPS;
      context.lineTo(left + root ** 2 * (right - left), y(from * ((step < 0 ? low : high) / from) ** root));
    }
    context.fill();
  }

  const conesBetween = (from: number, to: number) => cones.filter(({ end }) => end >= from && end - horizon <= to);

  function shownCones() {
    const { from = 0, to = 0 } = chart.timeScale().getVisibleLogicalRange() ?? {};
    return conesBetween(from, to);
  }

  function autoscaleInfo(from: number, to: number) {
    const ends = conesBetween(from, to).flatMap(({ low, high }) => [low, high]);
    if (fan && to >= last) ends.push(q05, q95);
    return ends.length > 0 ? { priceRange: { minValue: Math.min(...ends), maxValue: Math.max(...ends) } } : null;
  }

  function drawCones({ context }: { context: CanvasRenderingContext2D }): void {
    for (const cone of shownCones()) {
      context.fillStyle = cone.isMiss ? missColor : color;
      context.globalAlpha = cone.isMiss ? OPACITY.missed : OPACITY.past;
      fillCone(context, cone);
    }
    if (!fan) return;
    context.fillStyle = color;
    context.globalAlpha = OPACITY.fan;
    fillCone(context, { end: last + horizon, low: q05, high: q95 });
    fillCone(context, { end: last + horizon, low: q25, high: q75 });
  }

  function drawMisses({ context }: { context: CanvasRenderingContext2D }): void {
    context.strokeStyle = missColor;
    context.lineWidth = 2;
    for (const { end } of shownCones().filter(({ isMiss }) => isMiss)) {
      context.beginPath();
      context.arc(x(end), y(close[end]), 6, 0, 2 * Math.PI);
      context.stroke();
    }
  }

  return {
    paneViews: () => [
      { zOrder: () => 'bottom', renderer: () => ({ draw: (target) => target.useMediaCoordinateSpace(drawCones) }) },
      { renderer: () => ({ draw: (target) => target.useMediaCoordinateSpace(drawMisses) }) },
    ],
    autoscaleInfo,
  };
}
