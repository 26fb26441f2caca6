import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { formatTimes } from '../../src/core/time.ts';
import { readPrices } from '../../src/io/prices/read-prices.ts';
import { hasSharedPrices, sharedPath } from '../support/needs.ts';

function barAt(history, i) {
  const fields = ['open', 'high', 'low', 'close', 'adjClose', 'volume'].filter((field) => history[field]);
  const date = formatTimes(history.time).at(i) + (history.isUtc ? 'Z' : '');
  return { date, ...Object.fromEntries(fields.map((field) => [field, history[field].at(i)])) };
}

const isThere = hasSharedPrices();
const expected = isThere ? JSON.parse(readFileSync(sharedPath('formats/expected.json'), 'utf8')) : {};

describe.runIf(isThere)('files as vendors write them', () => {
  it.each(Object.entries(expected.files ?? expected))(
    '%s gives its known reading',
    async (file, { symbols, symbolInFile }) => {
      const { histories } = await readPrices(sharedPath('formats/files', file));
      const read = histories.map((history) => [
        symbolInFile ? history.symbol : Object.keys(symbols)[0],
        { bars: history.time.length, first: barAt(history, 0), last: barAt(history, -1) },
      ]);
      expect(read).toHaveLength(Object.keys(symbols).length);
      expect(Object.fromEntries(read)).toEqual(symbols);
    },
  );
});
