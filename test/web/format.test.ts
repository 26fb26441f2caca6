import { expect, test } from 'vitest';
import { price } from '../../src/core/format.ts';

test.each([
  [84, '84.00'],
  [2466.18, '2,466.18'],
  [9.5, '9.50'],
  [1.084216, '1.0842'],
  [0.00001234, '0.00001234'],
  [null, '–'],
])('a price of %s reads %s', (value, text) => expect(price(value)).toBe(text));
