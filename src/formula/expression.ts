// A checked formula as a tree of plain data, in a canonical form: `a > b` and `b < a` are the same tree.
import type { NumericOptions } from '../indicators/options.ts';
import type { Bars } from '../market/market.ts';
import { LOGIC } from './elementwise.ts';
import { OPERATIONS, type OperationName } from './operations.ts';

interface Traits {
  /** Equal for two expressions only if their values are, so it serves as a cache key. */
  readonly key: string;
  readonly warmUp: number;
  readonly isCondition: boolean;
}

export interface Call extends Traits {
  readonly kind: 'call';
  readonly operation: OperationName;
  readonly inputs: readonly Expression[];
  readonly options: NumericOptions;
}

export type Expression =
  | Call
  | (Traits & { readonly kind: 'constant'; readonly value: number })
  | (Traits & { readonly kind: 'bars'; readonly name: keyof Bars | 'time' })
  | (Traits & { readonly kind: 'extra'; readonly name: string })
  | (Traits & { readonly kind: 'line'; readonly name: string; readonly inputs: readonly [Call] });

const COMMUTATIVE: readonly OperationName[] = ['add', 'multiply', 'equal', 'and', 'or', 'greatest', 'least'];

const leaf = (key: string) => ({ key, warmUp: 0, isCondition: false });

export function constant(value: number, isCondition = false): Expression {
  return { kind: 'constant', value: value + 0, ...leaf(String(value)), isCondition };
}

export const barColumn = (name: keyof Bars | 'time'): Expression => ({ kind: 'bars', name, ...leaf(name) });

/** One of the user's own columns, or another market's series. */
export const extraColumn = (name: string): Expression => ({ kind: 'extra', name, ...leaf(JSON.stringify(name)) });

/** An operation on expressions. Arithmetic on constants is done at once, so that it can size a window. */
export function call(
  operation: OperationName,
  given: readonly Expression[],
  options: NumericOptions = {},
  isCondition = operation in LOGIC,
): Expression {
  const definition = OPERATIONS[operation];
  const inputs = COMMUTATIVE.includes(operation) && given[0].key > given[1].key ? given.toReversed() : given;
  if (definition.kind === 'elementwise' && !definition.warmUp && inputs.every((input) => input.kind === 'constant')) {
    const [a, b, c] = inputs.map(({ value }) => Float64Array.of(value));
    definition.compute(a, a, b, c);
    return constant(a[0], isCondition);
  }
  const key = `${operation}(${[...inputs.map((input) => input.key), ...Object.values(options)]})`;
  const warmUp = Math.max(...inputs.map((input) => input.warmUp)) + (definition.warmUp?.(options) ?? 0);
  return { kind: 'call', operation, inputs, options, key, warmUp, isCondition };
}

/** One output of an operation that has several. */
export function line(name: string, ...operation: Parameters<typeof call>): Expression {
  const whole = call(...operation) as Call;
  return { kind: 'line', name, inputs: [whole], key: `${whole.key}.${name}`, warmUp: whole.warmUp, isCondition: false };
}

/** The expression and all that it is made from. */
export function partsOf(expression: Expression, parts: Expression[] = []): Expression[] {
  parts.push(expression);
  if ('inputs' in expression) for (const input of expression.inputs) partsOf(input, parts);
  return parts;
}
