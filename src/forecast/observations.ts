import { pick } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import type { Observations } from '../dataset/dataset.ts';

/** Observations that say whose they are. */
export interface StockObservations extends Observations {
  /** Position among the market's stocks. */
  readonly stock: Int32Array;
  readonly market: { readonly stocks: readonly { readonly symbol: string }[] };
}

/** As much of a market as crosses to a worker. */
export const symbolsOf = ({ stocks }: StockObservations['market']) => ({
  stocks: stocks.map(({ symbol }) => ({ symbol })),
});

export function pickObservations(
  all: StockObservations,
  rows: Int32Array,
  x = Matrix.pickRows(all.x, rows),
): StockObservations {
  const { close, volatility, stock, market } = all;
  return { x, close: close && pick(close, rows), volatility: pick(volatility, rows), stock: pick(stock, rows), market };
}
