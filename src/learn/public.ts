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

/**
 * Extremely randomised trees, with scikit-learn's defaults.
 *
 * @example
 * const x = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
 * const y = x.map(([a, b]) => (a + b > 0 ? 'up' : 'down'));
 * const model = await extraTrees({ trees: 50 }).fit(x, y);
 * console.log(await model.predict([[0.5, 0.2]]), model.classes, await model.predictProbabilities([[0.5, 0.2]]));
 */
export const extraTrees = learnerFunctions.extraTrees;

/**
 * A random forest, with scikit-learn's defaults.
 *
 * @example
 * const x = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
 * const model = await randomForest({ task: 'regression' }).fit(x, x.map(([a, b]) => 100 + a * b));
 * console.log(await model.predict([[0.5, 0.2]]), model.importances());
 */
export const randomForest = learnerFunctions.randomForest;

/**
 * Gradient-boosted trees, with LightGBM's defaults.
 *
 * @example
 * const x = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
 * const model = await gradientBoosting({ rounds: 50 }).fit(x, x.map(([a]) => Math.sign(a)));
 * console.log(await model.predict([[-0.5, 0.2]]));
 */
export const gradientBoosting = learnerFunctions.gradientBoosting;

/**
 * One CART tree, which can be read as rules.
 *
 * @example
 * const model = await decisionTree({ maxDepth: 2 }).fit([[20], [25], [70], [80]], ['buy', 'buy', 'sell', 'sell']);
 * console.log(formatRules(model, { featureNames: ['rsi'] }));
 */
export const decisionTree = learnerFunctions.decisionTree;

/**
 * Logistic regression. `strength` is scikit-learn's 1 / C.
 *
 * @example
 * const x = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
 * const model = await logisticRegression({ strength: 0.1 }).fit(x, x.map(([a, b]) => a > b));
 * console.log(model.state.coefficients);
 */
export const logisticRegression = learnerFunctions.logisticRegression;

/**
 * Makes a learner's probabilities as confident as held-out rows justify.
 *
 * @example
 * const x = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
 * const model = await calibrated({ learner: extraTrees() }).fit(x, x.map(([a, b]) => a > b));
 * console.log(await model.predictProbabilities([[0.5, 0.2]]));
 */
export const calibrated = learnerFunctions.calibrated;

/**
 * Standardises each column and fills in missing values, for a learner that needs it.
 *
 * @example
 * const model = await scaled({ learner: svm() }).fit([[1, 900], [2, NaN], [8, 100], [9, 200]], [0, 0, 1, 1]);
 * console.log(await model.predict([[7, 150]]));
 */
export const scaled = learnerFunctions.scaled;

export const {
  abstaining,
  bagging,
  c45,
  discretised,
  hiddenMarkov,
  id3,
  linearRegression,
  naiveBayes,
  nearestNeighbors,
  neuralNetwork,
  qda,
  randomSubspace,
  ridgeRegression,
  roughSet,
  sampled,
  selected,
  svm,
  tuned,
  voteCount,
  voting,
} = learnerFunctions;
