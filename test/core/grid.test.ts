import fc from 'fast-check';
import { expect, test } from 'vitest';
import { grid, multiplied, transposed } from '../../src/core/numeric/grid.ts';

test('a product of any shape, with a transposed side, equals the sums of its definition', () => {
  const size = fc.integer({ min: 1, max: 8 });
  const property = fc.property(size, size, size, (height, depth, width) => {
    const left = grid(
      height,
      depth,
      Float64Array.from({ length: height * depth }, (_, i) => (i * 7) % 11),
    );
    const right = grid(
      width,
      depth,
      Float64Array.from({ length: width * depth }, (_, i) => 3 - ((i * 5) % 13)),
    );
    const expected = new Float64Array(height * width);
    for (let row = 0; row < height; row++)
      for (let column = 0; column < width; column++)
        for (let k = 0; k < depth; k++)
          expected[row * width + column] += left.values[row * depth + k] * right.values[column * depth + k];
    expect(multiplied(left, transposed(right)).values).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
