// Every learner, under the name of its function. The engine, the schema and the contract test walk these.

export { naiveBayesLearner as naiveBayes } from './bayes/naive-bayes.ts';
export { qdaLearner as qda } from './bayes/qda.ts';
export { gradientBoostingLearner as gradientBoosting } from './boosting/gradient-boosting.ts';
export { discretisedLearner as discretised } from './discrete/discretised.ts';
export { voteCountLearner as voteCount } from './discrete/vote-count.ts';
export { decisionTreeLearner as decisionTree } from './forest/decision-tree.ts';
export {
  baggingLearner as bagging,
  extraTreesLearner as extraTrees,
  randomForestLearner as randomForest,
} from './forest/forests.ts';
export {
  linearRegressionLearner as linearRegression,
  ridgeRegressionLearner as ridgeRegression,
} from './linear/least-squares.ts';
export { logisticRegressionLearner as logisticRegression } from './linear/logistic.ts';
export { hiddenMarkovLearner as hiddenMarkov } from './markov/hidden-markov.ts';
export { c45Learner as c45 } from './multiway/c45.ts';
export { id3Learner as id3 } from './multiway/id3.ts';
export { nearestNeighborsLearner as nearestNeighbors } from './neighbors/nearest-neighbors.ts';
export { neuralNetworkLearner as neuralNetwork } from './network/neural-network.ts';
export { roughSetLearner as roughSet } from './rough-set/rough-set.ts';
export { selectedLearner as selected } from './selection/selected.ts';
export { svmLearner as svm } from './svm/svm.ts';
export { tunedLearner as tuned } from './tuning/tuned.ts';
export { abstainingLearner as abstaining } from './wrappers/abstaining.ts';
export { calibratedLearner as calibrated } from './wrappers/calibrated.ts';
export { randomSubspaceLearner as randomSubspace } from './wrappers/random-subspace.ts';
export { sampledLearner as sampled } from './wrappers/sampled.ts';
export { scaledLearner as scaled } from './wrappers/scaled.ts';
export { votingLearner as voting } from './wrappers/voting.ts';
