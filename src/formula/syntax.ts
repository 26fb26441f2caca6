// Text to a syntax tree. jsep parses; this adds positions and the spellings that traders use.
import * as jsep from 'jsep';
import { FormulaError, type Span } from './error.ts';

export const MAX_LENGTH = 2000;
const MAX_DEPTH = 40;

export type Syntax = Partial<Span> & { isBracketed?: boolean } & (
    | { type: 'Literal'; value: number | string | boolean | null }
    | { type: 'Identifier'; name: string }
    | { type: 'UnaryExpression'; operator: '-' | '!'; argument: Syntax }
    | { type: 'BinaryExpression'; operator: string; left: Syntax; right: Syntax }
    | { type: 'ConditionalExpression'; test: Syntax; consequent: Syntax; alternate: Syntax }
    | { type: 'CallExpression'; callee: Syntax; arguments: Syntax[] }
    | { type: 'MemberExpression'; object: Syntax; property: Syntax; computed: boolean }
    | { type: 'ArrayExpression' | 'ThisExpression' }
  );

/** The methods that jsep documents for plugins, and leaves out of its types. */
declare class Jsep {
  static binaryPrecedence(operator: string): number;
  constructor(text: string);
  expr: string;
  index: number;
  get char(): string;
  gobbleSpaces(): void;
  gobbleExpression(): Syntax | false;
  gobbleBinaryExpression(): Syntax | false;
  gobbleBinaryOp(): string | false;
  gobbleToken(): Syntax | false;
  gobbleGroup(): Syntax;
  gobbleIdentifier(): Syntax;
}
const JsepParser = (jsep as unknown as { Jsep: typeof Jsep }).Jsep;

const BINARY = /(?:and|or)(?![\w$])|&&?|\|\|?|\*\*?|[<>]=|=[<>]|<>|!==?|={1,3}|[-+/^<>]/iy;
const PREFIX = /not(?![\w$])|[-+!~]/iy;

/** Other spellings of jsep's operators, whose precedence they take. */
const SPELLINGS: Readonly<Record<string, string>> = {
  and: '&&',
  '&': '&&',
  or: '||',
  '|': '||',
  '^': '**',
  '=': '==',
  '===': '==',
  '<>': '!=',
  '!==': '!=',
  '=>': '>=',
  '=<': '<=',
};

/** Signs that word processors put in. jsep would take them for letters. */
const TYPOGRAPHY: Readonly<Record<string, string>> = {
  '≥': '>=',
  '≤': '<=',
  '≠': '!=',
  '−': '-',
  '–': '-',
  '×': '*',
  '÷': '/',
  '“': '"',
};

/** The cure for text that stands where an operator should, by how it starts. */
const CURES: readonly (readonly [RegExp, string])[] = [
  [
    /^%/,
    'There is no % sign. Write 5% as 0.05 beside a fraction, such as returns(close), and as 5 beside rsi or rateOfChange.',
  ],
  [/^,/, 'A comma cannot stand here. Write numbers like 1500.25, and join conditions with "and" or "or".'],
  [/^cross/i, 'Write a crossing as crossover(a, b) or crossunder(a, b).'],
  [/^(if|then)\b/i, 'Write a choice as if(condition, a, b).'],
  [/^\)/, 'This bracket closes none.'],
];

/** A subclass, because jsep's own settings are global and the user's program may use it too. */
class Parser extends JsepParser {
  #depth = 0;
  /** An operator that binds more loosely than this ends the operand of a prefix. */
  #minPrecedence = 0;

  parseAll(): Syntax {
    const tree = this.#required(this.gobbleExpression());
    if (this.index < this.expr.length) this.throwError();
    return tree;
  }

  /** jsep calls this with its own words, which speak of JavaScript. */
  throwError(description = ''): never {
    const rest = this.expr.slice(this.index);
    if (description.startsWith('Unclosed quote')) this.#fail('A quote is not closed.');
    if (/^Expected expression|^Unexpected token/.test(description)) this.#required(false);
    if (rest[0] in TYPOGRAPHY) this.#fail(`Write ${TYPOGRAPHY[rest[0]]} in place of ${rest[0]}.`);
    const cure = CURES.find(([start]) => start.test(rest))?.[1];
    if (cure) this.#fail(cure);
    if (/^Expected :/.test(description)) this.#fail('A choice needs both values: condition ? a : b.');
    if (rest === '') this.#fail('The formula ends too early. Is a bracket still open?');
    this.#fail(`Expected an operator, such as *, > or "and", before "${/^\w+|./su.exec(rest)}".`);
  }

