// With many columns a k-d tree rules out almost nothing, so one matrix product screens every pair. A point p is within a
// squared distance f of a query q if q·p − |p|² / 2 + (f − |q|²) / 2 is not negative, which is the product of the rows
// (q, 1, (f − |q|²) / 2) and (p, −|p|² / 2, 1). Only the few points that pass are measured exactly.

import { chunks } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { simdMultiplyInto } from '../linalg/simd-product.ts';
import type { KdTree } from './kd-tree.ts';
import { NeighborSearch, type Visit } from './search.ts';

const TILE_POINTS = 128;
const TILE_QUERIES = 256;
// V8 reads an array faster when it is a constant of the module.
const products = new Float32Array(TILE_QUERIES * TILE_POINTS);
const bits = new Int32Array(products.buffer);

/** A longer row could overflow 32 bits. */
const MAX_SQUARE = 1e36;

/** More than 32-bit rounding can move a term of the product by, as a fraction of it. */
const slackFor = (width: number) => (width + 4) * 2 ** -22;

function ones(rowCount: number, columnCount: number) {
  const values = new Float32Array(rowCount * columnCount).fill(1);
  return { values, rowCount, columnCount, rowStep: columnCount, columnStep: 1 };
}

/**
 * Copies a row to every `step`-th cell from `to` on, and returns −|row|² / 2, rounded up so that no true neighbour is
 * screened out. A row that is too long becomes zeros and an infinity, which pass every screen.
 */
function copyRow(row: Float32Array, cells: Float32Array, to: number, step: number): number {
  let square = 0;
  for (let column = 0; column < row.length; column++) square += row[column] * row[column];
  for (let column = 0; column < row.length; column++) cells[to + column * step] = square < MAX_SQUARE ? row[column] : 0;
  return square < MAX_SQUARE ? 2 ** -120 - (square * (1 - slackFor(row.length))) / 2 : Infinity;
}

/** A column for each point. Those that fill up the last tile are never scanned. */
function pointTiles({ points, rows }: KdTree, width: number) {
  return Array.from({ length: Math.ceil(rows.length / TILE_POINTS) }, (_, index) => {
    const tile = ones(width + 2, TILE_POINTS);
    const start = index * TILE_POINTS;
    const end = Math.min(start + TILE_POINTS, rows.length);
    for (let point = start; point < end; point++) {
      const row = points.subarray(point * width, (point + 1) * width);
      tile.values[width * TILE_POINTS + point - start] = copyRow(row, tile.values, point - start, TILE_POINTS);
    }
    return { start, end, tile };
  });
}

/** Scans each four points of which any has a product, from `first` on, without its sign bit. */
function scanPassing(search: NeighborSearch, first: number, start: number, end: number): void {
  for (let point = start | 0, i = first | 0; point < end; point = (point + 4) | 0, i = (i + 4) | 0) {
    if ((bits[i] & bits[i | 1] & bits[i | 2] & bits[i | 3]) >= 0) search.scan(point, Math.min(point + 4, end));
  }
}

/** Visits each row with its nearest points. Of points at one distance, the earlier count. */
export function searchWide(tree: KdTree, count: number, x: Matrix, visit: Visit): void {
  const width = x.columnCount;
  const tiles = pointTiles(tree, width);
  const searches = Array.from({ length: Math.min(TILE_QUERIES, x.rowCount) }, () => new NeighborSearch(tree, count));
  const halfWithSlack = (1 + slackFor(width)) / 2;
  for (const { start: first, end: last } of chunks(x.rowCount, Math.ceil(x.rowCount / TILE_QUERIES))) {
    const queries = ones(last - first, width + 2);
    const { values, rowCount, rowStep } = queries;
    const terms = Float64Array.from({ length: rowCount }, (_, i) => {
      const start = Matrix.rowStart(x, first + i);
      searches[i].begin(x, first + i);
      return copyRow(x.values.subarray(start, start + width), values, i * rowStep, 1);
    });
    for (const { start, end, tile } of tiles) {
      for (let i = 0; i < rowCount; i++)
        values[(i + 1) * rowStep - 1] = terms[i] + halfWithSlack * searches[i].farthest;
      simdMultiplyInto(products, queries, tile);
      for (let i = 0; i < rowCount; i++) scanPassing(searches[i], i * TILE_POINTS, start, end);
    }
    for (let i = 0; i < rowCount; i++) visit(first + i, searches[i]);
  }
}
