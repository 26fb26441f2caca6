import { optionsOf, recipes } from '../recipes/registry.ts';
import { printJson } from './output.ts';
import { printBlocks } from './print-blocks.ts';

function printList(titles: string[], rows: string[][], hint: string): void {
  printBlocks([
    { kind: 'table', columns: titles.map((title) => ({ title })), rows },
    { kind: 'text', text: hint },
  ]);
}

export function printRecipes(json?: boolean): void {
  const listed = recipes.map(({ name, title, source, needs }) => ({ name, title, source, needs }));
  const rows = listed.map(({ name, title }) => [name, title]);
  if (json) printJson({ recipes: listed });
  else printList(['Recipe', 'Study'], rows, 'Run one with: treecast replicate RECIPE PRICES');
}

export function printRecipeOptions(name: string, json?: boolean): void {
  const options = optionsOf(name);
  const rows = Object.entries(options).map(([option, { default: usual = '', description = '' }]) => [
    option,
    Array.isArray(usual) && usual.length > 4 ? `${usual.slice(0, 3)},...` : String(usual),
    description.replaceAll('`', ''),
  ]);
  if (json) printJson({ options });
  else printList(['Option', 'Default', 'Meaning'], rows, 'Change one with --set OPTION=VALUE');
}
