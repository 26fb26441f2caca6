import { FormulaEvaluator } from '../../src/formula/evaluator.ts';
import { parseFormula } from '../../src/formula/parse.ts';
import { marketOfCloses } from '../support/market.ts';

/** Each stock's values, as plain arrays. */
export function valuesOn(market, text, parameters = {}) {
  const formula = parseFormula(text, { parameters, columns: Object.keys(market.stocks[0].extras) });
  return new FormulaEvaluator(market).evaluate(formula).map((values) => [...values]);
}

/** The values on one stock whose own columns are these, which may hold any number or NaN. */
export function valuesOf(text, columns) {
  const market = marketOfCloses({ A: Object.values(columns)[0].map((_, bar) => 100 + bar) });
  const extras = Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, Float64Array.from(values)]));
  return valuesOn({ ...market, stocks: [{ ...market.stocks[0], extras }] }, text)[0];
}
