import { race } from '../race.mjs';

const kind = 'gradient-boosting';
const likeXgboost = { kind, growth: 'level-wise', learningRate: 0.3, l2: 1, minLeaf: 1 };

// Each peer at its own defaults, and we at the same.
export default async function* () {
  yield* race('Boosting, leaf-wise', () => ({ kind }), ['LightGBM']);
  yield* race('Boosting, level-wise', () => likeXgboost, ['XGBoost']);
}
