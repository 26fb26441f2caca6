import type { IChartApi } from 'lightweight-charts';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { significant } from '../../core/format.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import { formatTime, YEAR } from '../../core/time.ts';
import type { ChartBars, ChartRanges, ShownTrade } from '../../report/run/chart-data.ts';
import { readableTimes } from '../../report/run-words.ts';
import { Toggles } from '../parts/layout.tsx';
import { Term } from '../parts/term.tsx';
import { useTheme } from '../parts/theme.tsx';
import { drawPrices, emptyChart, OVERLAYS } from './draw-prices.ts';
import { MISS_COLOR, RANGE_COLOR } from './range-marks.ts';

const SPANS: Readonly<Record<string, number>> = {
  '1W': YEAR / 52,
  '3M': YEAR / 4,
  '1Y': YEAR,
  '5Y': 5 * YEAR,
  All: Infinity,
};
const MIN_BARS = 20;
/** For each key, how far the left and right ends of the view move, as shares of its width. */
const KEY_MOVES: Readonly<Record<string, [number, number]>> = {
  ArrowLeft: [-0.2, -0.2],
  ArrowRight: [0.2, 0.2],
  '+': [0.25, 0],
  '=': [0.25, 0],
  '-': [-0.33, 0],
};

const firstBarOf = ({ time }: ChartBars, span: string) => countBelow(time, time[time.length - 1] - SPANS[span]);

function showSpan(chart: IChartApi, bars: ChartBars, span: string, ranges?: ChartRanges): void {
  const [from, last] = [firstBarOf(bars, span), bars.time.length - 1];
  const margin = (last - from) / 50;
  chart
    .timeScale()
    .setVisibleLogicalRange({ from: from - margin, to: last + (ranges?.fan?.time.length ?? 0) + 1 + margin });
}

interface Period {
  readonly from: number;
  readonly to: number;
}

/** With `margin` bars on each side. */
function showPeriod(chart: IChartApi, { time }: ChartBars, { from, to }: Period, margin: number): void {
  const [first, last] = [from, to].map((at) => countBelow(time, at));
  chart.timeScale().setVisibleLogicalRange({ from: Math.max(0, first - margin), to: last + margin });
}

function YearPicker({
  bars: { time },
  year,
  onPick,
}: {
  bars: ChartBars;
  year: string;
  onPick: (year: string) => void;
}) {
  const [first, last] = [time[0], time[time.length - 1]].map((at) => new Date(at).getUTCFullYear());
  if (first === last) return null;
  return (
    <select aria-label="Go to a year" value={year} onChange={({ currentTarget }) => onPick(currentTarget.value)}>
      <option value="" disabled>
        Year
      </option>
      {Array.from({ length: last - first + 1 }, (_, i) => (
        <option key={last - i}>{last - i}</option>
      ))}
    </select>
  );
}

function moveByKey(chart: IChartApi | undefined, event: KeyboardEvent): void {
  const view = chart?.timeScale().getVisibleLogicalRange();
  if (!view || !Object.hasOwn(KEY_MOVES, event.key)) return;
  event.preventDefault();
  const [left, right] = KEY_MOVES[event.key].map((share) => share * (view.to - view.from));
  chart?.timeScale().setVisibleLogicalRange({ from: view.from + left, to: view.to + right });
}

function Readout({ bars: { time, close, candles }, bar }: { bars: ChartBars; bar: number }) {
  const columns = { ...(candles && { Open: candles.open, High: candles.high, Low: candles.low }), Close: close };
  return (
    <>
      <span>{readableTimes(formatTime(time[bar]))}</span>
      {Object.entries(columns).map(([name, prices]) => (
        <span key={name}>
          {name} <b>{significant(prices[bar])}</b>
        </span>
      ))}
    </>
  );
}

function RangeLegend() {
  const help =
    'Each cone starts at a close, and ends at the range that was then forecast. The darker part of the last one should hold half of outcomes.';
  return (
    <>
      <span>
        <i class={`series ${RANGE_COLOR}`} />
        <Term name="90% range" help={help} />
      </span>
      <span>
        <i class={`series ${MISS_COLOR}`} />
        <Term name="Missed" help="The ringed close ended outside its range, as one in ten should." />
      </span>
    </>
  );
}

