import { InputError } from '../../core/input-error.ts';
import { countBelow, forEachDay } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { ranks } from '../../core/numeric/ranks.ts';
import { closingHours } from '../../market/exchanges.ts';
import type { Market, Stock } from '../../market/market.ts';
import type { Rows } from '../rows.ts';
import type { Feature, FeatureContext } from './feature.ts';
import { columnPool, featureContexts } from './feature-context.ts';

const LARGEST_FLOAT32 = 3.4e38;

function computed(feature: Feature, stock: Stock, context: FeatureContext): ArrayLike<number> {
  try {
    return feature.compute(stock, context);
  } catch (cause) {
    throw new InputError(`"${feature.name}" failed on ${stock.symbol}: ${(cause as Error).message}`, { cause });
  }
}

/** A feature's value at each bar of a stock, before any ranking. */
export function featureValues(feature: Feature, stock: Stock, context: FeatureContext): ArrayLike<number> {
  if (feature.needs?.some((column) => !stock.has[column])) return new Float64Array(stock.time.length).fill(NaN);
  const values = computed(feature, stock, context);
  if (values?.length !== stock.time.length) {
    throw new InputError(
      `The feature "${feature.name}" gave ${values?.length ?? 'no'} values for the ${stock.time.length} bars of ` +
        `${stock.symbol}. Return one number for each bar, NaN where there is none.`,
    );
  }
  const numbers = values instanceof Float64Array ? values : Float64Array.from(values, (value) => value ?? NaN);
  // Until a file's volumes, or highs and lows, begin, it must read as it did when it had none.
  const starts = feature.needs?.map((column) => stock.begins?.[column] ?? -Infinity) ?? [];
  const firstBar = countBelow(stock.time, Math.max(...starts));
  return firstBar > 0 ? numbers.slice().fill(NaN, 0, firstBar) : numbers;
}

/** Row-major cells, of either precision. */
interface Cells {
  readonly values: Float32Array | Float64Array;
  readonly columnCount: number;
}

/** Ranks the stocks that close at one hour among all that have closed by then. */
function rankAcrossStocks({ values, columnCount }: Cells, column: number, rows: Rows, hour: number): void {
  const hours = Float64Array.from(rows.market.stocks, ({ closesAt }) => closesAt);
  forEachDay(rows.day, (start, end) => {
    const cells = new Float64Array(end - start);
    let present = 0;
    for (let row = start; row < end; row++) {
      cells[row - start] = hours[rows.stock[row]] <= hour ? values[row * columnCount + column] : NaN;
      if (!Number.isNaN(cells[row - start])) present++;
    }
    const ranked = ranks(cells);
    for (let row = start; row < end; row++) {
      if (hours[rows.stock[row]] === hour)
        values[row * columnCount + column] = (ranked[row - start] + 0.5) / present - 0.5;
    }
  });
}

const BLOCK_ROWS = 16;

/** Transposes a few rows at a time, in the processor's cache. Cell by cell, observing Alpha158 takes half as long again. */
function fillRows({ values, columnCount }: Cells, rowOfBar: Int32Array, columns: readonly ArrayLike<number>[]): void {
  const block = new (values.constructor as Float64ArrayConstructor)(BLOCK_ROWS * columnCount);
  const rows = Array.from({ length: BLOCK_ROWS }, (_, row) =>
    block.subarray(row * columnCount, (row + 1) * columnCount),
  );
  const firstWithRow = rowOfBar.findIndex((row) => row >= 0);
  for (let first = firstWithRow; first >= 0 && first < rowOfBar.length; first += BLOCK_ROWS) {
    const end = Math.min(first + BLOCK_ROWS, rowOfBar.length);
    for (let column = 0; column < columnCount; column++) {
      const cells = columns[column];
      for (let bar = first, at = column; bar < end; bar++, at += columnCount) {
        block[at] = Math.abs(cells[bar]) < LARGEST_FLOAT32 ? cells[bar] : NaN;
      }
    }
    for (let bar = first; bar < end; bar++)
      if (rowOfBar[bar] >= 0) values.set(rows[bar - first], rowOfBar[bar] * columnCount);
  }
}

/** Writes one stock's features after another into `x`, unranked. An infinite value counts as missing. */
export function stockFiller(market: Market, features: readonly Feature[]) {
  const contextOf = featureContexts(market);
  const nextAllocator = columnPool(market);
  return (x: Cells, stock: Stock, rowOfBar: Int32Array) => {
    const context = contextOf(stock, nextAllocator());
    const columns = features.map((feature) => featureValues(feature, stock, context));
    fillRows(x, rowOfBar, columns);
  };
}

/** Writes the features of every row into `x`. */
export function fillFeatures(x: Cells, rows: Rows, features: readonly Feature[]): void {
  const fill = stockFiller(rows.market, features);
  for (const [index, stock] of rows.market.stocks.entries()) fill(x, stock, rows.rowOfBar[index]);
  // The latest hour goes first, while the earlier exchanges' cells still hold their values.
  for (const hour of closingHours(rows.market).reverse()) {
    features.forEach((feature, column) => {
      if (feature.rankedAcrossStocks) rankAcrossStocks(x, column, rows, hour);
    });
  }
}

export function featureMatrix(rows: Rows, features: readonly Feature[]): Matrix {
  const x = Matrix.zeros(rows.day.length, features.length);
  fillFeatures(x, rows, features);
  return x;
}

export function warmUpOf(features: readonly Feature[]): number {
  return Math.max(0, ...features.map(({ warmUp = 0 }) => warmUp));
}
