import { expect, test } from 'vitest';
import { formulaFunctions, parseFormula } from '../../src/formula/public.ts';
import { entriesIn, faultInFeatures, readRule } from '../../src/web/app/launch/formula-faults.ts';
import { functionsMatching, sampleCall } from '../../src/web/app/launch/function-list.tsx';
import { readDimension } from '../../src/web/app/launch/typed-space.ts';

test.each([
  ['sma(close, fast) > sma(close, Slow)', {}, ['fast', 'slow']],
  ['exponentialSmoothing(close, a) > close', {}, ['a']],
  ['close > lo', { lo: '' }, ['lo']],
  ['close > __proto__ + constructor', {}, ['__proto__', 'constructor']],
  ['pe < 10', {}, []],
])('%s leaves its names to a sweep', (text, sweep, names) => {
  expect(readRule(text, sweep, ['pe'])).toEqual({ names });
});

test.each([
  ['clsoe > 1', 'clsoe', 'close'],
  ['sma(clsoe, n) > 1', 'clsoe', 'close'],
  ['close > sma200', 'sma200', 'sma(close, 200)'],
  ['close > smaa(close, 5)', 'smaa', 'sma'],
  ['adjclose > 1', 'adjclose', undefined],
  ['close > "^VIX"', '"^VIX"', undefined],
])('%s is marked at %s', (text, marked, fix) => {
  const { fault } = readRule(text, {});
  expect([text.slice(fault.start, fault.end), fault.fix]).toEqual([marked, fix]);
});

test('a name keeps its field while the rule is half typed, and a value that cannot stand is marked', () => {
  expect(readRule('sma(close, n) >', { n: '5', gone: '1' }).names).toEqual(['n']);
  expect(readRule('sma(close, n) > 1', { n: '0.5' }).fault).toMatchObject({ reason: expect.stringContaining('whole') });
});

test('features are cut outside brackets, and a fault is placed in the whole text', () => {
  const text = 'default, sma(close, 5)\n\n  gap: open / clos[1] ,';
  expect(entriesIn(text).map(({ entry }) => entry)).toEqual(['default', 'sma(close, 5)', 'gap: open / clos[1]']);
  expect(faultInFeatures(text)).toMatchObject({ start: text.indexOf('clos['), fix: 'close' });
});

test('every function is inserted as a valid call, and is found by its other names', () => {
  for (const one of formulaFunctions()) expect(() => parseFormula(sampleCall(one)), one.name).not.toThrow();
  expect(functionsMatching('bbands').map(({ name }) => name)).toEqual(['bollinger']);
  expect(functionsMatching('RSI')[0].name).toBe('rsi');
});

test.each([
  ['5%, 10%, none', { type: 'number', unit: 'fraction' }, '0.05,0.1,none'],
  ['1..3', { type: 'number' }, '1.0..3.0'],
  ['5 .. 500:log', { type: 'integer' }, '5..500:log'],
])('values to tune, %s, are read in their unit', (typed, schema, text) => {
  expect(readDimension(typed, schema)).toEqual({ text });
});
