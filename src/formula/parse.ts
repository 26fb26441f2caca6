// Checks a syntax tree against the known names. Names are looked up in maps and lists, and text is never run as code.
import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import type { Bars, OptionalColumn } from '../market/market.ts';
import { type Checker, checkCall, type Identifier } from './calls.ts';
import { FUNCTION_NAMES, functionNamed, nameKey, signatureOf } from './catalog.ts';
import { BAR_COLUMNS, NEEDS } from './columns.ts';
import { FormulaError } from './error.ts';
import { barColumn, call, constant, type Expression, extraColumn, partsOf } from './expression.ts';
import type { FormulaFunction } from './functions.ts';
import type { OperationName } from './operations.ts';
import { MAX_LENGTH, parseSyntax, type Syntax, spanOf } from './syntax.ts';

export interface FormulaOptions {
  /** The values of free names, such as `fast` in `sma(close, fast)`. */
  readonly parameters?: Readonly<Record<string, number>>;
  /** The names of the user's own columns and other series: `extraColumnsOf(market)`. */
  readonly columns?: readonly string[];
}

/** A checked formula. It is plain data, so it can be sent to a worker. */
export interface Formula {
  readonly text: string;
  /** Whether it gives true (1) or false (0), and so can be a rule. Unknown is NaN. */
  readonly isCondition: boolean;
  /** How many of a stock's first bars have no value. */
  readonly warmUp: number;
  /** What it reads that prices may lack. */
  readonly needs: readonly OptionalColumn[];
  /** Those of the given columns and parameters that it uses. */
  readonly columns: readonly string[];
  readonly parameters: readonly string[];
  readonly expression: Expression;
}

/** `a < b < c` and `returns(x)` use an argument twice, so nesting them doubles the work at each level. */
const MAX_KEY_LENGTH = 20 * MAX_LENGTH;

type Operator = (a: Expression, b: Expression) => Expression;
type Binary = Extract<Syntax, { type: 'BinaryExpression' }>;

const operator =
  (operation: OperationName): Operator =>
  (a, b) =>
    call(operation, [a, b]);

const COMPARISONS: Readonly<Record<string, Operator>> = {
  '<': operator('less'),
  '<=': operator('lessOrEqual'),
  '>': (a, b) => call('less', [b, a]),
  '>=': (a, b) => call('lessOrEqual', [b, a]),
  '==': operator('equal'),
  '!=': (a, b) => call('not', [call('equal', [a, b])]),
};
const CONNECTIVES: Readonly<Record<string, Operator>> = { '&&': operator('and'), '||': operator('or') };
const ARITHMETIC: Readonly<Record<string, Operator>> = {
  '+': operator('add'),
  '-': operator('subtract'),
  '*': operator('multiply'),
  '/': operator('divide'),
  '**': operator('power'),
};

/** `a < b <= c` as its operands and the operators between them. */
function comparisonChain({ left, operator, right }: Binary): { operands: Syntax[]; operators: string[] } {
  const [before, after] = [left, right].map((side) =>
    side.type === 'BinaryExpression' && side.operator in COMPARISONS && !side.isBracketed
      ? comparisonChain(side)
      : { operands: [side], operators: [] },
  );
  return {
    operands: [...before.operands, ...after.operands],
    operators: [...before.operators, operator, ...after.operators],
  };
}

/** The name as typed, or else in another letter case. */
const matching = (typed: string, names: readonly string[]) =>
  names.find((name) => name === typed) ?? names.find((name) => name.toLowerCase() === typed.toLowerCase());

class FormulaChecker implements Checker {
  /** The parameter at each place that names one. */
  readonly usedParameters = new Map<Syntax, string>();
  readonly #text: string;
  readonly #parameters: Readonly<Record<string, number>>;
  readonly #columns: readonly string[];
  /** A call's first argument is checked once to tell whether it is an input or an option, and again as that. */
  readonly #checked = new Map<Syntax, Expression>();

  constructor(text: string, { parameters = {}, columns = [] }: FormulaOptions) {
    this.#text = text;
    this.#parameters = parameters;
    this.#columns = columns;
  }

  check(syntax: Syntax): Expression {
    const expression = this.#checked.get(syntax) ?? this.#expressionOf(syntax);
    this.#checked.set(syntax, expression);
    if (expression.kind === 'constant' && !Number.isFinite(expression.value))
      this.fail('This has no finite value.', syntax);
    if (expression.key.length > MAX_KEY_LENGTH) this.fail('This repeats its parts too often. Simplify it.', syntax);
    return expression;
  }

  requireCondition(expression: Expression, at: Syntax): Expression {
    if (expression.isCondition) return expression;
    this.fail('This is a number, where true or false is needed. Compare it with something, such as "> 0".', at);
  }

  fail(reason: string, at: Syntax): never {
    throw new FormulaError(reason, this.#text, spanOf(at));
  }

  #condition(syntax: Syntax): Expression {
    return this.requireCondition(this.check(syntax), syntax);
  }

