import type { ComponentChildren } from 'preact';
import { exists } from '../../report/cells.ts';
import type { Reference } from '../../report/document.ts';
import { useWidth } from '../parts/hooks.ts';
import type { Scale } from './scale.ts';

const SERIES_COLORS = 6;
const LETTER_WIDTH = 6.6;
const LINE_HEIGHT = 11;
const MARGIN = { top: 10, right: 18, bottom: 26 };
const TITLE_HEIGHT = 18;

/** From values to pixels. */
export interface Canvas {
  readonly x: (value: number) => number;
  readonly y: (value: number) => number;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Each series' class in the style sheet. Baselines are grey, and take no colour from the rest. */
export function seriesLooks(series: readonly { name: string; muted?: boolean }[]): string[] {
  return series.map(({ muted }, i) => {
    const alike = series.slice(0, i).filter((other) => !other.muted === !muted).length;
    if (muted) return `series baseline-${alike % 2}`;
    return `series color-${alike % SERIES_COLORS}${alike < SERIES_COLORS ? '' : ' again'}`;
  });
}

export function Legend({
  series,
  values,
}: {
  series: readonly { name: string; muted?: boolean }[];
  values?: readonly string[];
}) {
  const looks = seriesLooks(series);
  return (
    <>
      {series.map(({ name }, i) => (
        <span key={i}>
          <i class={looks[i]} />
          {name} {values && <b>{values[i]}</b>}
        </span>
      ))}
    </>
  );
}

export function ReferenceLine({
  canvas,
  reference,
  upright,
}: {
  canvas: Canvas;
  reference?: Reference;
  upright?: boolean;
}) {
  if (!exists(reference?.value)) return null;
  const { x, y, left, right, top, bottom } = canvas;
  const at = (upright ? x : y)(reference.value);
  return <path class="reference" d={upright ? `M${at} ${top}V${bottom}` : `M${left} ${at}H${right}`} />;
}

/** One that is longer than `letters` takes a second line, and is cut short there. */
function SideLabel({ text, x, y, letters }: { text: string; x: number; y: number; letters: number }) {
  const space = text.length > letters ? text.lastIndexOf(' ', letters) : -1;
  const lines = space > 0 ? [text.slice(0, space), text.slice(space + 1)] : [text];
  return (
    <text text-anchor="end">
      <title>{text}</title>
      {lines.map((line, i) => (
        <tspan key={i} x={x} y={y + 4 + LINE_HEIGHT * (i - (lines.length - 1) / 2)}>
          {line.length > letters ? `${line.slice(0, letters - 1)}…` : line}
        </tspan>
      ))}
    </text>
  );
}

interface Props {
  readonly label: string;
  readonly height: number;
  /** The horizontal scale, for a plot so many pixels wide. */
  readonly x: (width: number) => Scale;
  readonly y: Scale;
  readonly xTitle?: string;
  readonly yTitle?: string;
  /** Which axis has grid lines. Default: y. */
  readonly grid?: 'x' | 'y';
  readonly legend?: ComponentChildren;
  readonly reference?: Reference;
  readonly onPoint?: (pixel: number | undefined, canvas: Canvas) => void;
  readonly children: (canvas: Canvas) => ComponentChildren;
}

function Drawing({
  width,
  label,
  height,
  x: scaleFor,
  y,
  xTitle,
  grid = 'y',
  onPoint,
  children,
}: Props & { width: number }) {
  const longest = Math.max(2, ...y.ticks.map(({ text }) => text.length));
  const left = Math.min(Math.max(44, 14 + longest * LETTER_WIDTH), 0.45 * width);
  const letters = Math.round((left - 14) / LETTER_WIDTH);
  const [right, top] = [width - MARGIN.right, MARGIN.top];
  const bottom = height - MARGIN.bottom - (xTitle ? TITLE_HEIGHT : 0);
  const x = scaleFor(right - left);
  const canvas: Canvas = {
    x: (value) => left + x.position(value) * (right - left),
    y: (value) => bottom - y.position(value) * (bottom - top),
    ...{ left, right, top, bottom },
  };
  const lines =
    grid === 'y'
      ? y.ticks.map(({ value }) => `M${left} ${Math.round(canvas.y(value)) + 0.5}H${right}`)
      : x.ticks.map(({ value }) => `M${Math.round(canvas.x(value)) + 0.5} ${top}V${bottom}`);
  return (
    <svg
      role="img"
      aria-label={label}
      width={width}
      height={height}
      onPointerMove={(event) => onPoint?.(event.clientX - event.currentTarget.getBoundingClientRect().left, canvas)}
      onPointerLeave={() => onPoint?.(undefined, canvas)}
    >
      <path class="grid-line" d={lines.join('')} />
      {y.ticks.map(({ value, text }) => (
        <SideLabel key={value} text={text} x={left - 8} y={canvas.y(value)} letters={letters} />
      ))}
      {x.ticks.map(({ value, text }) => (
        <text key={value} x={canvas.x(value)} y={bottom + 18} text-anchor="middle">
          {text}
        </text>
      ))}
      {xTitle && (
        <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
          {xTitle}
        </text>
      )}
      {children(canvas)}
    </svg>
  );
}

/** Axes, grid and legend at the width of the page, around whatever is drawn. */
export function Frame(props: Props) {
  const { yTitle, legend, reference, height } = props;
  const [ref, width] = useWidth();
  return (
    <div class="chart">
      <div class="legend">
        {yTitle && <span class="muted">{yTitle}</span>}
        {legend}
        {exists(reference?.value) && (
          <span>
            <i class="dashed" />
            {reference.label}
          </span>
        )}
      </div>
      <div ref={ref} style={{ height: `${height}px` }}>
        {width > 0 && <Drawing {...props} width={width} />}
      </div>
    </div>
  );
}
