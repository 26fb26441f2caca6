import * as z from 'zod';
import { Matrix } from '../../core/numeric/matrix.ts';
import { sortedPresent } from '../../core/numeric/statistics.ts';
import { defineLearner, learnerSchema, type TrainingSet } from '../definition.ts';
import { asFloats, DOUBLE } from '../onnx/graph.ts';
import { nestedLearner, passThrough, type Wrapped } from './nested.ts';

/** A spread this small beside the mean is the rounding error of a constant column. */
const ROUNDING = 1e-9;
/** Even without clipping, a wild value must stay finite in a matrix of 32-bit floats. */
const MAX_CLIP = 1e30;

export interface Scaling {
  readonly means: Float64Array;
  readonly deviations: Float64Array;
  readonly clip: number;
}

const FENCE_SAMPLE = { min: 10, max: 1000 };
/** In spans from the 5th to the 95th percentile: over 30 standard deviations of a normal column. */
const FENCE_SPANS = 10;
/** A prime above any row count, so that stepping by it visits every row once, in a scattered order. */
const ROW_STEP = 2_654_435_761;

/**
 * The limits beyond which a value, such as -9999 for "unknown", is an outlier, with the median between them. Values
 * equal to the median are left out of the percentiles, so that the rare ones of a mostly constant column are not all outliers.
 */
function fencesOf({ x, weights }: TrainingSet, column: number): [low: number, median: number, high: number] {
  const sample: number[] = [];
  const step = ROW_STEP % x.rowCount;
  for (let i = 0, row = 0; i < x.rowCount && sample.length < FENCE_SAMPLE.max; i++, row = (row + step) % x.rowCount) {
    const value = x.values[Matrix.rowStart(x, row) + column];
    if (!Number.isNaN(value) && weights?.[row] !== 0) sample.push(value);
  }
  const sorted = sortedPresent(sample);
  const median = sorted[sorted.length >> 1];
  const others = sorted.filter((value) => value !== median);
  if (others.length < FENCE_SAMPLE.min) return [-Infinity, median ?? 0, Infinity];
  const tail = Math.round(0.05 * others.length);
  const [low, high] = [Math.min(median, others[tail]), Math.max(median, others[others.length - 1 - tail])];
  return [low - FENCE_SPANS * (high - low), median, high + FENCE_SPANS * (high - low)];
}

/** A run of rows this long stays in the cache while each of its columns is read in turn. */
const RUN_ROWS = 256;

/** Weighted sums over a column's values within its fences, measured from a typical one so that few digits are lost. */
class ColumnSums {
  weight = 0;
  gaps = 0;
  squares = 0;
  least = Infinity;
  most = -Infinity;
  hasOutliers = false;
  readonly column: number;
  readonly origin: number;
  readonly #low: number;
  readonly #high: number;

  constructor(data: TrainingSet, column: number) {
    this.column = column;
    [this.#low, this.origin, this.#high] = fencesOf(data, column);
  }

  add(values: Float32Array, starts: Int32Array, weights: Float64Array, count: number): void {
    const { column, origin } = this;
    const low = this.#low;
    const high = this.#high;
    let { weight, gaps, squares, least, most } = this;
    for (let i = 0; i < count; i++) {
      const value = values[(starts[i] + column) | 0];
      if (!(value >= least && value <= most)) {
        if (Number.isNaN(value)) continue;
        if (value < low || value > high) {
          this.hasOutliers = true;
          continue;
        }
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      const weighted = weights[i] * (value - origin);
      weight += weights[i];
      gaps += weighted;
      squares += weighted * (value - origin);
    }
    this.weight = weight;
    this.gaps = gaps;
    this.squares = squares;
    this.least = least;
    this.most = most;
  }
}

/**
 * Outliers count for neither the mean nor the standard deviation. If there are any, the default clip is the largest
 * z-score of the other values, or one row would still outweigh them all in the fit. A column with no values has a NaN
 * mean, so it reads as 0 ever after.
 */
export function fitScaling(data: TrainingSet, clip?: number): Scaling {
  const { x } = data;
  const columns = Array.from({ length: x.columnCount }, (_, column) => new ColumnSums(data, column));
  const [starts, weights] = [new Int32Array(RUN_ROWS), new Float64Array(RUN_ROWS)];
  for (let row = 0; row < x.rowCount; ) {
    let count = 0;
    for (; row < x.rowCount && count < RUN_ROWS; row++) {
      starts[count] = Matrix.rowStart(x, row);
      weights[count] = data.weights ? data.weights[row] : 1;
      if (weights[count] > 0) count++;
    }
    for (const sums of columns) sums.add(x.values, starts, weights, count);
  }
  const means = Float64Array.from(columns, ({ origin, gaps, weight }) => origin + gaps / weight);
  const deviations = Float64Array.from(columns, ({ gaps, squares, weight, column }) => {
    const deviation = Math.sqrt(squares / weight - (gaps / weight) ** 2);
    return deviation > ROUNDING * Math.abs(means[column]) ? deviation : 1;
  });
  const largestScore = columns.reduce(
    (largest, { least, most, column }) =>
      Math.max(largest, Math.max(most - means[column], means[column] - least) / deviations[column] || 0),
    1,
  );
  const hasOutliers = columns.some((sums) => sums.hasOutliers);
  return { means, deviations, clip: clip ?? (hasOutliers ? largestScore : MAX_CLIP) };
}

export function standardise({ means, deviations, clip }: Scaling, x: Matrix): Matrix {
  const { values, rowCount, columnCount } = x;
  const scaled = Matrix.zeros(rowCount, columnCount);
  const cells = scaled.values;
  for (let row = 0, cell = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    for (let column = 0; column < columnCount; column++, cell++) {
      const score = (values[start + column] - means[column]) / deviations[column];
      if (Math.abs(score) <= clip) cells[cell] = score;
      else if (!Number.isNaN(score)) cells[cell] = Math.sign(score) * clip;
    }
  }
  return scaled;
}

export const scaled = defineLearner({
  schema: learnerSchema('scaled', {
    learner: nestedLearner.describe('The learner that gets standardised columns, with means for missing values.'),
    clip: z.number().positive().optional().describe('Cuts values off at this many deviations from the mean.'),
  }),
  title: 'Scaled inputs',
  description: 'Puts the features on one scale for another learner.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  async fit(data, { learner, clip, seed }, engine) {
    const scaling = fitScaling(data, clip);
    return { ...scaling, model: await engine.fit(learner, { ...data, x: standardise(scaling, data.x) }, seed) };
  },
  ...passThrough<Scaling & Wrapped>(standardise),
  // In double precision, so that a tree inside sees the very floats that its thresholds were set on.
  toOnnx(graph, { state }, x, convert) {
    const gaps = graph.apply('Sub', [graph.apply('Cast', [x], { to: DOUBLE }), graph.doubles(state.means)]);
    const scores = asFloats(graph, graph.apply('Div', [gaps, graph.doubles(state.deviations)]));
    const filled = graph.apply('Where', [graph.apply('IsNaN', [scores]), graph.floats(0), scores]);
    return convert(state.model, graph.apply('Clip', [filled, graph.floats(-state.clip), graph.floats(state.clip)]));
  },
});
