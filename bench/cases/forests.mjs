import { forestFor, race } from '../race.mjs';

export default async function* () {
  yield* race('Random forest', forestFor('random-forest', 1.5e7), ['oneDAL']);
  yield* race('One CART', () => ({ kind: 'decision-tree' }), ['scikit-learn']);
}
