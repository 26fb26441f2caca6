// What scikit-learn, LightGBM and XGBoost call our options. Their names are refused, never translated, since several
// differ in meaning.

import type * as z from 'zod';
import { suggest } from '../core/words.ts';

/** Their names, then ours, then any difference. The first row whose option the learner has is the one that applies. */
const EQUIVALENTS: readonly (readonly [theirs: string, ours: string, difference?: string])[] = [
  ['n_estimators', 'trees'],
  ['n_estimators num_iterations num_boost_round num_round max_iter', 'rounds'],
  ['n_estimators', 'members'],
  ['random_state random_seed', 'seed'],
  ['max_features', 'featuresPerSplit', 'It takes a count, "sqrt", "log2" or "all" (for None), but not a fraction.'],
  ['max_features colsample_bynode colsample_bylevel', 'columnShare', 'It is a fraction, drawn once for each tree.'],
  ['max_features', 'share', 'It is always a fraction.'],
  ['colsample_bytree feature_fraction', 'columnShare'],
  ['min_samples_leaf min_child_samples min_data_in_leaf', 'minLeaf', 'It is a count of rows, never a fraction.'],
  ['min_child_weight min_sum_hessian_in_leaf', 'minLeaf', 'It counts rows, not the sum of their hessians.'],
  ['min_samples_split', 'minSplit', 'It is a count of rows, never a fraction.'],
  ['max_depth', 'maxDepth', 'Leave it out for the default, in place of None or -1.'],
  ['max_samples', 'rowShare', 'It is a fraction. For a count of rows, use "maxRows".'],
  ['subsample bagging_fraction', 'rowShare'],
  ['oob_score', 'outOfBag'],
  ['class_weight', 'classWeights', 'It takes "balanced", or a list in the order of the classes.'],
  ['ccp_alpha', 'alpha'],
  ['eta learning_rate_init', 'learningRate'],
  ['num_leaves max_leaf_nodes', 'maxLeaves'],
  ['max_bin max_bins', 'bins'],
  ['grow_policy', 'growth', 'It takes "leaf-wise" for lossguide, and "level-wise" for depthwise.'],
  ['gamma min_split_loss min_split_gain min_gain_to_split', 'minGain'],
  ['reg_alpha lambda_l1 alpha', 'l1'],
  ['reg_lambda lambda_l2 lambda l2_regularization', 'l2'],
  [
    'early_stopping_rounds early_stopping_round n_iter_no_change',
    'patience',
    'The rows that it watches are held out for you.',
  ],
  ['validation_fraction', 'validationShare'],
  ['C', 'cost'],
  ['C', 'strength', 'It is 1 / C, so a larger one shrinks more.'],
  ['alpha', 'strength'],
  ['max_iter', 'maxIterations'],
  ['max_iter', 'maxEpochs'],
  ['tol', 'tolerance'],
  ['hidden_layer_sizes', 'hiddenLayers'],
  ['n_neighbors', 'neighbors'],
  ['weights', 'weighting'],
  ['var_smoothing', 'smoothing'],
  ['reg_param', 'shrinkage'],
  ['estimator base_estimator', 'learner'],
  ['estimators', 'learners', 'It lists the learners alone, without names.'],
  ['voting', 'rule', 'It takes "majority" for hard, or "soft".'],
  ['param_grid param_distributions', 'space'],
  ['n_iter', 'trials'],
  ['scoring', 'metric'],
  ['objective', 'task', 'It takes "classification" or "regression".'],
  ['sample_weight', 'weights'],
  ['n_jobs num_threads nthread', 'threads'],
  ['n_splits', 'folds'],
  ['test_size', 'testShare', 'It is always a fraction.'],
  ['max_train_size', 'window', 'It counts dates, not rows.'],
  ['gap', 'horizon', 'It counts dates, not rows.'],
  ['cv', 'validation'],
  ['n_repeats', 'repeats'],
];

/** `n_estimators` and `nEstimators` are one name. */
const folded = (name: string) => name.replaceAll('_', '').toLowerCase();

function equivalentOf(key: string, known: readonly string[]) {
  const isKey = (name: string) => folded(name) === folded(key);
  const row = EQUIVALENTS.find(([theirs, ours]) => known.includes(ours) && theirs.split(' ').some(isKey));
  return row && `Ours is called "${row[1]}".${row[2] ? ` ${row[2]}` : ''}`;
}

export const FIT_OPTIONS = ['weights', 'threads'];

/** The cure for another library's name of one of the `known` options, or of an option of `fit`. */
export function foreignCure(key: string, known: readonly string[]): string | undefined {
  const ofFit = equivalentOf(key, FIT_OPTIONS);
  return equivalentOf(key, known) ?? (ofFit && `${ofFit} It is an option of fit, not of the learner.`);
}

/** The error setting of a strict object's schema, with which its unknown options get that cure. */
export const namingOurs = {
  error(issue: z.core.$ZodRawIssue): string | undefined {
    if (issue.code !== 'unrecognized_keys') return undefined;
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    return issue.keys
      .map((key) => `unknown option "${key}". ${foreignCure(key, known) ?? suggest(key, known)}`)
      .join(' ');
  },
};
