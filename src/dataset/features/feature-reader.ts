import { series, sharedArray } from '../../core/numeric/arrays.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import type { Rows } from '../rows.ts';
import type { Feature } from './feature.ts';
import { featureMatrix, stockFiller } from './feature-matrix.ts';

/** Works out the features of some rows, in their order. Ask for shared memory only if several workers will read it. */
export type FeatureReader = (rows: Int32Array, isShared?: boolean) => Matrix;

/** A rank takes every stock's value, so those columns are worked out whole, once. */
function withRanksHeld(rows: Rows, features: readonly Feature[]): Feature[] {
  const ranked = features.filter(({ rankedAcrossStocks }) => rankedAcrossStocks);
  const { values, columnCount } = featureMatrix(rows, ranked);
  const rowsOfStock = new Map(rows.market.stocks.map((stock, index) => [stock, rows.rowOfBar[index]]));
  return features.map((feature): Feature => {
    const column = ranked.indexOf(feature);
    if (column < 0) return feature;
    return {
      name: feature.name,
      compute(stock) {
        const rowOf = rowsOfStock.get(stock) as Int32Array;
        return series(rowOf.length, (bar) => (rowOf[bar] < 0 ? NaN : values[rowOf[bar] * columnCount + column]));
      },
    };
  });
}

/** Gives the same cells as `featureMatrix`, without holding them. A stock's features take its whole history each time. */
export function featureReader(all: Rows, features: readonly Feature[]): FeatureReader {
  const { market, stock, bar } = all;
  const fill = stockFiller(market, withRanksHeld(all, features));
  const columnCount = features.length;
  return (rows, isShared = false) => {
    const cells = rows.length * columnCount;
    const values = isShared ? sharedArray(Float32Array, cells) : new Float32Array(cells);
    const x = { values, rowCount: rows.length, columnCount, storedRows: null };
    const positionOfBar = new Array<Int32Array | undefined>(market.stocks.length).fill(undefined);
    for (let i = 0; i < rows.length; i++) {
      const index = stock[rows[i]];
      positionOfBar[index] ??= new Int32Array(all.rowOfBar[index].length).fill(-1);
      positionOfBar[index][bar[rows[i]]] = i;
    }
    for (const [index, positions] of positionOfBar.entries()) if (positions) fill(x, market.stocks[index], positions);
    return x;
  };
}