export function PriceChart({
  bars,
  trades,
  ranges,
  firstSpan = 'All',
  period,
}: {
  bars: ChartBars;
  trades?: readonly ShownTrade[];
  ranges?: ChartRanges;
  firstSpan?: string;
  /** The chart goes to each new one. */
  period?: Period;
}) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<IChartApi>(undefined);
  const drawnBars = useRef<ChartBars>(undefined);
  const [chosenSpan, setSpan] = useState(firstSpan);
  /** The year that the chart was sent to, or '' for other dates. Undefined while it shows a span. */
  const [year, setYear] = useState<string>();
  const [layers, setLayers] = useState(['Ranges', 'Trades']);
  const [pointed, setPointed] = useState<number>();
  const theme = useTheme();
  const count = bars.time.length;
  const spans = Object.keys(SPANS).filter(
    (name) => name === 'All' || (firstBarOf(bars, name) > 0 && firstBarOf(bars, name) < count - MIN_BARS),
  );
  const span = spans.includes(chosenSpan) ? chosenSpan : 'All';
  const isOn = (name: string) => layers.includes(name);
  const overlays = Object.entries(OVERLAYS).filter(([name]) => isOn(name));

  useLayoutEffect(() => {
    const made = emptyChart(holder.current as HTMLElement);
    made.subscribeCrosshairMove(({ logical }) => setPointed(logical));
    chart.current = made;
    return () => made.remove();
  }, []);

  useLayoutEffect(() => {
    const drawn = chart.current as IChartApi;
    const view = drawnBars.current === bars && drawn.timeScale().getVisibleLogicalRange();
    drawPrices(drawn, {
      bars,
      trades: (isOn('Trades') && trades) || [],
      ranges: isOn('Ranges') ? ranges : undefined,
      overlays: overlays.map(([, overlay]) => overlay),
      isLog: isOn('Log'),
    });
    if (view) drawn.timeScale().setVisibleLogicalRange(view);
    else chooseSpan(span, chosenSpan);
    drawnBars.current = bars;
  }, [bars, layers, theme]);

  useLayoutEffect(() => {
    if (!period) return;
    setYear('');
    setPointed(countBelow(bars.time, period.from));
    showPeriod(chart.current as IChartApi, bars, period, MIN_BARS);
    holder.current?.focus({ preventScroll: true });
    holder.current?.scrollIntoView({ block: 'center' });
  }, [period]);

  function chooseSpan(name: string, remembered = name) {
    setSpan(remembered);
    setYear(undefined);
    showSpan(chart.current as IChartApi, bars, name, ranges);
  }
  const chooseYear = (name: string) => {
    const [from, to] = [0, 1].map((later) => Date.UTC(Number(name) + later));
    setYear(name);
    setPointed(countBelow(bars.time, to) - 1);
    showPeriod(chart.current as IChartApi, bars, { from, to }, 0);
  };
  // The wheel zooms only once the chart has focus, so that the page can be scrolled past it.
  const letWheelZoom = (mouseWheel: boolean) => chart.current?.applyOptions({ handleScale: { mouseWheel } });
  const hasTrades = Boolean(trades?.length);
  return (
    <div class="chart">
      <div class="row toolbar">
        <div class="row">
          <Toggles
            label="Period"
            names={spans}
            isOn={(name) => name === span && year === undefined}
            onPress={chooseSpan}
          />
          <YearPicker bars={bars} year={year ?? ''} onPick={chooseYear} />
        </div>
        <Toggles
          label="Overlays"
          names={[...(ranges ? ['Ranges'] : []), ...(hasTrades ? ['Trades'] : []), ...Object.keys(OVERLAYS), 'Log']}
          isOn={isOn}
          onPress={(name) => setLayers(isOn(name) ? layers.filter((other) => other !== name) : [...layers, name])}
        />
      </div>
      <div class="legend">
        <Readout bars={bars} bar={Math.max(0, Math.min(count - 1, pointed ?? count))} />
      </div>
      <div
        ref={holder}
        class="prices"
        role="application"
        aria-label="Price chart. Arrow keys move it; plus and minus zoom."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the chart is worked by keys
        tabIndex={0}
        onPointerDown={({ currentTarget }) => currentTarget.focus({ preventScroll: true })}
        onFocus={() => letWheelZoom(true)}
        onBlur={() => letWheelZoom(false)}
        onKeyDown={(event) => moveByKey(chart.current, event)}
      />
      <div class="legend">
        <span class="good">▲ Buy</span>
        <span class="bad">▼ Sell</span>
        {hasTrades && isOn('Trades') && <span>○ Entry ● Exit</span>}
        {ranges && isOn('Ranges') && <RangeLegend />}
        {overlays.map(([name, { help, color }]) => (
          <span key={name}>
            <i class={`series ${color}`} />
            <Term name={name} help={help} />
          </span>
        ))}
        <span class="muted">Drag to move. Click, then scroll, to zoom.</span>
      </div>
    </div>
  );
}
