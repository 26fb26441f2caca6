// Plain past returns: a stock's own, those of every stock beside it, and those of other markets.

import { lagged } from '../../core/numeric/columns.ts';
import type { Market, Stock } from '../../market/market.ts';
import { atBars } from '../market-index.ts';
import { pastReturns } from '../moves.ts';
import type { Feature } from './feature.ts';
import { feature } from './feature.ts';

export const LAGS = [0, 1, 2, 3];
const SPANS = [1, 2, 3, 5, 10, 20, 30];

const ago = (lag: number) => ['latest return', 'return a bar ago'][lag] ?? `return ${lag} bars ago`;

export const ownLags: readonly Feature[] = LAGS.map((lag) =>
  feature(`lag_${lag}`, ago(lag), lag + 1, (stock) => pastReturns(stock, lag + 1, lag)),
);

function returnsByDay(stock: Stock, { calendar }: Market): Float64Array {
  const byDay = new Float64Array(calendar.length).fill(NaN);
  for (const [bar, move] of pastReturns(stock, 1).entries()) byDay[stock.day[bar]] = move;
  return byDay;
}

/** The same columns for every stock, so they suit a study with `perStock`. A stock's lags stand together. */
export function peerLags({ stocks }: Market): Feature[] {
  return stocks.flatMap((peer) =>
    LAGS.map((lag): Feature => {
      const byDay = (market: Market) => lagged(returnsByDay(peer, market), lag);
      return feature(`${peer.symbol}_lag_${lag}`, `${peer.symbol}'s ${ago(lag)}`, lag + 1, (stock, { marketWide }) =>
        atBars(stock, marketWide(byDay)),
      );
    }),
  );
}

export const seriesReturnName = (series: string, span: number) => `${series}_return_${span}`;

/** Each other market's relative change over each span of the stock's own bars. */
export function seriesReturns({ seriesNames = [] }: Market): Feature[] {
  return seriesNames.flatMap((series) =>
    SPANS.map((span) =>
      feature(seriesReturnName(series, span), `${span}-bar return of ${series}`, span, ({ extras }) =>
        pastReturns({ close: extras[series] }, span),
      ),
    ),
  );
}
