import { type Cache, cached } from '../core/lazy.ts';
import { type Allocate, newColumn, type Output } from '../indicators/columns.ts';
import type { Market, Stock } from '../market/market.ts';
import { barValues } from './columns.ts';
import { CrossSection } from './cross-section.ts';
import type { Call, Expression } from './expression.ts';
import { OPERATIONS } from './operations.ts';

/** One stock to evaluate on, and where to keep what may be needed again. */
export interface Scope {
  /** The stocks that it is compared with. It need not be one of them. */
  readonly market: Market;
  readonly stock: Stock;
  readonly ofStock: Cache<Output>;
  readonly ofMarket: Cache<CrossSection>;
  /** Arrays of the stock's length that are free to be overwritten. */
  readonly scratch: Float64Array[];
  readonly allocate?: Allocate;
}

/** Among the stocks whose exchange has closed when this one's does: a later close of the same date is its future. */
function crossSectionOf(input: Expression, { market, stock, ofMarket }: Scope): CrossSection {
  return cached(ofMarket, `${stock.closesAt}h ${input.key}`, () => {
    const closed = market.stocks.filter(({ closesAt }) => closesAt <= stock.closesAt);
    const columns = closed.map((peer) =>
      evaluate(input, { market, stock: peer, ofStock: new Map(), ofMarket, scratch: [] }),
    );
    return new CrossSection(closed, columns, market.calendar.length);
  });
}

/** Elementwise results are cheaper to redo than to keep, so each is written over its first such input. */
const isElementwise = (expression: Expression): expression is Call =>
  expression.kind === 'call' && OPERATIONS[expression.operation].kind === 'elementwise';

function run({ operation: name, inputs, options }: Call, scope: Scope, into?: Float64Array): Output {
  const operation = OPERATIONS[name];
  const { stock, scratch, allocate = newColumn } = scope;
  if (operation.kind === 'elementwise') {
    const out = into ?? allocate(stock.time.length);
    const first = inputs.findIndex(isElementwise);
    const columns = inputs.map((input, i) =>
      isElementwise(input) ? run(input, scope, i === first ? out : scratch.pop()) : kept(input, scope),
    ) as Float64Array[];
    operation.compute(out, columns[0], columns[1], columns[2]);
    scratch.push(...columns.filter((_, i) => i > first && isElementwise(inputs[i])));
    return out;
  }
  // An input is kept even if it is elementwise, since windows of several lengths often read the same one.
  const columns = inputs.map((input) => kept(input, scope) as Float64Array);
  if (operation.kind === 'time-series') return operation.compute(columns, options, allocate);
  return operation.compute(crossSectionOf(inputs[0], scope), stock, columns[0]);
}

function kept(expression: Expression, scope: Scope): Output {
  const { stock, ofStock, allocate = newColumn } = scope;
  switch (expression.kind) {
    case 'bars':
      return barValues(expression.name, stock);
    case 'extra':
      return stock.extras[expression.name];
    case 'constant':
      return cached(ofStock, expression.key, () => allocate(stock.time.length).fill(expression.value));
    case 'line':
      return (kept(expression.inputs[0], scope) as Record<string, Float64Array>)[expression.name];
    case 'call':
      return cached(ofStock, expression.key, () => run(expression, scope));
  }
}

/** A value for each of the stock's bars, written to `into` if that is given. Otherwise the array may be a shared one. */
export function evaluate(expression: Expression, scope: Scope, into?: Float64Array): Float64Array {
  if (isElementwise(expression)) return run(expression, scope, into) as Float64Array;
  const values = kept(expression, scope) as Float64Array;
  into?.set(values);
  return into ?? values;
}
