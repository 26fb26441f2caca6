import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FUNCTION_NAMES, functionNamed } from '../../src/formula/catalog.ts';
import { FormulaError } from '../../src/formula/error.ts';
import { FormulaEvaluator } from '../../src/formula/evaluator.ts';
import { parseFormula } from '../../src/formula/parse.ts';
import { betweenDays, withOtherFuture } from '../../src/study/audit/altered-markets.ts';
import { simulatedMarket } from '../support/market.ts';

const DAYS = 70;
const simulated = simulatedMarket({ stocks: 4, bars: DAYS, turnover: 0.5 });
const market = {
  ...simulated,
  stocks: simulated.stocks.map((stock, i) => ({
    ...stock,
    closesAt: i % 2 ? 6 : 21,
    member: stock.member.map((_, bar) => +((bar + 5 * i) % 23 > 2)),
    extras: { pe: stock.close.map((close, bar) => (bar % 17 === i ? NaN : close - stock.close[0])) },
  })),
};
const parse = (text) => parseFormula(text, { columns: ['pe'] });

function optionOf({ name, default: usual }) {
  if (name === 'fraction' || usual % 1 > 0) return fc.constantFrom(0.1, 0.5, 1);
  return name === 'slow' ? fc.integer({ min: 6, max: 9 }) : fc.integer({ min: 2, max: 5 });
}

/** Valid formulas, from the whole table of functions. */
function formulasUpTo(depth) {
  const leaf = fc.constantFrom('open', 'high', 'low', 'close', 'volume', 'pe');
  if (depth === 0) return leaf;
  const inner = formulasUpTo(depth - 1);
  const joined = (side, ...signs) =>
    fc.tuple(side, fc.constantFrom(...signs), side).map((words) => `(${words.join(' ')})`);
  const comparison = joined(inner, '<', '>=', '=', '!=');
  const condition = fc.oneof(comparison, joined(comparison, 'and', 'or', 'and not'));
  const calls = FUNCTION_NAMES.map(functionNamed).map(({ name, group, inputs, options = [], lines }) => ({
    weight: group === 'across stocks' ? 8 : 1,
    arbitrary: fc
      .tuple(
        fc.constantFrom(...(lines?.().length ? lines().map((line) => `.${line}`) : [''])),
        ...inputs.map((input) => (input === 'condition' ? condition : inner)),
        ...options.map(optionOf),
      )
      .map(([line, ...args]) => `${name}(${args.join(', ')})${line}`),
  }));
  return fc.oneof(
    { arbitrary: fc.oneof(...calls), weight: 6 },
    leaf,
    condition,
    joined(inner, '+', '-', '*', '/', '^'),
  );
}

const valid = formulasUpTo(3).filter((text) => text.length <= 2000);

function valuesBySymbol(prices, formula) {
  const values = new FormulaEvaluator(prices).evaluate(formula);
  return new Map(prices.stocks.map(({ symbol }, i) => [symbol, values[i]]));
}

test('later bars, and later closes of the same date, never change earlier values', () => {
  const property = fc.property(valid, fc.nat(DAYS - 1), fc.constantFrom(6, 21), (text, day, hour) => {
    const formula = parse(text);
    const whole = valuesBySymbol(market, formula);
    for (const other of [withOtherFuture(market, { day, hour }), betweenDays(market, 0, day + 1)]) {
      const values = valuesBySymbol(other, formula);
      for (const { symbol, day: days, closesAt } of other.stocks) {
        const known = days.filter((at) => at < day || (at === day && closesAt <= hour)).length;
        expect(values.get(symbol).slice(0, known)).toEqual(whole.get(symbol).slice(0, known));
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test('a shared cache and reused arrays change no value and no price, and a condition is only ever 1, 0 or unknown', () => {
  const before = structuredClone(market);
  const shared = new FormulaEvaluator(market);
  const reused = shared.evaluate(parse('close'));
  const property = fc.property(valid, (text) => {
    const formula = parse(text);
    const values = shared.evaluate(formula, reused);
    expect(values).toEqual(new FormulaEvaluator(market, { maxCacheBytes: 1 }).evaluate(formula));
    const isAllowed = (value) => Number.isNaN(value) || !formula.isCondition || value === 0 || value === 1;
    expect(values.every((column) => column.every(isAllowed))).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
  expect(market).toEqual(before);
});

test('any text is either evaluated or refused at a place within it', () => {
  const signs =
    '( ) [ ] { } , . ? ?. : ; " \' ` \\ % $ = < > ! ~ & | + - * / ^ ≥ and or not if true null this 0 1 -1 2.5 1e999 1e';
  const token = fc.constantFrom(...signs.split(' '), ' ', '\n', 'close', 'sma(', 'macd()', 'lag(', '__proto__');
  const damaged = fc
    .tuple(formulasUpTo(2), fc.nat(60), fc.nat(4), token)
    .map(([text, at, count, inserted]) => text.slice(0, at) + inserted + text.slice(at + count));
  const evaluator = new FormulaEvaluator(market);
  const property = fc.property(fc.oneof(damaged, fc.string({ unit: token }), fc.string({ unit: 'binary' })), (text) => {
    try {
      evaluator.evaluate(parse(text));
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
      expect(error.start).toBeLessThan(error.end);
      expect(error.start).toBeLessThanOrEqual(text.length);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 6000 });
});
