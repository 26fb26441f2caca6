import { scaleLinear } from 'd3-scale';
import { exists, formatted, isEstimate } from '../../report/cells.ts';
import type { BarsBlock, Estimate, HistogramBlock, MaybeNumber } from '../../report/document.ts';
import { useWidth } from '../parts/hooks.ts';
import { type Canvas, Frame, Legend, ReferenceLine, seriesLooks } from './frame.tsx';
import { extentOf, numberScale, type Scale } from './scale.ts';

const MAX_BAR_WIDTH = 56;
const AXIS_WIDTH = 70;
const HISTOGRAM_BINS = 30;

const asEstimate = (value: MaybeNumber | Estimate): Estimate =>
  isEstimate(value) ? value : { estimate: value, low: null, high: null };

const widthOf = (labels: readonly string[]) =>
  labels.length * (8 + 6 * Math.max(...labels.map(({ length }) => length)));

/** A band for each label. Those that would overlap in `width` are left unwritten. */
function bandScale(labels: readonly string[], width = Infinity): Scale {
  const every = Math.max(1, Math.ceil(widthOf(labels) / width));
  return {
    position: (band) => (band + 0.5) / labels.length,
    ticks: labels.map((text, value) => ({ value, text })).filter(({ value }) => value % every === 0),
  };
}

function Marks({ block: { labels, series, format, horizontal }, canvas }: { block: BarsBlock; canvas: Canvas }) {
  const [across, along] = horizontal ? [canvas.y, canvas.x] : [canvas.x, canvas.y];
  const thickness = Math.min(MAX_BAR_WIDTH, (0.72 * Math.abs(across(1) - across(0))) / series.length);
  const looks = seriesLooks(series);
  const stroke = (at: number, from: number, to: number) =>
    horizontal ? `M${along(from)} ${at}H${along(to)}` : `M${at} ${along(from)}V${along(to)}`;
  return series.map(({ name, values }, k) =>
    values.map(asEstimate).map(({ estimate, low, high }, band) => {
      const at = across(band) + (k - (series.length - 1) / 2) * thickness;
      return (
        exists(estimate) && (
          <g key={band} class={looks[k]}>
            <title>{`${labels[band]}, ${name}: ${formatted(estimate, format)}`}</title>
            <path class="bar" d={stroke(at, 0, estimate)} stroke-width={Math.max(1, thickness - 1)} />
            {exists(low) && exists(high) && <path class="whisker" d={stroke(at, low, high)} />}
          </g>
        )
      );
    }),
  );
}

function BarChart(block: BarsBlock) {
  const { title, labels, series, format, horizontal, reference } = block;
  const values = [
    0,
    reference?.value,
    ...series.flatMap((one) => one.values.flatMap((value) => Object.values(asEstimate(value)))),
  ];
  const bands = bandScale(labels);
  const axes = horizontal
    ? {
        height: 40 + labels.length * (14 + 12 * series.length),
        x: (width: number) => numberScale(values, width / 80, { format }),
        y: { ...bands, position: (band: number) => 1 - bands.position(band) },
        grid: 'x' as const,
      }
    : { height: 280, x: (width: number) => bandScale(labels, width), y: numberScale(values, 5, { format }) };
  return (
    <Frame label={title ?? 'Bar chart'} {...axes} legend={<Legend series={series} />} reference={reference}>
      {(canvas) => (
        <>
          <Marks block={block} canvas={canvas} />
          <ReferenceLine canvas={canvas} reference={reference} upright={horizontal} />
        </>
      )}
    </Frame>
  );
}

/** Years or numbers can be read with some left out, but names cannot, so names that do not fit turn the chart on its side. */
export function Bars(block: BarsBlock) {
  const [ref, width] = useWidth();
  const isCrowded = block.labels.some((label) => /[a-z]/i.test(label)) && widthOf(block.labels) > width - AXIS_WIDTH;
  return <div ref={ref}>{width > 0 && <BarChart {...block} horizontal={block.horizontal || isCrowded} />}</div>;
}

export function Histogram({ title, values, x, reference }: HistogramBlock) {
  const [first, second] = scaleLinear().domain(extentOf(values)).ticks(HISTOGRAM_BINS);
  const step = Number((second - first).toPrecision(1));
  const counts = new Map<number, number>();
  for (const bin of values.filter(exists).map((value) => Math.floor(value / step)))
    counts.set(bin, (counts.get(bin) ?? 0) + 1);
  const edges = [...counts.keys()].flatMap((bin) => [bin * step, (bin + 1) * step]);
  return (
    <Frame
      label={title ?? 'Histogram'}
      height={280}
      x={(width) => numberScale([...edges, reference?.value], width / 80, { format: x?.format })}
      y={numberScale([0, ...counts.values()], 5, { format: 'whole' })}
      xTitle={x?.title}
      yTitle="Count"
      reference={reference}
    >
      {(canvas) => (
        <g class="series color-0">
          {[...counts].map(([bin, count]) => (
            <path
              key={bin}
              class="bar"
              d={`M${canvas.x((bin + 0.5) * step)} ${canvas.y(0)}V${canvas.y(count)}`}
              stroke-width={Math.max(1, canvas.x(step) - canvas.x(0) - 1)}
            >
              <title>{`${count} from ${formatted(bin * step, x?.format)}`}</title>
            </path>
          ))}
          <ReferenceLine canvas={canvas} reference={reference} upright />
        </g>
      )}
    </Frame>
  );
}
