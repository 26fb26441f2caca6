import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import { nvidiaForest } from './nvidia-forest/recipe.ts';
import type { Recipe } from './recipe.ts';
import { cartRules } from './rules/cart-rules.ts';
import { eigenVote } from './rules/eigen-vote.ts';
import { geneticStack } from './rules/genetic-stack.ts';
import { ohlcTree } from './rules/ohlc-tree.ts';
import { roughHhmm } from './rules/rough-hhmm.ts';
import { sectorVotes } from './sector-votes/recipe.ts';
import { significantMoves } from './significant-moves/recipe.ts';
import { worldMarkets } from './world-markets/recipe.ts';

export const recipes: readonly Recipe[] = [
  significantMoves,
  nvidiaForest,
  sectorVotes,
  worldMarkets,
  ohlcTree,
  eigenVote,
  geneticStack,
  cartRules,
  roughHhmm,
];

export function recipeNamed(name: string): Recipe {
  const recipe = recipes.find((known) => known.name === name);
  if (recipe) return recipe;
  const names = recipes.map((known) => known.name);
  throw new InputError(`No recipe is called "${name}". ${suggest(name, names)}`);
}
