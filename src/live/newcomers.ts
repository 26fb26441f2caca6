import { forEachDay, range } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { sortedPresent } from '../core/numeric/statistics.ts';
import { type ObservedRows, observe } from '../dataset/dataset.ts';
import type { Feature } from '../dataset/features/feature.ts';
import { featureContexts } from '../dataset/features/feature-context.ts';
import type { Market, Stock } from '../market/market.ts';

/** The features as they come out when only `universe` counts as the market, and before any ranking. */
function measuredAgainst(universe: Market, features: readonly Feature[]): Feature[] {
  const contextOf = featureContexts(universe);
  const inUniverse = (stock: Stock) => contextOf(stock);
  return features.map((feature) => ({
    ...feature,
    rankedAcrossStocks: false,
    compute: (stock, { shared }) => feature.compute(stock, shared(inUniverse)),
  }));
}

/** From -0.5 to 0.5, as if the value had joined its peers alone. */
function rankAmong(peers: Float64Array, value: number): number {
  if (Number.isNaN(value)) return NaN;
  const below = peers.reduce((count, peer) => count + (Math.sign(value - peer || 0) + 1) / 2, 0);
  return (below + 0.5) / (peers.length + 1) - 0.5;
}

/**
 * Observes stocks that a model has never seen, each against the universe and not against the other newcomers.
 * `market` holds both kinds. Only the newcomers' rows are of use.
 */
export function observeNewcomers(
  market: Market,
  universe: ReadonlySet<string>,
  features: readonly Feature[],
  firstDay: number,
): ObservedRows {
  const known = { ...market, stocks: market.stocks.filter(({ symbol }) => universe.has(symbol)) };
  const observed = observe(market, measuredAgainst(known, features), firstDay);
  const { x } = observed;
  const isPeer = (row: number) => universe.has(market.stocks[observed.stock[row]].symbol);
  features.forEach(({ rankedAcrossStocks }, column) => {
    if (!rankedAcrossStocks) return;
    const cellOf = (row: number) => Matrix.rowStart(x, row) + column;
    forEachDay(observed.day, (start, end) => {
      const rows = [...range(start, end)];
      const peers = sortedPresent(rows.filter(isPeer).map((row) => x.values[cellOf(row)]));
      for (const row of rows) x.values[cellOf(row)] = rankAmong(peers, x.values[cellOf(row)]);
    });
  });
  return { ...observed, features, universe: known };
}
