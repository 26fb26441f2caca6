import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByStock } from '../../src/backtest/engine/by-stock.ts';

test('it holds what a Set would, in ascending order, across the edges of its words', () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.constantFrom(0, 1, 30, 31, 32, 33, 63, 64, 95)), { maxLength: 40 });
  const property = fc.property(steps, (changes) => {
    const items = new ByStock(96);
    const twin = new Set();
    for (const [isSet, stock] of changes) {
      if (isSet) items.set({ stock });
      else items.delete(stock);
      twin[isSet ? 'add' : 'delete'](stock);
    }
    expect(items.all().map(({ stock }) => stock)).toEqual([...twin].sort((a, b) => a - b));
    expect(items.size).toBe(twin.size);
  });
  fc.assert(property, { seed: 1 });
});
