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
 * The limits beyond which a value, such as -9999 for "unknown", is an outlier. Values equal to the median are left out
 * of the percentiles, so that the rare ones of a mostly constant column are not all outliers.
 */
function fencesOf({ x, weights }: TrainingSet, column: number): [low: number, high: number] {
  const sample: number[] = [];
  const step = ROW_STEP % x.rowCount;
  for (let i = 0, row = 0; i < x.rowCount && sample.length < FENCE_SAMPLE.max; i++, row = (row + step) % x.rowCount) {
    const value = x.values[Matrix.rowStart(x, row) + column];
    if (!Number.isNaN(value) && weights?.[row] !== 0) sample.push(value);
  }
  const sorted = sortedPresent(sample);
  const median = sorted[sorted.length >> 1];
  const others = sorted.filter((value) => value !== median);
  if (others.length < FENCE_SAMPLE.min) return [-Infinity, Infinity];
  const tail = Math.round(0.05 * others.length);
  const [low, high] = [Math.min(median, others[tail]), Math.max(median, others[others.length - 1 - tail])];
  return [low - FENCE_SPANS * (high - low), high + FENCE_SPANS * (high - low)];
}

/** Each column's weighted mean of (value - centre)^power and largest |value - centre|, over values within its fences. */
function moments({ x, weights }: TrainingSet, fences: Float64Array, centres: Float64Array, power: 1 | 2) {
  const { values, rowCount, columnCount } = x;
  const sums = new Float64Array(columnCount);
  const totals = new Float64Array(columnCount);
  const farthest = new Float64Array(columnCount);
  let hasOutliers = false;
  for (let row = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    const weight = weights ? weights[row] : 1;
    for (let column = 0; weight > 0 && column < columnCount; column++) {
      const value = values[start + column];
      if (value >= fences[2 * column] && value <= fences[2 * column + 1]) {
        const gap = value - centres[column];
        sums[column] += weight * (power === 1 ? gap : gap * gap);
        totals[column] += weight;
        if (Math.abs(gap) > farthest[column]) farthest[column] = Math.abs(gap);
      } else if (!Number.isNaN(value)) hasOutliers = true;
    }
  }
  return { averages: sums.map((sum, column) => sum / totals[column]), farthest, hasOutliers };
}

/**
 * Outliers count for neither the mean nor the standard deviation. If there are any, the default clip is the largest
 * z-score of the other values, or one row would still outweigh them all in the fit. A column with no values has a NaN
 * mean, so it reads as 0 ever after.
 */
export function fitScaling(data: TrainingSet, clip?: number): Scaling {
  const zeros = new Float64Array(data.x.columnCount);
  const fences = Float64Array.from([...zeros.keys()].flatMap((column) => fencesOf(data, column)));
  const means = moments(data, fences, zeros, 1).averages;
  const { averages: variances, farthest, hasOutliers } = moments(data, fences, means, 2);
  const deviations = variances
    .map(Math.sqrt)
    .map((deviation, column) => (deviation > ROUNDING * Math.abs(means[column]) ? deviation : 1));
  const largestScore = farthest.reduce((largest, gap, column) => Math.max(largest, gap / deviations[column]), 1);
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