  override gobbleExpression() {
    return this.#nested(0, () => super.gobbleExpression());
  }

  override gobbleBinaryOp() {
    const typed = this.#peek(BINARY);
    const operator = SPELLINGS[typed] ?? typed;
    if (!typed || JsepParser.binaryPrecedence(operator) < this.#minPrecedence) return false;
    this.index += typed.length;
    return operator;
  }

  override gobbleToken() {
    const prefix = this.#peek(PREFIX);
    const start = this.index;
    const token = prefix ? this.#prefixed(prefix) : super.gobbleToken();
    return token && this.#placed(token, start);
  }

  override gobbleIdentifier() {
    const start = this.index;
    const identifier = this.#placed(super.gobbleIdentifier(), start);
    const sign = [...this.expr.slice(start, this.index)].find((character) => character in TYPOGRAPHY);
    if (!sign) return identifier;
    this.index = this.expr.indexOf(sign, start);
    this.throwError();
  }

  override gobbleGroup() {
    this.index++;
    const inner = this.#required(this.gobbleExpression());
    if (this.char !== ')') this.throwError();
    this.index++;
    return { ...inner, isBracketed: true };
  }

  /** As in Python, `not a > b` is `not (a > b)` and `-a ^ 2` is `-(a ^ 2)`. */
  #prefixed(prefix: string): Syntax {
    this.index += prefix.length;
    const isSign = prefix === '-' || prefix === '+';
    const precedence = JsepParser.binaryPrecedence(isSign ? '**' : '==');
    const argument = this.#required(this.#nested(precedence, () => this.gobbleBinaryExpression()));
    return prefix === '+' ? argument : { type: 'UnaryExpression', operator: isSign ? '-' : '!', argument };
  }

  #nested(minPrecedence: number, gobble: () => Syntax | false) {
    if (this.#depth++ > MAX_DEPTH) this.#fail(`This is nested past the limit of ${MAX_DEPTH} levels. Simplify it.`);
    const outer = this.#minPrecedence;
    this.#minPrecedence = minPrecedence;
    const syntax = gobble();
    this.#minPrecedence = outer;
    this.#depth--;
    return syntax;
  }

  #peek(pattern: RegExp): string {
    this.gobbleSpaces();
    pattern.lastIndex = this.index;
    return pattern.exec(this.expr)?.[0].toLowerCase() ?? '';
  }

  #placed(syntax: Syntax, start: number): Syntax {
    return Object.assign(syntax, { start, end: this.expr.slice(0, this.index).trimEnd().length });
  }

  #required(syntax: Syntax | false): Syntax {
    return syntax || this.#fail('Expected a value here, such as close, 20 or sma(close, 20).');
  }

  #fail(reason: string): never {
    const start = Math.min(this.index, this.expr.length);
    throw new FormulaError(reason, this.expr, { start, end: start + 1 });
  }
}

export function parseSyntax(text: string): Syntax {
  if (text.length > MAX_LENGTH) {
    const reason = `This is longer than the limit of ${MAX_LENGTH} characters. Shorten it.`;
    throw new FormulaError(reason, text, { start: MAX_LENGTH, end: text.length });
  }
  return new Parser(text.replace(/\s/g, ' ')).parseAll();
}

/** Where a node stands in the text. Those that jsep builds around others take their place from them. */
export function spanOf(syntax: Syntax): Span {
  const between = (first: Syntax, last: Syntax) => ({ start: spanOf(first).start, end: spanOf(last).end });
  const { start = 0, end } = syntax;
  if (end !== undefined) return { start, end };
  if (syntax.type === 'BinaryExpression') return between(syntax.left, syntax.right);
  if (syntax.type === 'ConditionalExpression') return between(syntax.test, syntax.alternate);
  if (syntax.type === 'MemberExpression') return between(syntax.object, syntax.property);
  return syntax.type === 'CallExpression' ? spanOf(syntax.callee) : { start, end: start + 1 };
}
