import fc from 'fast-check';
import { EigenvalueDecomposition } from 'ml-matrix';
import { expect, test } from 'vitest';
import { largestEigenvalue } from '../../src/core/numeric/eigenvalue.ts';
import { Random } from '../../src/core/numeric/random.ts';

test('the largest eigenvalue is that of a full decomposition, zeros and repeats included', () => {
  const property = fc.property(fc.integer({ min: 1, max: 9 }), fc.nat(), fc.boolean(), (size, seed, isSparse) => {
    const random = new Random(seed);
    const draw = () => (isSparse ? Math.trunc(random.normal()) : random.normal());
    const drawn = Array.from({ length: size }, () => Array.from({ length: size }, draw));
    const rows = drawn.map((row, i) => row.map((cell, j) => (j < i ? drawn[j][i] : cell)));
    const expected = Math.max(...new EigenvalueDecomposition(rows).realEigenvalues);
    expect(largestEigenvalue(Float64Array.from(rows.flat()), size)).toBeCloseTo(expected, 11);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
