import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/input-error.ts';
import * as registry from '../../src/indicators/registry.ts';
import { mapValues, bars as reference, run } from './reference.ts';

const LENGTH = 120;
const bars = mapValues(reference, (column) => column.slice(0, LENGTH));
const linesOf = (result) => (result instanceof Float64Array ? [result] : Object.values(result));

/** The defaults, and short periods down to 1. */
function anyOptions({ defaults }) {
  const period = (key) => (key === 'slow' ? fc.integer({ min: 7, max: 12 }) : fc.integer({ min: 1, max: 6 }));
  const short = mapValues(defaults, (value, key) => (Number.isInteger(value) ? period(key) : fc.constant(value)));
  return fc.oneof(fc.constant({}), fc.record(short));
}

describe.each(Object.entries(registry))('%s', (name, indicator) => {
  const lines = (prices, options?) => linesOf(run(indicator, prices, options)).map((line) => [...line]);
  const complete = (prices, options?) => {
    const all = lines(prices, options);
    return all[0].map((_, bar) => all.every((line) => Number.isFinite(line[bar])));
  };
  const afterWarmUp = (options?) => Array.from({ length: LENGTH }, (_, bar) => bar >= indicator.warmUp(options));
  const forAll = (...parts) => fc.assert(fc.property(anyOptions(indicator), ...parts), { seed: 1, numRuns: 20 });

  test('has a value on every bar after its declared warm-up, and on none before', () => {
    forAll((options) => void expect(complete(bars, options)).toEqual(afterWarmUp(options)));
  });

  test('later bars never change earlier values, down to no bars at all', () => {
    forAll(fc.nat(LENGTH), (options, cut) => {
      for (const end of [0, 1, indicator.warmUp(options), cut]) {
        const early = mapValues(bars, (column) => column.slice(0, end));
        expect(lines(early, options)).toEqual(lines(bars, options).map((line) => line.slice(0, end)));
      }
    });
  });

  test.each([0, 300])('flat prices with a volume of %d give one steady value', (volume) => {
    const flat = mapValues(bars, (column, key) => column.map(() => (key === 'volume' ? volume : 0.1)));
    expect(complete(flat)).toEqual(afterWarmUp());
    for (const line of lines(flat)) {
      const values = line.slice(indicator.warmUp());
      expect(Math.max(...values) - Math.min(...values)).toBeLessThan(1e-16);
    }
  });

  test('a bar with a missing value is NaN, and the others are as if it were not there', () => {
    const column = fc.constantFrom(...(indicator.columns ?? ['close']));
    const missing = fc.constantFrom(NaN, null, undefined, Infinity);
    forAll(column, missing, fc.uniqueArray(fc.nat(LENGTH - 1), { minLength: 1 }), (options, key, hole, gaps) => {
      const holed = { ...bars, [key]: Array.from(bars[key], (value, bar) => (gaps.includes(bar) ? hole : value)) };
      const closedUp = mapValues(bars, (values) => values.filter((_, bar) => !gaps.includes(bar)));
      const expected = lines(closedUp, options).map((line) =>
        Array.from({ length: LENGTH }, (_, bar) => (gaps.includes(bar) ? NaN : line.shift())),
      );
      expect(lines(holed, options)).toEqual(expected);
    });
  });

  test('tiny prices give the same values, or values as tiny', () => {
    const scale = 2 ** -40;
    const isPrice = (key) => key !== 'volume' && key !== 'time';
    const tiny = lines(mapValues(bars, (column, key) => (isPrice(key) ? column.map((x) => x * scale) : column)));
    for (const [i, line] of lines(bars).entries()) expect([line, line.map((x) => x * scale)]).toContainEqual(tiny[i]);
  });

  test('takes plain arrays, and neither changes nor hands back its input', () => {
    const copy = structuredClone(bars);
    expect(lines(mapValues(bars, (column) => [...column]))).toEqual(lines(bars));
    for (const line of linesOf(run(indicator, copy))) line.fill(0);
    expect(copy).toEqual(bars);
  });

  test('refuses a bad or unknown option, naming itself and the option', () => {
    for (const key of [...Object.keys(indicator.defaults), 'lenght']) {
      for (const value of [0, -1, NaN, Infinity, '3', null]) {
        expect(() => run(indicator, bars, { [key]: value })).toThrow(InputError);
        expect(() => indicator.warmUp({ [key]: value })).toThrow(new RegExp(`^${name}: .*${key}`));
      }
    }
  });
});
