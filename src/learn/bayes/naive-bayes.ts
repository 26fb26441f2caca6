import * as z from 'zod';
import { Matrix } from '../../core/numeric/matrix.ts';
import { softmaxRows } from '../../core/numeric/softmax.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { momentsByClass, overallVariances } from '../linalg/moments.ts';
import { amongAllClasses, presentClasses, renumbered } from '../targets.ts';
import { weightedRows } from '../training-set.ts';

export interface NaiveBayesState {
  /** Those that had rows. The other fields go by these, then by column. */
  readonly classes: Int32Array;
  readonly logPriors: Float64Array;
  readonly means: Float64Array;
  /** 0 for a constant column, which is ignored. */
  readonly variances: Float64Array;
}

function logLikelihoods({ logPriors, means, variances }: NaiveBayesState, x: Matrix): Float64Array {
  const { values, rowCount, columnCount } = x;
  const halfPrecisions = variances.map((variance) => (variance > 0 ? 0.5 / variance : 0));
  const peaks = logPriors.slice();
  variances.forEach((variance, cell) => {
    peaks[Math.floor(cell / columnCount)] -= Math.log(variance || 1) / 2;
  });
  const scores = new Float64Array(rowCount * peaks.length);
  for (let row = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    for (let label = 0, cell = 0; label < peaks.length; label++) {
      let score = peaks[label];
      for (let column = 0; column < columnCount; column++, cell++) {
        const distance = values[start + column] - means[cell];
        score -= halfPrecisions[cell] * distance * distance;
      }
      scores[row * peaks.length + label] = score;
    }
  }
  return scores;
}

export const naiveBayes = defineLearner({
  schema: learnerSchema('naive-bayes', {
    smoothing: z.number().positive().default(1e-9).describe('The share of the largest variance that is added to all.'),
  }),
  title: 'Gaussian naive Bayes',
  description: 'Weighs each feature as if it were independent of the rest.',
  tasks: ['classification'],
  needsComplete: true,
  // Smoothing by the largest variance would let a column of volumes drown one of returns.
  needsScaled: true,
  // One pass over the rows is quicker than a trip to a worker.
  spreadsFit: true,
  fit(data, { smoothing }): NaiveBayesState {
    const { classes, totals } = presentClasses(data);
    const { means, variances } = momentsByClass(weightedRows(renumbered(data, classes)), totals);
    const overall = overallVariances(totals, means, variances);
    const added = smoothing * overall.reduce((largest, variance) => Math.max(largest, variance));
    const smoothed = variances.map((variance, cell) => (overall[cell % overall.length] > 0 ? variance + added : 0));
    return { classes, logPriors: totals.map(Math.log), means, variances: smoothed };
  },
  outputs: ({ state, classCount }, x) =>
    amongAllClasses(softmaxRows(logLikelihoods(state, x), state.classes.length), state.classes, classCount),
});
