import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { argMax, countBelow } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { deriveSeed, Random } from '../../src/core/numeric/random.ts';
import { ranks } from '../../src/core/numeric/ranks.ts';
import { correlation, mean, quantiles, rankCorrelation, standardDeviation } from '../../src/core/numeric/statistics.ts';

describe('a matrix', () => {
  const x = Matrix.fromRows([
    [1, 2],
    [3, null],
    [5, 6],
  ]);

  test('a view of a view reads the original cells without copying them', () => {
    const view = Matrix.sliceRows(Matrix.pickRows(Matrix.pickRows(x, [2, 0, 1]), [2, 0, 1]), 0, 2);
    expect(view.values).toBe(x.values);
    expect([...Matrix.dense(view).values]).toEqual([3, NaN, 5, 6]);
  });

  test('ragged rows and a wrong column count are refused', () => {
    expect(() => Matrix.fromRows([[1, 2], [3]])).toThrow('Row 1 has 1 values');
    expect(() => Matrix.fromRowMajor([1, 2, 3], 2)).toThrow('do not fill rows of 2 columns');
  });
});

describe('statistics', () => {
  test('ties share their mean rank, and a missing value has none', () => {
    expect([...ranks([10, 30, NaN, 10, 20])]).toEqual([0.5, 3, NaN, 0.5, 2]);
  });

  test('quantiles interpolate between neighbours', () => {
    expect(quantiles([4, 1, NaN, 2, 3], [0, 0.25, 0.5, 1])).toEqual([1, 1.75, 2.5, 4]);
  });

  test('correlations match sums worked by hand', () => {
    expect(correlation([1, 2, 3], [1, 3, 2])).toBeCloseTo(0.5, 12);
    expect(rankCorrelation([1, 2, 3, 4], [1, 100, 10, 1000])).toBeCloseTo(0.8, 12);
    expect(correlation([1, 2, 3], [7, 7, 7])).toBeNaN();
  });

  test('searches find the first of equals', () => {
    expect(countBelow([1, 2, 2, 3], 2)).toBe(1);
    expect(argMax([9, 1, 5, 5], 1, 4)).toBe(1);
  });
});

describe('random numbers', () => {
  test('the first draws of neighbouring seeds are uniform and unrelated', () => {
    const firsts = Array.from({ length: 4000 }, (_, seed) => new Random(seed).next());
    expect(mean(firsts)).toBeCloseTo(0.5, 1);
    expect(standardDeviation(firsts)).toBeCloseTo(Math.sqrt(1 / 12), 1);
    expect(Math.abs(correlation(firsts.slice(1), firsts.slice(0, -1)))).toBeLessThan(0.05);
  });

  test('a derived seed depends on the order of its parts and on their high bits', () => {
    expect(new Set([deriveSeed(1, 2), deriveSeed(2, 1), deriveSeed(1, 2 + 2 ** 32)]).size).toBe(3);
  });
});

test('ranks agree with counting, for bunched, infinite and missing values too', () => {
  const value = fc.oneof(fc.double(), fc.integer({ min: 0, max: 5 }), fc.double({ min: 1, max: 1.001 }));
  const property = fc.property(fc.array(value, { maxLength: 120, size: 'max' }), (values) => {
    const counted = (own) =>
      values.filter((other) => other < own).length + (values.filter((other) => other === own).length - 1) / 2;
    expect([...ranks(values)]).toEqual(values.map((own) => (Number.isNaN(own) ? NaN : counted(own))));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
