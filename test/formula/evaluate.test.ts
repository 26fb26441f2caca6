import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { formulaFunctions } from '../../src/formula/catalog.ts';
import { FormulaEvaluator } from '../../src/formula/evaluator.ts';
import { OPERATIONS } from '../../src/formula/operations.ts';
import { parseFormula } from '../../src/formula/parse.ts';
import * as registry from '../../src/indicators/registry.ts';
import { marketOfCloses, simulatedMarket } from '../support/market.ts';
import { valuesOf, valuesOn } from './support.ts';

const market = simulatedMarket({ stocks: 3, bars: 300 });
const _ = NaN;

test.each([
  ['(a + b) * a - b / 2', { a: [1, 2, _], b: [4, 6, 1] }, [3, 13, _]],
  ['(a + b) * (a - b) - (a * b + sum((a + 1) * (b + 1), 1))', { a: [1, 3], b: [2, 1] }, [-11, -3]],
  ['a / b', { a: [1, 0, 3], b: [0, 0, 2] }, [_, _, 1.5]],
  ['log(a) + sqrt(a)', { a: [1, 0, -1] }, [1, _, _]],
  ['a ^ 0', { a: [2, _] }, [1, _]],
  ['greatest(a, b) * 10 + least(a, b)', { a: [1, 5, 2, _], b: [3, 4, 2, 1] }, [31, 54, 22, _]],
  ['abs(a) * 10 + sign(a)', { a: [-2, 0, 3] }, [19, 0, 31]],
  ['round(a) * 100 + floor(a) * 10 + ceil(a)', { a: [1.5, 2.2] }, [212, 223]],
  ['fillna(a, 7)', { a: [1, _] }, [1, 7]],
  ['a != 2', { a: [1, 2, _] }, [1, 0, _]],
  ['a >= 2', { a: [1, 2, 3, _] }, [0, 1, 1, _]],
  ['if(a > 0, b, 9)', { a: [1, 0, _, 0], b: [5, 5, 5, _] }, [5, 9, _, 9]],
  ['a[2]', { a: [1, 2, 3, 4] }, [_, _, 1, 2]],
  ['returns(a)', { a: [4, 6, 3] }, [_, 0.5, -0.5]],
  ['crossover(a + 0, 2)', { a: [3, 1, 3, 3, 2, 3, _, 3] }, [_, 0, 1, 0, 0, 1, _, _]],
  ['crossunder(a, 2)', { a: [3, 1, 1, 3, 2, 1] }, [_, 1, 0, 0, 0, 1]],
  ['any(a > 0, 2)', { a: [1, 1, 0, 0] }, [_, 1, 1, 0]],
  ['all(a > 0, 2)', { a: [1, 1, 0, 0] }, [_, 1, 0, 0]],
  ['barsSince(a > 0)', { a: [0, 1, 0, 0, _, 0, 1] }, [_, 0, 1, 2, _, _, 0]],
])('%s, worked by hand', (text, columns, expected) => {
  expect(valuesOf(text, columns)).toEqual(expected);
});

