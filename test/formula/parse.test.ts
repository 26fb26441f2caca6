import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/input-error.ts';
import { formulaFunctions } from '../../src/formula/catalog.ts';
import { FormulaError } from '../../src/formula/error.ts';
import { parseFormula } from '../../src/formula/parse.ts';

const columns = ['pe', '^VIX', 'Close', 'rsi'];
const keyOf = (text, parameters = {}) => parseFormula(text, { columns, parameters }).expression.key;

function errorOf(text) {
  try {
    parseFormula(text, { columns: ['pe', '^VIX'] });
  } catch (error) {
    return error;
  }
}

test('a formula says what it is and needs, as plain data', () => {
  const formula = parseFormula('lag(sma(close, Slow), 2) > "^vix" and mfi(14) < 70', {
    columns,
    parameters: { fast: 5, slow: 200 },
  });
  expect(formula).toMatchObject({ isCondition: true, warmUp: 201, columns: ['^VIX'], parameters: ['slow'] });
  expect(formula.needs.toSorted()).toEqual(['range', 'volume']);
  expect(JSON.parse(JSON.stringify(formula))).toEqual(formula);
});

test.each([
  ['close - 1', false],
  ['sum(close > open, 5)', false],
  ['lag(close > open)', true],
  ['if(close > 1, close > 2, false)', true],
  ['if(close > 1, 1, 0)', false],
  ['crossunder(close, 50)', true],
])('whether %s is a condition: %s', (text, isCondition) => {
  expect(parseFormula(text).isCondition).toBe(isCondition);
});

describe('spellings', () => {
  test.each([
    'SMA(Close, 50) > SMA(CLOSE, 200) AND RSI(close, 14) < 70',
    'sma(close,50)>sma(close,200)&&rsi(close,14)<70',
    'sma(close, 50) > sma(close, 200) & rsi(close, 14) < 70',
    '(sma($close, 50) > ma(close, period=200))\n\tand(rsi(14) < 70)',
    '70 > rsi(close) And sma(200) < sma(close, 2 * 25)',
    'sma(close,\u00a050) > sma(close, 2e2) and rsi(period = 14) < +70',
  ])('%s is the usual trend rule', (text) => {
    expect(keyOf(text)).toBe(keyOf('sma(close, 50) > sma(close, 200) and rsi(close, 14) < 70'));
  });

  test.each([
    ['close = open', 'close == open'],
    ['close <> open', 'not (close == open)'],
    ['close => open', 'close >= open'],
    ['low < close <= high', '(low < close) and (close <= high)'],
    ['low == close < high', '(low == close) and (close < high)'],
    ['not close > open and pe > 1', '(not (close > open)) and (pe > 1)'],
    ['~(close > open) | !(pe > 1)', '(not close > open) or (not pe > 1)'],
    ['pe > 1 | pe > 2 && pe > 3', 'pe > 1 or (pe > 2 and pe > 3)'],
    ['pe > 1 ? high : low', 'if(pe > 1, high, low)'],
    ['close[2]', 'Ref(close, 2)'],
    ['macd(close)[1]', 'lag(macd(close, 12, 26, 9).MACD)'],
    ['macd(close, signal = 5, fast = 8).signal', 'macd(close, 8, 26, 5).signal'],
    ['Williams_R(high, low, close, 10)', 'willr(10)'],
    ['-close ^ 2 * pe', '(0 - (close ** 2)) * pe'],
    ['pe * -close + 1', '(pe * (-close)) + 1'],
    ['2 ^ 3 ^ 2 - 8 / 4 / 2 - 1', '510'],
  ])('%s is %s', (text, meaning) => expect(keyOf(text)).toBe(keyOf(meaning)));

  test.each([
    ['(low < close) < high', 'low < close < high'],
    ['"Close"', 'Close'],
    ['rsi', 'rsi(close)'],
    ['quantile(close, 9, 0.2)', 'quantile(close, 9, 0.8)'],
  ])('%s is not %s', (text, other) => expect(keyOf(text)).not.toBe(keyOf(other)));

  test('a name may start like an operator', () => {
    const parameters = { order: 1, android: 2, notional: 3 };
    expect(keyOf('order + android + notional', parameters)).toBe('6');
  });

  test('arithmetic on parameters may size a window', () => {
    expect(keyOf('sma(close, round(fast / 2) + 1)', { fast: 9 })).toBe(keyOf('sma(close, 6)'));
  });
});

test('an error points at the place', () => {
  const error = errorOf('close > smaa(close, 50)');
  expect(error).toBeInstanceOf(InputError);
  expect(error.message.split('\n')).toEqual([
    'Formula, character 9: No function is called "smaa". Did you mean "sma"?',
    '  close > smaa(close, 50)',
    '          ^^^^',
  ]);
});