  #expressionOf(syntax: Syntax): Expression {
    switch (syntax.type) {
      case 'Literal':
        if (typeof syntax.value === 'number') return constant(syntax.value);
        return typeof syntax.value === 'string'
          ? this.#quoted(syntax.value, syntax)
          : this.#named(`${syntax.value}`, syntax);
      case 'Identifier':
        // Qlib writes $close.
        return this.#named(syntax.name.replace(/^\$/, ''), syntax);
      case 'UnaryExpression':
        if (syntax.operator === '!') return call('not', [this.#condition(syntax.argument)]);
        return call('subtract', [constant(0), this.check(syntax.argument)]);
      case 'BinaryExpression':
        return this.#binary(syntax);
      case 'ConditionalExpression':
        return this.#shorthand('if', syntax, syntax.test, syntax.consequent, syntax.alternate);
      case 'CallExpression':
        return checkCall(this.#function(syntax.callee), { whole: syntax, args: syntax.arguments }, this);
      case 'MemberExpression': {
        const { object, property, computed } = syntax;
        if (computed) return this.#shorthand('lag', syntax, object, property);
        if (object.type !== 'CallExpression')
          this.fail(
            'A dot picks a line of an indicator, as in macd(close).signal. Put a column name that has a dot in quotes.',
            syntax,
          );
        const site = { whole: syntax, args: object.arguments, line: property as Identifier };
        return checkCall(this.#function(object.callee), site, this);
      }
      default:
        this.fail('A formula cannot hold this. Group with round brackets, and put a column name in quotes.', syntax);
    }
  }

  #shorthand(name: string, whole: Syntax, ...args: Syntax[]): Expression {
    return checkCall(functionNamed(name) as FormulaFunction, { whole, args }, this);
  }

  #binary(syntax: Binary): Expression {
    const { left, operator, right } = syntax;
    if (operator in ARITHMETIC) return ARITHMETIC[operator](this.check(left), this.check(right));
    if (operator in CONNECTIVES) return CONNECTIVES[operator](this.#condition(left), this.#condition(right));
    const { operands, operators } = comparisonChain(syntax);
    const values = operands.map((operand) => this.check(operand));
    return operators.map((sign, i) => COMPARISONS[sign](values[i], values[i + 1])).reduce(CONNECTIVES['&&']);
  }

  #function(callee: Syntax): FormulaFunction {
    if (callee.type === 'MemberExpression' && !callee.computed) {
      this.fail('Write a function first, with its input inside the brackets, as in lag(close, 1).', callee.property);
    }
    if (callee.type !== 'Identifier') this.fail('Only a function takes brackets. To multiply, write *.', callee);
    const { name } = callee;
    const cure = () =>
      matching(name, BAR_COLUMNS) ? `For an earlier bar, write lag(${name}, 1).` : suggest(name, FUNCTION_NAMES);
    return functionNamed(name) ?? this.fail(`No function is called "${name}". ${cure()}`, callee);
  }

  #named(name: string, at: Syntax): Expression {
    const truth = ['false', 'true'].indexOf(name.toLowerCase());
    if (truth >= 0) return constant(truth, true);
    const parameter = matching(name, Object.keys(this.#parameters));
    if (parameter !== undefined) {
      this.usedParameters.set(at, parameter);
      return constant(this.#parameters[parameter]);
    }
    const column = matching(name, BAR_COLUMNS) as keyof Bars | undefined;
    if (column) return barColumn(column);
    const entry = matching(name, this.#columns) === undefined && functionNamed(name);
    if (entry) this.fail(`${name} is a function. Write ${signatureOf(entry)}.`, at);
    return this.#quoted(name, at);
  }

  /** In quotes, a name may hold any character, and the user's own column goes before a bar's of the same name. */
  #quoted(name: string, at: Syntax): Expression {
    const extra = matching(name, this.#columns);
    if (extra !== undefined) return extraColumn(extra);
    const column = matching(name, BAR_COLUMNS) as keyof Bars | undefined;
    return column ? barColumn(column) : this.fail(`Nothing is called "${name}". ${this.#cureFor(name)}`, at);
  }

  #cureFor(name: string): string {
    if (nameKey(name).startsWith('adj')) return 'Write close, which is already adjusted for splits and dividends.';
    const [, stem = '', period] = /^(\D+)(\d+)$/.exec(name) ?? [];
    const entry = functionNamed(stem);
    if (entry) return `Did you mean ${entry.name}(${entry.inputs.length > 1 ? '' : 'close, '}${period})?`;
    return suggest(name, [...BAR_COLUMNS, ...Object.keys(this.#parameters), ...this.#columns]);
  }
}

function checkParameters({ parameters = {} }: FormulaOptions): void {
  for (const [name, value] of Object.entries(parameters)) {
    if (matching(name, BAR_COLUMNS))
      throw new InputError(`A parameter cannot be called "${name}", as a column is. Rename it.`);
    if (!Number.isFinite(value)) throw new InputError(`The parameter "${name}" must be a finite number.`);
  }
}

/** Checks a formula, or throws a `FormulaError` that points at its first fault. */
export function parseFormula(text: string, options: FormulaOptions = {}): Formula {
  if (typeof text !== 'string') throw new InputError('A formula is text, such as "close > sma(close, 200)".');
  checkParameters(options);
  const checker = new FormulaChecker(text, options);
  const expression = checker.check(parseSyntax(text));
  const parts = partsOf(expression);
  return {
    text,
    isCondition: expression.isCondition,
    warmUp: expression.warmUp,
    needs: [...new Set(parts.flatMap((part) => (part.kind === 'bars' && NEEDS[part.name]) || []))],
    columns: [...new Set(parts.flatMap((part) => (part.kind === 'extra' ? part.name : [])))],
    parameters: [...new Set(checker.usedParameters.values())],
    expression,
  };
}

/** The same formula with each parameter's value in place of its name. */
export function withParameterValues(text: string, options: Required<FormulaOptions>): string {
  const checker = new FormulaChecker(text, options);
  checker.check(parseSyntax(text));
  return [...checker.usedParameters]
    .map(([at, name]) => ({ ...spanOf(at), value: options.parameters[name] }))
    .sort((a, b) => b.start - a.start)
    .reduce(
      (rest, { start, end, value }) => rest.slice(0, start) + (value < 0 ? `(${value})` : value) + rest.slice(end),
      text,
    );
}
