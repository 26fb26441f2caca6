export type { Recipe, RecipeContext, RecipeFigure, RecipeInputs, RecipeOutput } from './recipe.ts';
export { recipeNamed, recipes } from './registry.ts';
export { type RecipeOptions, type RecipeResult, runRecipe } from './run-recipe.ts';
