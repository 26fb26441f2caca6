import { formatTime, YEAR } from '../../core/time.ts';
import type { Market, PriceHistory } from '../market.ts';
import { rowsBetween } from '../rows.ts';
import { fold, isPositive } from './values.ts';

/** The longer the silence, the less the price must differ for it to be another company's. */
const NEW_COMPANY = [
  { silence: YEAR, change: 2 },
  { silence: 2 * YEAR, change: 1.25 },
];

/**
 * A ticker's rows, cut wherever it seems to have passed to another company, oldest first. The present company keeps the
 * plain ticker, since today's orders and holdings go by it; each earlier one is named by its last date.
 */
export function splitByCompany(history: PriceHistory): PriceHistory[] {
  const { symbol, time, close, adjClose, split } = history;
  const formers: PriceHistory[] = [];
  let start = -Infinity;
  for (let row = 0, last = -1, spacing = 0; row < time.length; row++) {
    if (!isPositive(close[row])) continue;
    const pause = last < 0 ? 0 : time[row] - time[last];
    // Yearly bars are a year apart without any silence.
    if (pause > YEAR && spacing > 0 && pause > 4 * spacing) {
      const adjustedMove = adjClose ? adjClose[row] / adjClose[last] : NaN;
      const move = isPositive(adjustedMove) ? adjustedMove : (close[row] * (split?.[row] || 1)) / close[last];
      if (NEW_COMPANY.some(({ silence, change }) => pause > silence && fold(move, 1) >= change)) {
        formers.push({
          ...rowsBetween(history, start, time[row]),
          symbol: `${symbol} (to ${formatTime(time[last], false)})`,
        });
        start = time[row];
      }
    }
    spacing = pause || spacing;
    last = row;
  }
  return [...formers, rowsBetween(history, start, Infinity)];
}

/** For rows that name a stock by its ticker, the company that had the ticker at each row's time. */
export function companiesAt({ stocks }: Pick<Market, 'stocks'>, named: Int32Array, time: Float64Array): Int32Array {
  const formers = stocks.flatMap(({ formerTicker }, stock) => (formerTicker ? [stock] : []));
  if (formers.length === 0) return named;
  return named.map((stock, row) => {
    if (stock < 0 || time[row] >= stocks[stock].time[0]) return stock;
    const hadIt = (former: number) =>
      stocks[former].formerTicker === stocks[stock].symbol && stocks[former].time[0] <= time[row];
    return formers.findLast(hadIt) ?? stock;
  });
}
