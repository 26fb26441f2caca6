import { countBelow } from '../../core/numeric/arrays.ts';
import { parseIsoTime } from '../../core/time.ts';
import { forwardReturns } from '../../dataset/moves.ts';
import { rangesAmong } from '../../forecast/fold-runner.ts';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import { QUANTILE_NAMES, type Ranges } from '../../forecast/range/predict.ts';
import { futureBars } from '../../market/future-bars.ts';
import type { Market } from '../../market/market.ts';
import type { StudyResult } from '../../study/run-study.ts';
import type { ChartRanges } from './chart-data.ts';

/** Of each stock. At ten daily bars each, they reach back 20 years. */
const MAX_PAST_RANGES = 500;

/** For each stock, the range of its latest signal, if it has one. */
export function latestRanges({ stocks }: Market, latest: readonly LatestSignal[], horizon: number): ChartRanges[] {
  const signals = new Map(latest.map((signal) => [signal.symbol, signal]));
  return stocks.map((stock) => {
    const today = signals.get(stock.symbol);
    const fan = today?.rangeEnd
      ? {
          // The signal's own date may allow for holidays.
          time: futureBars(stock, stock.time.length - 1, horizon).with(-1, parseIsoTime(today.rangeEnd)),
          quantiles: QUANTILE_NAMES.map((name) => today[name]),
        }
      : undefined;
    return { horizon, past: [], fan };
  });
}

/** A stock's latest range and, end to end before it, past ones. Overlapping ones would hide each other. */
export function chartRanges({
  dataset,
  predictions,
  summary,
}: StudyResult): (stock: number) => ChartRanges | undefined {
  const { scales, row } = predictions;
  if (!scales) return () => undefined;
  const horizon = Math.max(1, dataset.horizon);
  const latest = latestRanges(dataset.market, summary.signals, horizon);

  return (index) => {
    const stock = dataset.market.stocks[index];
    const last = stock.time.length - 1;
    const moves = forwardReturns(stock, horizon);
    const drawn: { bar: number; at: number }[] = [];
    for (let bar = last - horizon; bar >= 0 && drawn.length < MAX_PAST_RANGES; bar -= horizon) {
      const at = countBelow(row, dataset.rowOfBar[index][bar]);
      if (row[at] === dataset.rowOfBar[index][bar] && !Number.isNaN(moves[bar])) drawn.push({ bar, at });
    }
    const { q05, q95 } = rangesAmong(
      predictions,
      Int32Array.from(drawn, ({ at }) => at),
    ) as Ranges;
    const past = drawn.map(({ bar }, i) => {
      const [low, high] = [q05[i], q95[i]].map((quantile) => (1 + quantile) / (1 + moves[bar]));
      return { barsAgo: last - bar - horizon, low, high };
    });
    return { ...latest[index], past };
  };
}
