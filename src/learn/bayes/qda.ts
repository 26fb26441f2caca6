import * as z from 'zod';
import type { Task } from '../../core/executor.ts';
import { positionsWhere } from '../../core/numeric/arrays.ts';
import { grid } from '../../core/numeric/grid.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import { softmaxRows } from '../../core/numeric/softmax.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { BLOCK_ROWS, forEachBlock } from '../linalg/blocks.ts';
import { type Moments, momentsOf, overallVariances, productSumsTask, scaledWithDiagonal } from '../linalg/moments.ts';
import { simdMultiplyInto } from '../linalg/simd-product.ts';
import { whitening } from '../linalg/whitening.ts';
import { spreadRows } from '../parallel-rows.ts';
import { amongAllClasses, presentClasses } from '../targets.ts';
import { pickTrainingRows, weightedRows } from '../training-set.ts';

interface Gaussian {
  readonly means: Float64Array;
  /** The square matrix that turns a row less the means into independent standard scores. */
  readonly axes: Float64Array;
  /** The logarithm of the class's weight times its density at the means. */
  readonly peak: number;
}

export interface QdaState {
  /** Those that had rows, each with its Gaussian. */
  readonly classes: Int32Array;
  readonly gaussians: readonly Gaussian[];
}

/** Every class keeps this fraction of each column's overall variance, so collinear columns count alike in all and cancel. */
const MIN_POOLING = 1e-9;

function gaussianOf({ means, scatter, weight, rowCount }: Moments, overall: Float64Array, shrinkage: number): Gaussian {
  // With fewer rows than columns the covariance is singular, so it borrows from the overall variances.
  const rankDeficit = 1 - rowCount / (overall.filter((variance) => variance > 0).length + 1);
  const pooling = Math.max(MIN_POOLING, shrinkage > 0 ? 0 : rankDeficit);
  const added = (column: number) => (overall[column] > 0 ? shrinkage + pooling * overall[column] : 0);
  const factor = ((1 - shrinkage) / weight) * (rowCount / Math.max(1, rowCount - 1));
  const { axes, logDeterminant } = whitening(scaledWithDiagonal(scatter, factor, added));
  return { means, axes: axes.values, peak: Math.log(weight) - logDeterminant / 2 };
}

function logLikelihoods({ gaussians }: QdaState, x: Matrix): Float64Array {
  const { columnCount } = x;
  const scores = new Float64Array(x.rowCount * gaussians.length);
  const standard = new Float64Array(BLOCK_ROWS * columnCount);
  gaussians.forEach(({ means, axes, peak }, label) => {
    forEachBlock(x, means, (block, start) => {
      simdMultiplyInto(standard, block, grid(columnCount, columnCount, axes));
      for (let row = 0, cell = 0; row < block.rowCount; row++) {
        let squares = 0;
        for (let axis = 0; axis < columnCount; axis++, cell++) squares += standard[cell] * standard[cell];
        scores[(start + row) * gaussians.length + label] = peak - squares / 2;
      }
    });
  });
  return scores;
}

const qdaOutputsTask: Task<{ model: QdaState; x: Matrix }, Float64Array> = {
  name: 'qda-outputs',
  run: ({ model, x }) => softmaxRows(logLikelihoods(model, x), model.classes.length),
};

export const qda = defineLearner({
  schema: learnerSchema('qda', {
    shrinkage: z
      .number()
      .min(0)
      .max(1)
      .default(0)
      .describe("How far each covariance moves to the identity: scikit-learn's reg_param."),
  }),
  title: 'Quadratic discriminant analysis',
  description: 'Fits a bell curve to the features of each class.',
  tasks: ['classification'],
  needsComplete: true,
  // Only `shrinkage` depends on the sizes of columns.
  needsScaled: true,
  spreadsFit: true,
  workerTasks: [productSumsTask, qdaOutputsTask],
  defaultSpace: { shrinkage: { from: 0, to: 0.9 } },
  async fit(data, { shrinkage }, { executor }): Promise<QdaState> {
    const { classes, totals } = presentClasses(data);
    const rowsOf = (label: number) =>
      positionsWhere(data.y.length, (row) => data.y[row] === label && data.weights?.[row] !== 0);
    const moments = await Promise.all(
      Array.from(classes, (label) => momentsOf(weightedRows(pickTrainingRows(data, rowsOf(label))), executor)),
    );
    const byClass = (of: (own: Moments, column: number) => number) =>
      Float64Array.from(moments.flatMap((own) => Array.from(own.means, (_, column) => of(own, column))));
    const overall = overallVariances(
      totals,
      byClass(({ means }, column) => means[column]),
      byClass(({ scatter, weight }, column) => scatter.values[column * (scatter.rowCount + 1)] / weight),
    );
    return { classes, gaussians: moments.map((own) => gaussianOf(own, overall, shrinkage)) };
  },
  async outputs({ state, classCount }, x, { executor }) {
    const rowCost = state.classes.length * x.columnCount ** 2;
    return amongAllClasses(
      await spreadRows(executor, qdaOutputsTask, { model: state, x }, rowCost),
      state.classes,
      classCount,
    );
  },
});
