import { withCallsFromScores } from '../backtest/signal-edits.ts';
import { InputError } from '../core/input-error.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import { byRow, layRows, type Rows } from '../dataset/rows.ts';
import { BUY, HOLD, SELL, type Signals } from '../forecast/signals.ts';
import { extraColumnsOf } from '../formula/columns.ts';
import { FormulaEvaluator } from '../formula/evaluator.ts';
import { type Formula, type FormulaOptions, parseFormula } from '../formula/parse.ts';
import type { Market } from '../market/market.ts';

export interface Rule {
  readonly entry: Formula;
  readonly exit?: Formula;
}

export interface RuleText {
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

/** Stands for NaN in a column of signals. */
const UNKNOWN = 2;

/** Writes one stock's signals to its rows, and returns how many are unknown. */
function layCalls(signal: Int8Array, rowOf: Int32Array, entries: Float64Array, exits?: Float64Array): number {
  let unknown = 0;
  for (let bar = 0; bar < rowOf.length; bar++) {
    if (rowOf[bar] < 0) continue;
    const call = callOf(entries[bar], exits === undefined ? 1 - entries[bar] : exits[bar]);
    if (Number.isNaN(call)) unknown++;
    signal[rowOf[bar]] = Number.isNaN(call) ? UNKNOWN : call;
  }
  return unknown;
}

function conditionSignals({ day, stock, rowOfBar }: Rows, entries: Float64Array[], exits?: Float64Array[]): Signals {
  const signal = new Int8Array(day.length);
  const unknown = sum(rowOfBar.map((rowOf, index) => layCalls(signal, rowOf, entries[index], exits?.[index])));
  if (unknown === 0) return { day, stock, signal };
  const known = positionsWhere(signal.length, (row) => signal[row] !== UNKNOWN);
  return { day: pick(day, known), stock: pick(stock, known), signal: pick(signal, known) };
}

function scoreSignals(rows: Rows, columns: Float64Array[]): Signals {
  const values = byRow(rows, (_stock, index) => columns[index]);
  const known = positionsWhere(values.length, (row) => Number.isFinite(values[row]));
  const [day, stock, score] = [pick(rows.day, known), pick(rows.stock, known), pick(values, known)];
  return withCallsFromScores({ day, stock, signal: new Int8Array(day.length), score });
}

/** Gives any rule's signals on those of the rows at which it is known. The rules share their indicators and memory. */
export function ruleSignalsOn(rows: Rows, evaluator = new FormulaEvaluator(rows.market)): (rule: Rule) => Signals {
  let entries: Float64Array[] | undefined;
  let exits: Float64Array[] | undefined;
  return ({ entry, exit }) => {
    entries = evaluator.evaluate(entry, entries);
    exits = exit && evaluator.evaluate(exit, exits);
    return entry.isCondition ? conditionSignals(rows, entries, exits) : scoreSignals(rows, entries);
  };
}

export const warmUpOf = ({ entry, exit }: Rule) => Math.max(entry.warmUp, exit?.warmUp ?? 0);

/** A row for each close at which the rule is known. A rule that gives a number is a score. */
export const signalsOfRule = (market: Market, rule: Rule): Signals =>
  ruleSignalsOn(layRows(market, warmUpOf(rule)))(rule);

/** The signals of a formula, as `backtest` takes them. */
export const ruleSignals = (market: Market, rule: string, exit?: string): Signals =>
  signalsOfRule(market, parseRule(market, { rule, exit }));
