import { dot, grid, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { BLOCK_ROWS, forEachBlock } from '../linalg/blocks.ts';
import { DOUBLE, FLOAT, type Graph, type Tensor } from '../onnx/graph.ts';

/** One or more scores, each its intercept plus its coefficients times a row. */
export interface LinearState {
  /** By score, then column. */
  readonly coefficients: Float64Array;
  readonly intercepts: Float64Array;
  /** The mean of each column in training, which explanations measure from. */
  readonly means: Float64Array;
}

/** From coefficients and the scores of the mean row. */
export function linearState(coefficients: Float64Array, meanScores: Float64Array, means: Float64Array): LinearState {
  const intercepts = meanScores.map((score, i) => score - dot(means, coefficients.subarray(i * means.length)));
  return { coefficients, intercepts, means };
}

export function meanScoresOf({ coefficients, intercepts, means }: LinearState): Float64Array {
  return intercepts.map((intercept, i) => intercept + dot(means, coefficients.subarray(i * means.length)));
}

/** By row, then score. */
export function linearScores({ coefficients, intercepts }: Omit<LinearState, 'means'>, x: Matrix): Float64Array {
  const count = intercepts.length;
  const byColumn = transposed(grid(count, x.columnCount, coefficients));
  const scores = new Float64Array(x.rowCount * count);
  const part = new Float64Array(BLOCK_ROWS * count);
  forEachBlock(x, new Float64Array(x.columnCount), (block, start) => {
    multiplyInto(part, block, byColumn);
    for (let cell = 0; cell < block.rowCount * count; cell++)
      scores[start * count + cell] = part[cell] + intercepts[cell % count];
  });
  return scores;
}

/** How far each cell moves each score from that of the mean row: by row, then column, then score. */
export function scoreContributions({ coefficients, intercepts, means }: LinearState, x: Matrix): Float64Array {
  const { rowCount, columnCount } = x;
  const contributions = new Float64Array(rowCount * coefficients.length);
  for (let row = 0, cell = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    for (let column = 0; column < columnCount; column++) {
      const distance = x.values[start + column] - means[column];
      for (let score = 0; score < intercepts.length; score++)
        contributions[cell++] = coefficients[score * columnCount + column] * distance;
    }
  }
  return contributions;
}

/** `linearScores` in an ONNX graph, in double precision: on unscaled columns, large terms cancel. */
export function onnxScores(graph: Graph, { coefficients, intercepts, means }: LinearState, x: Tensor): Tensor {
  const byScore = graph.doubles(coefficients, [intercepts.length, means.length]);
  const products = graph.apply('MatMul', [
    graph.apply('Cast', [x], { to: DOUBLE }),
    graph.apply('Transpose', [byScore]),
  ]);
  return graph.apply('Cast', [graph.apply('Add', [products, graph.doubles(intercepts)])], { to: FLOAT });
}
