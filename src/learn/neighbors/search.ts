import { Matrix } from '../../core/numeric/matrix.ts';
import { type KdTree, LEAF_POINTS, middleOf } from './kd-tree.ts';

/** An exact search for the nearest points, which reuses its buffers from query to query. */
export class NeighborSearch {
  /** The training rows found, nearest first, and their squared distances. */
  readonly rows: Int32Array;
  readonly squares: Float64Array;
  readonly #tree: KdTree;
  readonly #query: Float64Array;
  /** How far the query lies outside the current node, along each column. */
  readonly #gaps: Float64Array;

  constructor(tree: KdTree, count: number) {
    this.rows = new Int32Array(count);
    this.squares = new Float64Array(count);
    this.#tree = tree;
    this.#query = new Float64Array(tree.points.length / tree.rows.length);
    this.#gaps = new Float64Array(this.#query.length);
  }

  /** The squared distance that a point must beat. */
  get farthest(): number {
    return this.squares[this.squares.length - 1];
  }

  /** Takes a new query, with nothing found yet. */
  begin(x: Matrix, row: number): void {
    const start = Matrix.rowStart(x, row);
    this.#query.set(x.values.subarray(start, start + x.columnCount));
    this.squares.fill(Infinity);
  }

  find(x: Matrix, row: number): void {
    this.begin(x, row);
    this.#visit(1, 0, this.#tree.rows.length, 0);
  }

  /**
   * `nodeSquare` is the sum of the squared gaps, so no point of the node is nearer. The query's own side of the cut goes
   * first, since what it finds there may rule out the far side, of which only one gap differs.
   */
  #visit(node: number, start: number, end: number, nodeSquare: number): void {
    if (end - start <= LEAF_POINTS) {
      this.scan(start, end);
      return;
    }
    const column = this.#tree.columns[node];
    const gap = this.#query[column] - this.#tree.cuts[node];
    const middle = middleOf(start, end);
    if (gap < 0) this.#visit(2 * node, start, middle, nodeSquare);
    else this.#visit(2 * node + 1, middle, end, nodeSquare);

    const formerGap = this.#gaps[column];
    const farSquare = nodeSquare + gap * gap - formerGap * formerGap;
    if (farSquare >= this.farthest) return;
    this.#gaps[column] = gap;
    if (gap < 0) this.#visit(2 * node + 1, middle, end, farSquare);
    else this.#visit(2 * node, start, middle, farSquare);
    this.#gaps[column] = formerGap;
  }

  /** Four points at a time, the last standing in for missing ones: searches take 70% longer one at a time. */
  scan(start: number, end: number): void {
    const { points } = this.#tree;
    const query = this.#query;
    const width = query.length;
    for (let point = start; point < end; point += 4) {
      const a = point * width;
      const b = Math.min(point + 1, end - 1) * width;
      const c = Math.min(point + 2, end - 1) * width;
      const d = Math.min(point + 3, end - 1) * width;
      let squareA = 0;
      let squareB = 0;
      let squareC = 0;
      let squareD = 0;
      for (let column = 0; column < width; column++) {
        const cell = query[column];
        const gapA = points[(a + column) | 0] - cell;
        const gapB = points[(b + column) | 0] - cell;
        const gapC = points[(c + column) | 0] - cell;
        const gapD = points[(d + column) | 0] - cell;
        squareA += gapA * gapA;
        squareB += gapB * gapB;
        squareC += gapC * gapC;
        squareD += gapD * gapD;
      }
      const { farthest } = this;
      if (squareA < farthest) this.#keep(point, squareA);
      if (squareB < farthest && point + 1 < end) this.#keep(point + 1, squareB);
      if (squareC < farthest && point + 2 < end) this.#keep(point + 2, squareC);
      if (squareD < farthest && point + 3 < end) this.#keep(point + 3, squareD);
    }
  }

  /** Puts a point in its place among those found, if it is nearer than the last, which drops out. */
  #keep(point: number, square: number): void {
    const { rows, squares } = this;
    let place = squares.length - 1;
    if (square >= squares[place]) return;
    for (; place > 0 && squares[place - 1] > square; place--) {
      squares[place] = squares[place - 1];
      rows[place] = rows[place - 1];
    }
    squares[place] = square;
    rows[place] = this.#tree.rows[point];
  }
}

export type Visit = (row: number, found: NeighborSearch) => void;

/** Visits each row with its nearest points. */
export function searchTree(tree: KdTree, count: number, x: Matrix, visit: Visit): void {
  const search = new NeighborSearch(tree, count);
  for (let row = 0; row < x.rowCount; row++) {
    search.find(x, row);
    visit(row, search);
  }
}