describe('unknown', () => {
  const pairs = { a: [1, 1, 1, 0, 0, 0, _, _, _], b: [1, 0, _, 1, 0, _, 1, 0, _] };

  test('follows three-valued logic', () => {
    expect(valuesOf('a > 0 and b > 0', pairs)).toEqual([1, 0, _, 0, 0, 0, _, 0, _]);
    expect(valuesOf('a > 0 or b > 0', pairs)).toEqual([1, 1, 1, 1, 0, _, 1, _, _]);
    expect(valuesOf('not b > 0', pairs).slice(0, 3)).toEqual([0, 1, _]);
  });

  test('covers the whole warm-up, even where one side could decide', () => {
    expect(valuesOf('a > 0 or sma(a, 3) > 0', { a: [1, 1, 1] })).toEqual([_, _, 1]);
    expect(valuesOf('a < 0 and sma(a, 3) > 0', { a: [1, 1, 1] })).toEqual([_, _, 0]);
  });

  test('stands for a column that one stock lacks, or that begins late', () => {
    const [first, second, third] = market.stocks;
    const stocks = [
      first,
      { ...second, has: { ...second.has, range: false } },
      { ...third, begins: { range: third.time[2] } },
    ];
    const starts = valuesOn({ ...market, stocks }, 'high >= low').map((values) => values.slice(0, 3));
    expect(starts).toEqual([
      [1, 1, 1],
      [_, _, _],
      [_, _, 1],
    ]);
  });

  test('is an error where no stock has the column', () => {
    const evaluator = new FormulaEvaluator(marketOfCloses({ A: [1, 1.01] }));
    expect(() => evaluator.evaluate(parseFormula('obv()'))).toThrow('The prices have no volume, which "obv()" reads');
    expect(() => evaluator.evaluate(parseFormula('pe', { columns: ['pe'] }))).toThrow('no column "pe"');
  });
});

