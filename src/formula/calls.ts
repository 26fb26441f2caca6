// Matches the arguments of a call to the function's inputs and options.
import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import { nameKey, signatureOf } from './catalog.ts';
import type { Expression } from './expression.ts';
import type { FormulaFunction } from './functions.ts';
import type { Syntax } from './syntax.ts';

/** What a call needs from the checker of the whole formula. */
export interface Checker {
  check(syntax: Syntax): Expression;
  requireCondition(expression: Expression, at: Syntax): Expression;
  fail(reason: string, at: Syntax): never;
}

export type Identifier = Extract<Syntax, { type: 'Identifier' }>;

interface CallSite {
  readonly whole: Syntax;
  readonly args: readonly Syntax[];
  /** The name after the dot. */
  readonly line?: Identifier;
}

/** `signal = 5`. Only where an option may stand, since anywhere else it is a comparison. */
function asNamedOption(arg: Syntax) {
  const isNamed = arg.type === 'BinaryExpression' && arg.operator === '==' && !arg.isBracketed;
  return isNamed && arg.left.type === 'Identifier' ? { name: arg.left, value: arg.right } : undefined;
}

const usageOf = (entry: FormulaFunction) => `Write ${signatureOf(entry)}.${entry.hint ? ` ${entry.hint}` : ''}`;

/** The inputs, and how many arguments they took. `rsi(14)` and `atr(14)` leave theirs out. */
function inputsOf(entry: FormulaFunction, { whole, args }: CallSite, checker: Checker) {
  const { name, inputs: names, defaultInputs, options = [] } = entry;
  const optionName = args.length > 0 && asNamedOption(args[0])?.name.name;
  const startsWithOption = optionName && options.some((option) => nameKey(option.name) === nameKey(optionName));
  const first = args.length === 0 || startsWithOption ? undefined : checker.check(args[0]);
  if (defaultInputs && (!first || first.kind === 'constant')) return { inputs: defaultInputs, taken: 0 };
  if (!first || args.length < names.length) checker.fail(`${name} lacks an argument. ${usageOf(entry)}`, whole);
  const inputs = names.map((inputName, i) => {
    const input = i === 0 ? first : checker.check(args[i]);
    if (defaultInputs && input.kind === 'constant')
      checker.fail(`${name} lacks its ${inputName}. ${usageOf(entry)}`, args[i]);
    return inputName === 'condition' ? checker.requireCondition(input, args[i]) : input;
  });
  return { inputs, taken: names.length };
}

function optionsOf(entry: FormulaFunction, { whole, args }: CallSite, checker: Checker): Record<string, number> {
  const { name, options = [] } = entry;
  const given = new Map<string, number>();
  args.forEach((arg, i) => {
    const named = options.length > 0 ? asNamedOption(arg) : undefined;
    const option = named ? options.find((known) => nameKey(known.name) === nameKey(named.name.name)) : options[i];
    if (!option) checker.fail(`${name} has no such argument. ${usageOf(entry)}`, named?.name ?? arg);
    if (given.has(option.name)) checker.fail(`${name} is given its ${option.name} twice.`, arg);
    const expression = checker.check(named?.value ?? arg);
    const subject = `The ${option.name} of ${name} must be`;
    if (expression.kind !== 'constant') checker.fail(`${subject} a fixed number. ${usageOf(entry)}`, arg);
    const wanted = option.wanted(expression.value);
    if (wanted) checker.fail(`${subject} ${wanted}, not ${expression.value}. ${usageOf(entry)}`, arg);
    given.set(option.name, expression.value);
  });
  return Object.fromEntries(
    options.map((option) => [
      option.name,
      given.get(option.name) ??
        option.default ??
        checker.fail(`${name} lacks its ${option.name}. ${usageOf(entry)}`, whole),
    ]),
  );
}

/** With none named, the line that has the function's own name, as `macd` has. */
function lineOf(entry: FormulaFunction, { whole, line }: CallSite, checker: Checker): string | undefined {
  const lines = entry.lines?.() ?? [];
  const found = lines.find((known) => nameKey(known) === nameKey(line?.name ?? entry.name));
  if (found || (!line && lines.length === 0)) return found;
  if (!line) checker.fail(`${entry.name} has several lines. Add one after its bracket: .${lines.join(', .')}.`, whole);
  const cure = lines.length > 0 ? suggest(line.name, lines) : 'It has only one, so leave the name out.';
  checker.fail(`${entry.name} has no line called "${line.name}". ${cure}`, line);
}

export function checkCall(entry: FormulaFunction, site: CallSite, checker: Checker): Expression {
  const { inputs, taken } = inputsOf(entry, site, checker);
  const options = optionsOf(entry, { ...site, args: site.args.slice(taken) }, checker);
  const line = lineOf(entry, site, checker);
  try {
    return entry.build(inputs, options, line);
  } catch (error) {
    // An indicator has refused its options.
    if (error instanceof InputError) checker.fail(error.message, site.whole);
    throw error;
  }
}
