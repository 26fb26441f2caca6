import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { normalised, sum } from '../../core/numeric/statistics.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { constantForecast, presentClasses } from '../targets.ts';
import { weighedAsRows } from '../training-set.ts';
import { ROUNDING } from '../wrappers/voting.ts';

const BUCKETS = 20;

export const voteOptions = {
  weights: z.array(z.number().positive()).optional().describe("Each column's say. Default: all alike."),
  quorum: z.number().gt(0).max(1).default(0.5).describe('The share of the vote that calls the highest class.'),
};

/** For each row, the weighted fraction of its columns that are above zero. */
export function voteShares(x: Matrix, weights: readonly number[] = Array(x.columnCount).fill(1)): Float64Array {
  if (weights.length !== x.columnCount) {
    throw new InputError(`weights: there are ${x.columnCount} votes, not ${weights.length}. Give one weight for each.`);
  }
  const total = sum(weights);
  return new Float64Array(x.rowCount).map((_, row) => {
    const start = Matrix.rowStart(x, row);
    let votesFor = 0;
    for (let column = 0; column < x.columnCount; column++)
      if (x.values[start + column] > 0) votesFor += weights[column];
    return votesFor / total;
  });
}

export const isCarried = (fraction: number, quorum: number) => fraction >= quorum - ROUNDING;

export interface VoteCount {
  readonly weights?: readonly number[];
  readonly quorum: number;
  /** The lowest and the highest class that had rows. */
  readonly calls: readonly [number, number];
  /** By fraction of the vote in twentieths, then class: how the training rows turned out. */
  readonly chances: readonly Float64Array[];
}

const bucketOf = (fraction: number) => Math.round(fraction * BUCKETS);

/** The prediction is a fixed rule. Only the probabilities are learnt, so they say how often such a vote has been right. */
export const voteCount = defineLearner({
  schema: learnerSchema('vote-count', voteOptions),
  title: 'Count of votes',
  description: 'Lets each feature vote, and counts the votes.',
  tasks: ['classification'],
  namedColumns: ({ weights }) => weights && [Infinity],
  fit(given, { weights, quorum }): VoteCount {
    const data = weighedAsRows(given);
    const { classes } = presentClasses(data);
    // Each bucket starts with one row's worth of the prior, so that an empty one has probabilities too.
    const prior = constantForecast(data);
    const counts = Array.from({ length: BUCKETS + 1 }, () => prior.slice());
    voteShares(data.x, weights).forEach((fraction, row) => {
      counts[bucketOf(fraction)][data.y[row]] += data.weights?.[row] ?? 1;
    });
    return { weights, quorum, calls: [classes[0], classes[classes.length - 1]], chances: counts.map(normalised) };
  },
  outputs({ state, classCount }, x) {
    const outputs = new Float64Array(x.rowCount * classCount);
    voteShares(x, state.weights).forEach((fraction, row) => {
      outputs.set(state.chances[bucketOf(fraction)], row * classCount);
    });
    return outputs;
  },
  decide: ({ state }, x) =>
    voteShares(x, state.weights).map((fraction) => state.calls[+isCarried(fraction, state.quorum)]),
});
