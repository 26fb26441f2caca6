import * as z from 'zod';
import { Matrix } from '../../numeric/matrix.ts';
import { defineLearner, learnerSchema, type TrainingSet } from '../definition.ts';
import { nestedLearner, passThrough, type Wrapped } from './nested.ts';

/** A spread this small beside the mean is the rounding error of a constant column. */
const ROUNDING = 1e-9;
/** Even without clipping, a wild value must stay finite in a matrix of 32-bit floats. */
const WIDEST_CLIP = 1e30;

export interface Scaling {
  readonly means: Float64Array;
  readonly deviations: Float64Array;
  readonly clip: number;
}

/** Each column's weighted mean of (value - centre) to the first or second power, over the values that are present. */
function moments({ x, weights }: TrainingSet, centres: Float64Array, power: 1 | 2): Float64Array {
  const { values, rowCount, columnCount } = x;
  const sums = new Float64Array(columnCount);
  const totals = new Float64Array(columnCount);
  for (let row = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    const weight = weights ? weights[row] : 1;
    for (let column = 0; column < columnCount; column++) {
      const gap = values[start + column] - centres[column];
      if (Number.isNaN(gap)) continue;
      sums[column] += weight * (power === 1 ? gap : gap * gap);
      totals[column] += weight;
    }
  }
  return sums.map((sum, column) => sum / totals[column]);
}

/** A column with no values has a NaN mean, so it reads as 0 ever after. */
export function fitScaling(data: TrainingSet, clip = WIDEST_CLIP): Scaling {
  const means = moments(data, new Float64Array(data.x.columnCount), 1);
  const deviations = moments(data, means, 2)
    .map(Math.sqrt)
    .map((deviation, column) => (deviation > ROUNDING * Math.abs(means[column]) ? deviation : 1));
  return { means, deviations, clip };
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

export const scaledLearner = defineLearner({
  schema: learnerSchema('scaled', {
    learner: nestedLearner.describe('The learner that gets standardised columns, with means for missing values.'),
    clip: z.number().positive().optional().describe('Cuts values off at this many deviations from the mean.'),
  }),
  title: 'Scaled inputs',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  async fit(data, { learner, clip, seed }, engine) {
    const scaling = fitScaling(data, clip);
    return { ...scaling, model: await engine.fit(learner, { ...data, x: standardise(scaling, data.x) }, seed) };
  },
  ...passThrough<Scaling & Wrapped>(standardise),
});
