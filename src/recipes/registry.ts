import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import { eigenVote } from './digest/eigen-vote.ts';
import { geneticStack } from './digest/genetic-stack.ts';
import { ohlcTree } from './digest/ohlc-tree.ts';
import { worldMarkets } from './digest/world-markets/recipe.ts';
import { nvidiaForest } from './nvidia-forest/recipe.ts';
import type { Recipe } from './recipe.ts';
import { sectorVotes } from './sector-votes/recipe.ts';
import { significantMoves } from './significant-moves/recipe.ts';
import { cartRules } from './tree-slides/cart-rules.ts';
import { roughHhmm } from './tree-slides/rough-hhmm.ts';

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

interface OptionSummary {
  readonly type?: string;
  readonly default?: unknown;
  readonly description?: string;
  readonly items?: OptionSummary;
}

/** A recipe's options, each as its JSON Schema. */
export function optionsOf(name: string): Record<string, OptionSummary> {
  const { properties = {} } = z.toJSONSchema(recipeNamed(name).options, { io: 'input', unrepresentable: 'any' });
  return properties as Record<string, OptionSummary>;
}

function readAs(text: string, { type, items = {} }: OptionSummary = {}): unknown {
  if (type === 'array') return text.split(',').map((item) => readAs(item.trim(), items));
  if (type === 'boolean') return { true: true, false: false }[text.toLowerCase()] ?? text;
  return type === 'number' || type === 'integer' ? Number(text) : text;
}

/** Options as typed, each read as its own type, so that a ticker such as 0700 stays text. */
export function settingsFrom(name: string, typed: Readonly<Record<string, string>>): Record<string, unknown> {
  const known = optionsOf(name);
  return Object.fromEntries(Object.entries(typed).map(([option, text]) => [option, readAs(text, known[option])]));
}
