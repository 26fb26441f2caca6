import { race } from '../race.mjs';

const either = (spec) => () => spec;
const forClasses = (spec) => (table) => table.classCount > 0 && spec;

// The SVM's time includes learning its probabilities; scikit-learn's does not.
const works = [
  ['RBF SVM, at most 5,000 rows', either({ kind: 'svm' }), 5000],
  ['5 neighbours, at most 20,000 rows', either({ kind: 'nearest-neighbors' }), 20_000],
  ['Logistic regression', forClasses({ kind: 'logistic-regression' })],
  ['Ridge regression', (table) => table.classCount === 0 && { kind: 'ridge-regression' }],
  ['Naive Bayes', forClasses({ kind: 'naive-bayes' })],
  // scikit-learn refuses the paper's collinear columns without shrinkage.
  ['QDA', forClasses({ kind: 'qda', shrinkage: 0.01 })],
  ['Neural network, 20 epochs, at most 20,000 rows', either({ kind: 'neural-network', maxEpochs: 20 }), 20_000],
];

export default async function* () {
  for (const [title, specFor, maxRows] of works) yield* race(title, specFor, ['scikit-learn'], { maxRows });
}
