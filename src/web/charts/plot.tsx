import { useMemo, useState } from 'preact/hooks';
import { argMax } from '../../core/numeric/arrays.ts';
import { exists, formatted } from '../../report/cells.ts';
import type { PlotBlock, PlotSeries } from '../../report/document.ts';
import { Empty } from '../parts/layout.tsx';
import { type Canvas, Frame, Legend, ReferenceLine, seriesLooks } from './frame.tsx';
import { extentOf, numberScale, timeOf, timeScale } from './scale.ts';

const TICK_SPACING = 80;
/** A line of so few points shows them too. */
const FEW_POINTS = 30;

const positionsOf = ({ x }: PlotSeries) => x.map((value) => (typeof value === 'string' ? timeOf(value) : value));

/** A line breaks where a value is missing. With `dots`, each point stands alone, and a round cap draws it. */
function pathOf(xs: readonly number[], { y: ys }: PlotSeries, { x, y }: Canvas, dots: boolean): string {
  const step = (value: number, i: number) => {
    const point = `${x(xs[i]).toFixed(1)} ${y(value).toFixed(1)}`;
    return dots || !exists(ys[i - 1]) ? `M${point}h0` : `L${point}`;
  };
  return ys.map((value, i) => (exists(value) && exists(xs[i]) ? step(value, i) : '')).join('');
}

export function Plot({ kind, title, series, x, y, reference, diagonal }: PlotBlock) {
  const [pointed, setPointed] = useState<number[]>();
  const positions = useMemo(() => series.map(positionsOf), [series]);
  const looks = seriesLooks(series);
  const isDated = typeof series[0]?.x[0] === 'string';
  const [xs, ys] = [positions.flat(), series.flatMap((one) => one.y)];
  const [low, high] = extentOf([...xs, ...ys]);
  const shared = diagonal ? [low, high] : [];
  if (!ys.some(exists)) return <Empty>There is nothing to draw.</Empty>;
  const backToFront = [...series.entries()].reverse().sort(([, a], [, b]) => Number(!a.muted) - Number(!b.muted));
  const point = (pixel: number | undefined, canvas: Canvas) => {
    if (pixel === undefined || kind === 'scatter' || diagonal) return setPointed(undefined);
    setPointed(positions.map((values) => argMax(values.map((value) => -Math.abs(canvas.x(value) - pixel)))));
  };
  const where = pointed && series[0].x[pointed[0]];
  const legend = (
    <>
      {(series.length > 1 || pointed || !y?.title) && (
        <Legend series={series} values={pointed?.map((i, k) => formatted(series[k].y[i], y?.format))} />
      )}
      {where !== undefined && (
        <span class="muted">{typeof where === 'string' ? where : formatted(where, x?.format)}</span>
      )}
    </>
  );
  return (
    <Frame
      label={title ?? 'Chart'}
      height={280}
      x={(width) =>
        isDated ? timeScale(xs, width / TICK_SPACING) : numberScale([...xs, ...shared], width / TICK_SPACING, x)
      }
      y={numberScale([...ys, ...shared, reference?.value], 5, y)}
      xTitle={x?.title}
      yTitle={y?.title}
      legend={legend}
      reference={reference}
      onPoint={point}
    >
      {(canvas) => (
        <>
          {diagonal && (
            <path class="reference" d={`M${canvas.x(low)} ${canvas.y(low)}L${canvas.x(high)} ${canvas.y(high)}`} />
          )}
          <ReferenceLine canvas={canvas} reference={reference} />
          {backToFront.map(([k, one]) => (
            <g key={k} class={looks[k]}>
              {kind === 'lines' && <path class="line" d={pathOf(positions[k], one, canvas, false)} />}
              {(kind === 'scatter' || one.y.length <= FEW_POINTS) && (
                <path class={`dots ${kind}`} d={pathOf(positions[k], one, canvas, true)} />
              )}
            </g>
          ))}
          {pointed && (
            <path class="pointer" d={`M${canvas.x(positions[0][pointed[0]] ?? 0)} ${canvas.top}V${canvas.bottom}`} />
          )}
        </>
      )}
    </Frame>
  );
}
