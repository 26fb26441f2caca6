// Every learner, under the name of its function. The engine, the schema and the contract test walk these.

export { naiveBayes } from './bayes/naive-bayes.ts';
export { qda } from './bayes/qda.ts';
export { gradientBoosting } from './boosting/gradient-boosting.ts';
export { discretised } from './discrete/discretised.ts';
export { voteCount } from './discrete/vote-count.ts';
export { decisionTree } from './forest/decision-tree.ts';
export { bagging, extraTrees, randomForest } from './forest/forests.ts';
export { linearRegression, ridgeRegression } from './linear/least-squares.ts';
export { logisticRegression } from './linear/logistic.ts';
export { hiddenMarkov } from './markov/hidden-markov.ts';
export { c45, id3 } from './multiway/learners.ts';
export { nearestNeighbors } from './neighbors/nearest-neighbors.ts';
export { neuralNetwork } from './network/neural-network.ts';
export { roughSet } from './rough-set/rough-set.ts';
export { selected } from './selection/selected.ts';
export { svm } from './svm/svm.ts';
export { tuned } from './tuning/tuned.ts';
export { abstaining } from './wrappers/abstaining.ts';
export { calibrated } from './wrappers/calibrated.ts';
export { randomSubspace } from './wrappers/random-subspace.ts';
export { sampled } from './wrappers/sampled.ts';
export { scaled } from './wrappers/scaled.ts';
export { voting } from './wrappers/voting.ts';
