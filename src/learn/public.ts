import { learnerFunctions } from './learner.ts';

export { type Explanation, type LearnerSpec, NO_CALL } from './definition.ts';
export { type Condition, cutPoints, describeTree, type TreeNode } from './explain/describe-tree.ts';
export { conditionInWords, formatRules, type Rule, type RuleNames, treeRules } from './explain/rules.ts';
export { modelRules } from './explain/unwrap.ts';
export { pruningPath } from './forest/decision-tree.ts';
export { type FitOptions, type Learner, learner, type Model } from './learner.ts';
export { lassoPath } from './linear/lasso-path.ts';
export { type OnnxOptions, toOnnx } from './onnx/to-onnx.ts';
export { decodeModel, encodeModel } from './stored-model.ts';

export const {
  abstaining,
  bagging,
  c45,
  calibrated,
  decisionTree,
  discretised,
  extraTrees,
  gradientBoosting,
  hiddenMarkov,
  id3,
  linearRegression,
  logisticRegression,
  naiveBayes,
  nearestNeighbors,
  neuralNetwork,
  qda,
  randomForest,
  randomSubspace,
  ridgeRegression,
  roughSet,
  sampled,
  scaled,
  selected,
  svm,
  tuned,
  voteCount,
  voting,
} = learnerFunctions;
