import { pick } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import type { Observations } from '../dataset/dataset.ts';

/** Observations that say whose they are. */
export interface StockObservations extends Observations {
  /** Position among the market's stocks. */
  readonly stock: Int32Array;
  readonly market: { readonly stocks: readonly { readonly symbol: string }[] };
}

export function pickObservations(all: StockObservations, rows: Int32Array): StockObservations {
  const { x, close, volatility, stock, market } = all;
  return {
    x: Matrix.pickRows(x, rows),
    close: pick(close, rows),
    volatility: pick(volatility, rows),
    stock: pick(stock, rows),
    market,
  };
}
