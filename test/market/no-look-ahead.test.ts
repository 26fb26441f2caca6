import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/core/numeric/arrays.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { firstNegativeRow } from '../../src/market/clean/usable-rows.ts';
import { mapColumns, pickRows } from '../../src/market/rows.ts';
import { simulatePrices } from '../../src/market/simulate.ts';

const BARS = 60;
const PRICES = ['open', 'high', 'low', 'close', 'adjClose'];

function scale(raw, names, start, end, by) {
  for (const name of names) for (let bar = start; bar < Math.min(end, BARS); bar++) raw[name][bar] *= by;
}

const FAULTS = {
  strayRows: (raw, bar, size, length) => scale(raw, PRICES, bar, bar + length, size),
  newScale: (raw, bar, size) => scale(raw, PRICES, bar, BARS, size),
  badAdjustment: (raw, bar, size) => scale(raw, ['adjClose'], bar, BARS, size),
  badCell: (raw, bar, size, length) => scale(raw, [PRICES[length % 5]], bar, bar + 1, size),
  badVolume: (raw, bar, size, length) => scale(raw, ['volume'], bar, bar + length, size),
  listedSplit: (raw, bar, size) => raw.split.fill(size, bar, bar + 1),
  listedDividend: (raw, bar, size) => raw.dividend.fill(size, bar, bar + 1),
  repeatedDate: (raw, bar) => raw.time.copyWithin(bar + 1, bar, bar + 1),
  stale(raw, bar, _, length) {
    for (const name of PRICES) raw[name].fill(raw.close[bar], bar, bar + length);
    raw.volume.fill(0, bar, bar + length);
  },
};

const dirtyHistory = fc
  .tuple(
    fc.nat(1000),
    fc.array(
      fc.tuple(
        fc.constantFrom(...Object.keys(FAULTS)),
        fc.nat(BARS - 1),
        fc.constantFrom(100, 0.01, 10, 2, 0.5, 0.25, 0.7, 1.3, 0, -1, NaN),
        fc.integer({ min: 1, max: 8 }),
      ),
      { maxLength: 10, size: 'max' },
    ),
  )
  .map(([seed, faults]) => {
    const [raw] = simulatePrices({ stocks: 1, bars: BARS, seed });
    Object.assign(raw, { adjClose: raw.close.map((price) => 0.9 * price), split: raw.close.map(() => 1) });
    raw.dividend = raw.close.map(() => 0);
    for (const [kind, ...details] of faults) FAULTS[kind](raw, ...details);
    return raw;
  });

const absentColumns = fc.constantFrom(
  [],
  ['adjClose'],
  ['volume'],
  ['open', 'high', 'low'],
  ['open', 'high', 'low', 'volume'],
);
const without = (raw, names) => Object.fromEntries(Object.entries(raw).filter(([name]) => !names.includes(name)));
const rowsWhere = (raw, passes) =>
  pickRows(
    raw,
    range(0, BARS).filter((row) => passes(raw.time[row])),
  );

function knownAt(raw, date) {
  const { has, suspect, ...stock } = buildMarket([raw]).stocks[0];
  const count = stock.time.filter((time) => time <= date).length;
  const names = ['time', 'day', 'open', 'high', 'low', 'close', 'quotedClose', 'volume', 'tradable', 'member'];
  return {
    has: { ...has, volume: stock.volume.slice(0, count).some((volume) => volume > 0) },
    suspect: suspect.slice(0, count - 1).join(),
    columns: names.map((name) => stock[name].slice(0, count).join()),
  };
}

test('cutting off or replacing later rows changes no earlier bar, and `suspect` only on the last', () => {
  fc.assert(
    fc.property(dirtyHistory, dirtyHistory, absentColumns, fc.nat(BARS - 1), (whole, other, absent, cut) => {
      const raw = without(whole, absent);
      const date = raw.time[cut];
      const past = rowsWhere(raw, (time) => time <= date);
      fc.pre(past.close.some((close) => close > 0));
      const future = rowsWhere(other, (time) => time > date);
      const replaced = mapColumns(past, (values, name) => Float64Array.of(...values, ...future[name]));
      fc.pre([raw, past, replaced].every((rows) => firstNegativeRow(rows) < 0));
      expect(knownAt(past, date)).toEqual(knownAt(raw, date));
      expect(knownAt(replaced, date)).toEqual(knownAt(raw, date));
    }),
    { seed: 1, numRuns: 600 },
  );
});

test('whatever is wrong with the rows, every bar is possible and the input is untouched', () => {
  fc.assert(
    fc.property(dirtyHistory, absentColumns, (whole, absent) => {
      const raw = without(whole, absent);
      fc.pre(raw.close.some((close) => close > 0) && firstNegativeRow(raw) < 0);
      const before = structuredClone(raw);
      const { open, high, low, close } = buildMarket([raw]).stocks[0];
      const isPossible = (price, i) =>
        low[i] > 0 && low[i] <= Math.min(open[i], price) && Math.max(open[i], price) <= high[i] && high[i] < Infinity;
      expect(close.every(isPossible)).toBe(true);
      expect(raw).toEqual(before);
    }),
    { seed: 2, numRuns: 600 },
  );
});
