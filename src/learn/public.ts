import { learnerFunctions } from './learner.ts';

export type { ComputeOptions, Executor, Task } from '../core/executor.ts';
export { InputError } from '../core/input-error.ts';
export { Matrix } from '../core/numeric/matrix.ts';
export type { ClassLabel } from '../metrics/classes.ts';
export type { FeatureRows } from './checks.ts';
export { type Explanation, type Fitted, type LearnerSpec, NO_CALL } from './definition.ts';
export { type Condition, cutPoints, describeTree, type TreeNode } from './explain/describe-tree.ts';
export { conditionInWords, formatRules, type Rule, type RuleNames, treeRules } from './explain/rules.ts';
export { modelRules } from './explain/unwrap.ts';
export { type DecisionTree, pruningPath } from './forest/decision-tree.ts';
export type { PruningPath } from './forest/pruning.ts';
export type { Importance, ImportanceOptions } from './importance.ts';
export type { LabelOf, Predicted } from './labels.ts';
export { type FitOptions, type Learner, learner, type Model } from './learner.ts';
export { lassoPath } from './linear/lasso-path.ts';
export type { LogisticState } from './linear/logistic-problem.ts';
export { permutationImportance } from './model-importance.ts';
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
