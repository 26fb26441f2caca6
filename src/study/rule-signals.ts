import { withCallsFromScores } from '../backtest/signal-edits.ts';
import { InputError } from '../core/input-error.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { byRow, layRows } from '../dataset/rows.ts';
import { BUY, HOLD, SELL, type Signals } from '../forecast/signals.ts';
import { extraColumnsOf } from '../formula/columns.ts';
import { FormulaEvaluator } from '../formula/evaluator.ts';
import { type Formula, type FormulaOptions, parseFormula } from '../formula/parse.ts';
import type { Market } from '../market/market.ts';

export interface Rule {
  readonly entry: Formula;
  readonly exit?: Formula;
}

interface RuleText {
  readonly rule: string;
  readonly exit?: string;
}

export function parseRule(market: Market, text: RuleText, parameters?: FormulaOptions['parameters']): Rule {
  const parse = (formula: string) => parseFormula(formula, { columns: extraColumnsOf(market), parameters });
  const entry = parse(text.rule);
  if (text.exit === undefined) return { entry };
  const exit = parse(text.exit);
  const number = [entry, exit].find(({ isCondition }) => !isCondition);
  if (!number) return { entry, exit };
  throw new InputError(
    `A rule and its exit must both be true or false, but "${number.text}" gives a number. Compare it with something, such as "> 0".`,
  );
}

/** The signal for a condition's value and its exit's, each 1, 0 or NaN. Where both are true, the exit wins. */
export function callOf(entry: number, exit = 1 - entry): number {
  if (exit === 1) return SELL;
  if (entry === 1) return BUY;
  return entry === 0 ? HOLD : NaN;
}

/** A row for each close at which the rule is known. A rule that gives a number is a score. */
export function signalsOfRule(
  market: Market,
  { entry, exit }: Rule,
  evaluator = new FormulaEvaluator(market),
): Signals {
  const rows = layRows(market, Math.max(entry.warmUp, exit?.warmUp ?? 0));
  const valuesOf = (formula: Formula) => {
    const columns = evaluator.evaluate(formula);
    return byRow(rows, (_stock, index) => columns[index]);
  };
  const [entries, exits] = [valuesOf(entry), exit && valuesOf(exit)];
  const values = entry.isCondition ? entries.map((value, row) => callOf(value, exits?.[row])) : entries;
  const known = positionsWhere(values.length, (row) => Number.isFinite(values[row]));
  const [day, stock, said] = [pick(rows.day, known), pick(rows.stock, known), pick(values, known)];
  if (entry.isCondition) return { day, stock, signal: new Int8Array(said) };
  return withCallsFromScores({ day, stock, signal: new Int8Array(day.length), score: said });
}

/** The signals of a formula, as `backtest` takes them. */
export const ruleSignals = (market: Market, rule: string, exit?: string): Signals =>
  signalsOfRule(market, parseRule(market, { rule, exit }));