describe('a rolling statistic is that of each window taken alone', () => {
  const total = (xs) => xs.reduce((sum, x) => sum + x, 0);
  const mean = (xs) => total(xs) / xs.length;
  const cov = (xs, ys) => total(xs.map((x, i) => (x - mean(xs)) * (ys[i] - mean(ys)))) / (xs.length - 1);
  const corr = (xs, ys) => cov(xs, ys) / Math.sqrt(cov(xs, xs) * cov(ys, ys));
  const steps = (xs) => xs.map((_, i) => i);
  const slope = (xs) => cov(xs, steps(xs)) / cov(steps(xs), steps(xs));
  const quantile = (fraction) => (xs) => {
    const sorted = xs.toSorted((a, b) => a - b);
    const at = fraction * (xs.length - 1);
    return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
  };
  const twins = {
    'sum(x, n)': total,
    'mean(x, n)': mean,
    'std(x, n)': (xs) => Math.sqrt(cov(xs, xs)),
    'max(x, n)': (xs) => Math.max(...xs),
    'min(x, n)': (xs) => Math.min(...xs),
    'argmax(x, n)': (xs) => 1 + xs.indexOf(Math.max(...xs)),
    'argmin(x, n)': (xs) => 1 + xs.indexOf(Math.min(...xs)),
    'median(x, n)': quantile(0.5),
    ...Object.fromEntries([0, 0.2, 0.75, 1].map((fraction) => [`quantile(x, n, ${fraction})`, quantile(fraction)])),
    'rank(x, n)': (xs) => (1 + total(xs.map((x) => +(x < xs.at(-1)) + +(x <= xs.at(-1))))) / 2 / xs.length,
    'corr(x, y, n)': corr,
    'cov(x, y, n)': cov,
    'slope(x, n)': slope,
    'rSquared(x, n)': (xs) => corr(xs, steps(xs)) ** 2,
    'residual(x, n)': (xs) => xs.at(-1) - mean(xs) - (slope(xs) * (xs.length - 1)) / 2,
  };
  const cell = fc.integer({ min: -9, max: 9 }).map((value) => value / 4);
  const rows = fc.array(fc.tuple(fc.oneof({ arbitrary: cell, weight: 30 }, fc.constant(NaN)), cell), {
    minLength: 1,
    size: 'medium',
  });

  test.each(Object.entries(twins))('%s', (text, ofWindow) => {
    const min = /^(std|co|slope|rSq|res)/.test(text) ? 2 : 1;
    const property = fc.property(rows, fc.integer({ min, max: 12 }), (pairs, n) => {
      const [x, y] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      const expected = x.map((_, i) => {
        const [xs, ys] = [x, y].map((column) => column.slice(i - n + 1, i + 1));
        const value = i < n - 1 || xs.includes(NaN) ? NaN : ofWindow(xs, ys);
        return Number.isNaN(value) ? NaN : expect.closeTo(value, 10);
      });
      expect(valuesOf(text.replace(', n', `, ${n}`), { x, y })).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

test('every line of every indicator is that of the library', () => {
  const [stock] = market.stocks;
  const offered = formulaFunctions().filter(({ group }) => group === 'indicators');
  expect(offered.map(({ name }) => name).sort()).toEqual(Object.keys(registry).sort());
  for (const [name, indicator] of Object.entries(registry)) {
    const result = indicator(indicator.columns ? stock : stock.close);
    const lines = result instanceof Float64Array ? [['', result]] : Object.entries(result);
    for (const [line, values] of lines) {
      const text = `${name}(${Object.values(indicator.defaults)})${line && `.${line}`}`;
      expect(valuesOn(market, text)[0], text).toEqual([...values.fill(NaN, 0, indicator.warmUp())]);
    }
  }
});

describe('across stocks', () => {
  const four = marketOfCloses({ A: [10, 10], B: [20, 20], C: [20, 21], D: [50, 51] });
  const changed = (symbol, changes) => ({
    ...four,
    stocks: four.stocks.map((stock) => (stock.symbol === symbol ? { ...stock, ...changes } : stock)),
  });
  const firstBars = (prices, text) => valuesOn(prices, text).map(([value]) => value);

  test('ties share their rank, and an unknown value counts for nothing', () => {
    expect(firstBars(four, 'csRank(close)')).toEqual([1 / 8, 4 / 8, 4 / 8, 7 / 8]);
    expect(firstBars(four, 'csMean(close)')).toEqual([25, 25, 25, 25]);
    expect(firstBars(four, 'csRank(log(close - 10))')).toEqual([_, 2 / 6, 2 / 6, 5 / 6]);
  });

  test('a stock outside the universe moves no other, and is ranked as if it had joined', () => {
    const prices = changed('A', { member: Uint8Array.of(0, 1) });
    expect(firstBars(prices, 'csRank(close)')).toEqual([1 / 8, 2 / 6, 2 / 6, 5 / 6]);
    expect(firstBars(prices, 'csMean(close)')).toEqual([30, 30, 30, 30]);
  });

  test('an exchange that closes later is not seen by those before it', () => {
    const prices = changed('A', { closesAt: 23 });
    expect(firstBars(prices, 'csMean(close)')).toEqual([25, 30, 30, 30]);
    expect(firstBars(prices, 'csMean(close - csMean(close))')).toEqual([-15 / 4, 0, 0, 0]);
  });
});

describe('the cache', () => {
  const sweep = [5, 10].flatMap((fast) =>
    [20, 30, 40].map((slow) =>
      parseFormula('sma(close, fast) > sma(close, slow) and csRank(volume) > 0.2', { parameters: { fast, slow } }),
    ),
  );

  test('computes a shared part once for each stock', () => {
    const sma = vi.spyOn(OPERATIONS.sma, 'compute');
    const evaluator = new FormulaEvaluator(market);
    for (const formula of sweep) evaluator.evaluate(formula);
    expect(sma).toHaveBeenCalledTimes(5 * 3);
    sma.mockRestore();
  });

  test.each([1, 10_000])('stays within %d bytes, with the same results', (maxCacheBytes) => {
    const small = new FormulaEvaluator(market, { maxCacheBytes });
    for (const formula of sweep) {
      expect(small.evaluate(formula)).toEqual(new FormulaEvaluator(market).evaluate(formula));
      expect(small.cacheBytes).toBeLessThanOrEqual(maxCacheBytes);
    }
  });

  test.each(['close', 'sma(close, 5)', 'macd(close).signal', '1', 'lag(close, 0) + 1'])(
    'the values of %s belong to the caller',
    (text) => {
      const evaluator = new FormulaEvaluator(market);
      const expected = valuesOn(market, text);
      for (const values of evaluator.evaluate(parseFormula(text))) values.fill(-1);
      expect(evaluator.evaluate(parseFormula(text)).map((values) => [...values])).toEqual(expected);
    },
  );
});
