// Formulas as features. In a study's list, one is written `close / sma(close, 50) - 1`, or with `name:` before it.

import { InputError } from '../../core/input-error.ts';
import type { CrossSection } from '../../formula/cross-section.ts';
import { evaluate } from '../../formula/evaluate.ts';
import { parseFormula } from '../../formula/parse.ts';
import type { Output } from '../../indicators/columns.ts';
import type { Feature } from './feature.ts';

const NAMED = /^\s*([\p{L}_][\p{L}\p{N}_ -]*?)\s*:(.*)$/su;

const stockCache = () => new Map<string, Output>();
const scratchArrays = (): Float64Array[] => [];
const marketCache = () => new Map<string, CrossSection>();

/** Without a name of its own, an entry is called by its formula. */
export function formulaIn(entry: string): { name: string; formula: string } {
  const [, name = entry.trim(), text = entry] = NAMED.exec(entry) ?? [];
  return { name, formula: text.trim() };
}

/** The feature that an entry of a study's list stands for. */
export function formulaFeature(entry: string, columns: readonly string[] = []): Feature {
  const { name, formula } = formulaIn(entry);
  const { expression, needs, warmUp } = parseFormula(formula, { columns });
  if (expression.kind === 'constant') {
    throw new InputError(
      `The feature "${entry}" is the same number on every bar. Make it read a column, such as close.`,
    );
  }
  return {
    name,
    entry,
    needs,
    warmUp,
    compute: (stock, { market, shared, marketWide, allocate }) =>
      evaluate(expression, {
        market,
        stock,
        ofStock: shared(stockCache),
        ofMarket: marketWide(marketCache),
        scratch: shared(scratchArrays),
        allocate,
      }),
  };
}

/** A lone word that is no formula, such as `paper-25`, is more likely a mistyped name, and gets that error. */
export function isFormula(entry: string, columns: readonly string[]): boolean {
  if (!/^[\p{L}\p{N}_-]+$/u.test(entry)) return true;
  try {
    parseFormula(entry, { columns });
    return true;
  } catch {
    return false;
  }
}

/** A model knows its features by name, so a formula must not take that of another feature in the list. */
export function checkFormulaNames(features: readonly Feature[]): void {
  const formulas = new Map(features.flatMap(({ name, entry }) => (entry === undefined ? [] : [[name, entry]])));
  const repeated = features.find(({ name, entry }) => formulas.has(name) && formulas.get(name) !== entry);
  if (repeated) throw new InputError(`Two features are called "${repeated.name}". Give the formula another name.`);
}