test.each([
  ['clsoe > 1', 'clsoe', 'Did you mean "close"?'],
  ['VIX > 20', 'VIX', 'Did you mean "^VIX"?'],
  ['close > sma200', 'sma200', 'Did you mean sma(close, 200)?'],
  ['adj_close', 'adj_close', 'already adjusted'],
  ['rsi < 70', 'rsi', 'Write rsi(x, period = 14)'],
  ['returns(close) > 5%', '%', 'Write 5% as 0.05'],
  ['close > 1,5', ',', 'Write numbers like 1500.25'],
  ['close≥5', '≥', 'Write >= in place of ≥'],
  ['close ≥ 5', '≥', 'Write >= in place of ≥'],
  ['close crosses above 5', 'c', 'crossover(a, b)'],
  ['close > 1 pe > 2', 'p', 'Expected an operator'],
  ['2close', 'c', 'Expected an operator'],
  ['2(close)', '(', 'Expected an operator'],
  ['sma(close, 50', '', 'bracket still open'],
  ['sma(close, 50))', ')', 'closes none'],
  ['close > 1 and', '', 'Expected a value'],
  ['close > 1 and > 2', '>', 'Expected a value'],
  ['', '', 'Expected a value'],
  ['"pe', '', 'quote is not closed'],
  ['close > 1 and sma(close, 5) ', 'sma(close, 5)', 'Compare it with something'],
  ['if(pe, 1, 2)', 'pe', 'true or false is needed'],
  ['lag(close, -1)', '-1', 'cannot look ahead'],
  ['close[-1]', '-1', 'cannot look ahead'],
  ['returns(close, 1 - 2)', '1 - 2', 'cannot look ahead'],
  ['lag(close, 0.5)', '0.5', 'a whole number of bars'],
  ['lag(close, pe)', 'pe', 'a fixed number'],
  ['close.shift(1)', 'shift', 'lag(close, 1)'],
  ['close(1)', 'close', 'write lag(close, 1)'],
  ['max(open, close)', 'close', 'greatest(x, y)'],
  ['min(close, 0)', '0', 'least(x, y)'],
  ['rank(close)', 'rank(close)', 'csRank(x)'],
  ['std(close, 1)', '1', 'from 2 to 10000'],
  ['sma(close, 10001)', '10001', 'at most 10000'],
  ['sma(close, 2.5)', 'sma(close, 2.5)', 'a whole number of bars'],
  ['sma(close, 5, 6)', '6', 'no such argument'],
  ['sma(close, length = 5)', 'length', 'sma(x, period = 20)'],
  ['sma(close, 5, period = 5)', 'period = 5', 'twice'],
  ['macd(close, 30, 20)', 'macd(close, 30, 20)', 'fast (30) must be fewer bars than slow (20)'],
  ['atr(close, 14)', 'atr(close, 14)', 'It reads high, low, close by itself'],
  ['vwma(close, 14)', '14', 'It reads close, volume by itself'],
  ['bollinger(close) > 1', 'bollinger(close)', '.lower, .middle, .upper'],
  ['bollinger(close).uper', 'uper', 'Did you mean "upper"?'],
  ['sma(close).upper', 'upper', 'only one'],
  ['close > 1 / 0', '1 / 0', 'no finite value'],
])('%j is refused at %j', (text, place, cure) => {
  const error = errorOf(text);
  expect(error).toBeInstanceOf(FormulaError);
  expect(error.reason).toContain(cure);
  expect(text.slice(error.start, error.end)).toBe(place);
});

test('no name of JavaScript resolves', () => {
  for (const name of [
    ...Object.getOwnPropertyNames(Object.prototype),
    'this',
    'globalThis',
    'process',
    'eval',
    'null',
  ]) {
    for (const text of [name, `"${name}"`, `${name}(close)`, `macd(close).${name}`, `sma(close, ${name} = 1)`]) {
      expect(errorOf(text), text).toBeInstanceOf(FormulaError);
    }
  }
});

test.each([
  ['close + '.repeat(300), 'limit of 2000 characters'],
  ['('.repeat(1999), 'limit of 40 levels'],
  ['['.repeat(1999), 'limit of 40 levels'],
  [`${'-'.repeat(1990)}close`, 'limit of 40 levels'],
  [`${'returns('.repeat(39)}close${')'.repeat(39)}`, 'repeats its parts'],
  [`${'(0<'.repeat(39)}close${'<1)'.repeat(39)}`, 'repeats its parts'],
])('a formula past a limit is refused (%#)', (text, limit) => {
  expect(errorOf(text).reason).toContain(limit);
});

test.each([
  `pe${'+pe'.repeat(660)}`,
  `pe${'[1]'.repeat(660)}`,
  `pe${'<pe'.repeat(660)}`,
  `${'abs('.repeat(40)}pe${')'.repeat(40)}`,
])('one at the limits is read (%#)', (text) => expect(errorOf(text)).toBeUndefined());

test('a parameter is a finite number, and not named after a bar column', () => {
  expect(() => parseFormula('n', { parameters: { n: NaN } })).toThrow('"n" must be a finite number');
  expect(() => parseFormula('low', { parameters: { low: 30 } })).toThrow('cannot be called "low"');
});

test('the list of functions gives signatures and lines, and no name twice', () => {
  const functions = formulaFunctions();
  expect(functions.find(({ name }) => name === 'keltner')).toMatchObject({
    signature: 'keltner(period = 20, multiplier = 2, atrPeriod = 10)',
    lines: ['lower', 'middle', 'upper'],
  });
  const names = functions.flatMap(({ name, aliases }) => [name, ...aliases]).map((name) => name.toLowerCase());
  expect(new Set(names).size).toBe(names.length);
});

test('the manual lists every function', () => {
  const page = readFileSync(new URL('../../docs/formulas.md', import.meta.url), 'utf8');
  expect(formulaFunctions().filter(({ signature }) => !page.includes(`\`${signature}\``))).toEqual([]);
});
