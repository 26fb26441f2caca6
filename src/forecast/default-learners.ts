// Chosen on the years up to 2017 of 120 US stocks; docs/default-model.md gives the reasons.
import type { LearnerSpec } from '../learn/definition.ts';

/** Far more than the learners below draw, and few enough that a fold of thousands of stocks stays small. */
export const DEFAULT_TRAINING_ROWS = 1_000_000;

export const DEFAULT_RANGE_WEIGHT = 0.7;

/** Neighbouring labels overlap nine days in ten, so a sample of the rows holds nearly all that they know. */
const linear = (maxRows: number, learner: LearnerSpec): LearnerSpec => ({
  kind: 'sampled',
  maxRows,
  learner: { kind: 'scaled', clip: 4, learner },
});

export const defaultClassifier: LearnerSpec = {
  kind: 'calibrated',
  maxRows: 20_000,
  learner: {
    kind: 'voting',
    rule: 'soft',
    learners: [
      { kind: 'extra-trees', trees: 100, rowShare: 0.15, maxRows: 4000, minLeaf: 8, featuresPerSplit: 12 },
      linear(100_000, { kind: 'logistic-regression', strength: 1500, tolerance: 0.003 }),
    ],
  },
};

export const defaultRegressor: LearnerSpec = {
  kind: 'voting',
  learners: [
    { kind: 'extra-trees', trees: 60, rowShare: 0.3, maxRows: 10_000, minLeaf: 200, featuresPerSplit: 10 },
    linear(200_000, { kind: 'ridge-regression', strength: 30_000 }),
  ],
};
