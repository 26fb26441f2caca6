import { parseIsoTime } from '../../core/time.ts';
import { forwardReturns } from '../../dataset/moves.ts';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import { QUANTILE_NAMES } from '../../forecast/range/predict.ts';
import { futureBars } from '../../market/future-bars.ts';
import type { Market } from '../../market/market.ts';
import type { StudyResult } from '../../study/run-study.ts';
import type { ChartRanges, PastRange } from './chart-data.ts';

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

/** For each stock, its latest range and, end to end before it, past ones. Overlapping ones would hide each other. */
export function chartRanges({ dataset, predictions, summary }: StudyResult): (ChartRanges | undefined)[] {
  const { ranges, row } = predictions;
  if (!ranges) return [];
  const horizon = Math.max(1, dataset.horizon);
  const positionOfRow = new Int32Array(dataset.day.length).fill(-1);
  for (let i = 0; i < row.length; i++) positionOfRow[row[i]] = i;
  const latest = latestRanges(dataset.market, summary.signals, horizon);

  return dataset.market.stocks.map((stock, index) => {
    const last = stock.time.length - 1;
    const moves = forwardReturns(stock, horizon);
    const past: PastRange[] = [];
    for (let bar = last - horizon; bar >= 0 && past.length < MAX_PAST_RANGES; bar -= horizon) {
      const at = positionOfRow[dataset.rowOfBar[index][bar]] ?? -1;
      if (at < 0 || Number.isNaN(moves[bar])) continue;
      const [low, high] = [ranges.q05[at], ranges.q95[at]].map((quantile) => (1 + quantile) / (1 + moves[bar]));
      past.push({ barsAgo: last - bar - horizon, low, high });
    }
    return { ...latest[index], past };
  });
}
