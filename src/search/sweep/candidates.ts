import { InputError } from '../../core/input-error.ts';
import { extraColumnsOf } from '../../formula/columns.ts';
import { FormulaError } from '../../formula/error.ts';
import { withParameterValues } from '../../formula/parse.ts';
import type { Market } from '../../market/market.ts';
import { parseRule, type RuleText, warmUpOf } from '../../study/rule-signals.ts';
import { combinationsOf, type Grid, type Values, valuesInWords } from './grid.ts';

/** One combination, and the rule with those numbers in place of its names. */
export interface CandidateRule extends RuleText {
  readonly values: Values;
  readonly warmUp: number;
}

function candidateOf(market: Market, text: RuleText, values: Values): CandidateRule {
  const { entry, exit } = parseRule(market, text, values);
  const used = [...entry.parameters, ...(exit?.parameters ?? [])];
  const unused = Object.keys(values).find((name) => !used.includes(name));
  if (unused !== undefined) {
    throw new InputError(
      `The sweep tries values of "${unused}", but the rule does not use that name. Write it in place of a number, or leave it out.`,
    );
  }
  const written = (formula: string) =>
    withParameterValues(formula, { parameters: values, columns: extraColumnsOf(market) });
  return {
    values,
    rule: written(text.rule),
    exit: text.exit === undefined ? undefined : written(text.exit),
    warmUp: warmUpOf({ entry, exit }),
  };
}

/** Checks the rule with every combination, so that a bad one is refused before any is traded. */
export function candidatesOf(market: Market, text: RuleText, grid: Grid): CandidateRule[] {
  return combinationsOf(grid).map((values) => {
    try {
      return candidateOf(market, text, values);
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
      const context = error.reason.startsWith('Nothing is called')
        ? 'To try values for that name, add it to `sweep` as well.'
        : `This is with ${valuesInWords(values)}.`;
      error.message += `\n${context}`;
      throw error;
    }
  });
}
