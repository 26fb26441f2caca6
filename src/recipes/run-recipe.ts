import { type ComputeOptions, executorFor } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { leak, listed, type Notices } from '../core/notice.ts';
import { parseOptions } from '../core/parse-options.ts';
import type { ProgressOptions } from '../core/progress.ts';
import type { DataWarning } from '../market/market.ts';
import type { Document } from '../report/document.ts';
import type { StudyConfig } from '../study/schema.ts';
import { marketOf, type RecipeInputs, type RecipeOutput } from './recipe.ts';
import { recipeNamed } from './registry.ts';
import { recipeDocument } from './shared/document.ts';

export interface RecipeOptions extends ComputeOptions, ProgressOptions {
  /** The recipe's own switches and budgets. */
  readonly set?: Readonly<Record<string, unknown>>;
  /** Fixes every random choice. Default: 1. */
  readonly seed?: number;
}

export interface RecipeResult extends Notices, Omit<RecipeOutput, 'sections' | keyof Notices> {
  readonly recipe: string;
  readonly source: string;
  /** With the defaults filled in. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly warnings: readonly DataWarning[];
  /** The tradable variant, for `run`. */
  readonly study: StudyConfig;
  readonly document: Document;
}

/** Runs a recipe on prices already in memory. It reads and writes no files. */
export async function runRecipe(name: string, inputs: RecipeInputs, work: RecipeOptions = {}): Promise<RecipeResult> {
  const { set = {}, seed = 1, onProgress, signal } = work;
  const recipe = recipeNamed(name);
  const options = parseOptions(recipe.options, set, name);
  const market = marketOf(inputs);
  const problem = recipe.check(market, options);
  if (problem) throw new InputError(`${name} needs ${recipe.needs}. ${problem}`);

  const output = await recipe.run(inputs, options, { executor: executorFor(work), seed, onProgress, signal });
  const { sections, study = recipe.study, notices = [], ...findings } = output;
  return {
    recipe: name,
    source: recipe.source,
    options,
    ...findings,
    ...listed([...output.leaks.map((text) => leak('as-published', text)), ...notices]),
    warnings: market.warnings,
    study: { ...study, seed },
    document: recipeDocument(recipe, output),
  };
}
