export { type FunctionDescription, formulaFunctions } from './catalog.ts';
export { extraColumnsOf } from './columns.ts';
export { FormulaError, type Span } from './error.ts';
export { type EvaluatorOptions, FormulaEvaluator } from './evaluator.ts';
export { type Formula, type FormulaOptions, parseFormula } from './parse.ts';
