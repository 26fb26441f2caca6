import { expect, test } from 'vitest';
import { optionWords } from '../../src/report/search/tune-page.ts';
import { parseStudy } from '../../src/study/schema.ts';

const study = parseStudy({
  learner: { kind: 'scaled', learner: { kind: 'ridge-regression', strength: 7 } },
  scorer: { kind: 'voting', learners: ['naive-bayes', { kind: 'extra-trees', minLeaf: 40 }] },
  trading: { stops: { stopLoss: 0.05 } },
});

test.each([
  ['scorer.learners.1.minLeaf', 'Fewest rows in a leaf', 'Scorer, extra trees', 40],
  ['learner.strength', 'Strength', 'Learner, ridge regression', 7],
  ['trading.stops.stopLoss', 'Stop loss', 'Trading', 0.05],
  ['label.horizon', 'Horizon', 'Forecast, move', 10],
])('%s is put in words, with its value and its meaning', (path, title, partOf, value) => {
  expect(optionWords(study, path)).toEqual({ title, partOf, value, meaning: expect.stringMatching(/\w+ \w+/) });
});
