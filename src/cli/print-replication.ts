import type { Replication } from '../commands/replicate.ts';
import { recipes } from '../recipes/registry.ts';
import { optionsOf } from '../recipes/settings.ts';
import { print, printDataWarnings, printJson } from './output.ts';
import { printDocument } from './print-document.ts';
import { table } from './table.ts';

const ROWS_SHOWN = 25;

export function printRecipes(json?: boolean): void {
  const listed = recipes.map(({ name, title, source, needs }) => ({ name, title, source, needs }));
  const rows = listed.map(({ name, title }) => [name, title]);
  if (json) printJson({ recipes: listed });
  else print(`${table(['Recipe', 'Study'], rows, [0, 1])}\n\nRun one with: treecast replicate RECIPE PRICES`);
}

export function printRecipeOptions(name: string, json?: boolean): void {
  const options = optionsOf(name);
  const rows = Object.entries(options).map(([option, { default: usual = '', description = '' }]) => [
    option,
    Array.isArray(usual) && usual.length > 4 ? `${usual.slice(0, 3)},...` : String(usual),
    description.replaceAll('`', ''),
  ]);
  if (json) printJson({ options });
  else print(`${table(['Option', 'Default', 'Meaning'], rows, [0, 1, 2])}\n\nChange one with --set OPTION=VALUE`);
}

export function printReplication(replication: Replication, json?: boolean): void {
  const { document, forecasts, studyPrices, ...summary } = replication;
  printDataWarnings(summary.warnings);
  if (json) printJson(summary);
  else printDocument(document, summary.folder, ROWS_SHOWN);
}
