import { expect, test } from 'vitest';
import { labelSchema, withThresholds } from '../../src/dataset/labels.ts';

test.each([
  [[0.1, 0.5, 0.8, 1.5, 3], { sellBelow: 0.5, buyAbove: 0.99 }],
  [[-1, -0.9999, -0.9, -0.5, -0.2], { sellBelow: -0.99, buyAbove: -0.5 }],
])('thresholds taken from moves as wild as %j are ones that a study accepts', (moves, thresholds) => {
  const settled = withThresholds({ kind: 'move', horizon: 10 }, Float64Array.from(moves));
  expect(labelSchema.parse(settled)).toMatchObject(thresholds);
});
