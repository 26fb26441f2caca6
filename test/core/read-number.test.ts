import { expect, test } from 'vitest';
import { tradingOptionsFrom } from '../../src/cli/trading-options.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { readNumber, writeNumber } from '../../src/core/read-number.ts';
import { optionAt, readTyped, withChangesKept, withTypedOption } from '../../src/report/option-schema.ts';
import { parseStudy, studyJsonSchema } from '../../src/study/schema.ts';

const root = studyJsonSchema();
const schemaOf = (path, config = {}) => optionAt(root, config, path.split('.')).schema;

test.each([
  ['trading.costBps', { '0.1%': 10, '0,1 %': 10, 10: 10, '10 bps': 10, '0.2bp': 0.2, 0: 0, 0.5: 0.5, '0.07%': 7 }],
  ['trading.spreadBps', { '0.05%': 5, '5 basis points': 5 }],
  ['trading.commission', { $5: 5, '4,95 €': 4.95, 'USD 1.50': 1.5, '£0.005': 0.005 }],
  ['trading.cash', { '10,000': 1e4, '10 000': 1e4, "10'000": 1e4, $25k: 25e3, '1.5M': 1.5e6, '1e5': 1e5 }],
  ['trading.cash', { '1.000.000': 1e6, '1.234,56': 1234.56, '1,234.56': 1234.56, '1,00,000': 1e5, '１００': 100 }],
  ['trading.stops.takeProfit', { '10%': 0.1, 0.1: 0.1, '1000%': 10, '2.125%': 0.02125, '55%': 0.55, '50bps': 0.005 }],
  ['trading.stops.exitShare', { 1: 1, '.5': 0.5 }],
  ['trading.maxUsualVolumeShare', { None: 'none', '5%': 0.05 }],
  ['trading.maxLeverage', { '2x': 2, '1,5': 1.5 }],
  ['label.sellBelow', { '−3%': -0.03, '-0,03': -0.03 }],
  ['maxTrainingRows', { '50,000': 5e4, '50k': 5e4 }],
])('%s is read as it was meant', (path, cases) => {
  for (const [text, value] of Object.entries(cases))
    expect([text, readTyped(text, schemaOf(path))]).toEqual([text, value]);
});

test.each([
  ['trading.cash', '10.000', ['10', '10,000']],
  ['trading.commission', '1.125', ['1.1250', '1,125']],
  ['trading.stops.takeProfit', '10', ['10%', '1000%']],
  ['trading.marginRate', '6', ['6%', '600%']],
  ['trading.sizing.risk', '1', ['1%', '100%']],
  ['label.sellBelow', '-3', ['-3%']],
  ['trading.costBps', '0.1', ['0.1%', '0.1bps']],
  ['trading.costBps', '0.001', ['0.1%', '0.001%', '0.001bps']],
])('%s asks about %s, and takes each answer', (path, text, choices) => {
  const schema = schemaOf(path);
  expect(readNumber(text, schema)).toEqual({ choices, problem: `Did you mean ${choices.join(' or ')}?` });
  for (const choice of choices) expect(readTyped(choice, schema)).toBeTypeOf('number');
});

test.each([
  ['trading.commission', ['0.1%', '5 bps'], 'a sum of money'],
  ['trading.costBps', ['$5', 'ten', '0x10', '1e999', '.', '1,2,3', '1.2.3', '5 5', '5 constructor'], 'basis points'],
  ['label.horizon', ['5%', '2 weeks'], 'a whole number'],
])('%s refuses what is not in its unit', (path, texts, unit) => {
  for (const text of texts) expect(readNumber(text, schemaOf(path)).problem).toContain(`Give ${unit}`);
});

test('whatever a field writes, it reads back exactly', () => {
  const random = new Random(1);
  for (const unit of ['fraction', 'proportion', 'basis-points', 'money', 'shares', 'multiple', undefined]) {
    for (let i = 0; i < 300; i++) {
      const value = Number(`${random.below(20_000) - 5000}e${random.below(12) - 9}`);
      expect(readNumber(writeNumber(value, { unit }), { unit })).toEqual({ value });
    }
  }
});

test('a stop in ATRs is a multiple, and what was typed is read again when the unit changes', () => {
  const stops = schemaOf('trading.stops');
  const inAtrs = withTypedOption(stops, { stopLoss: 0.05, takeProfit: '3' }, 'unit', 'atr');
  expect(inAtrs).toEqual({ unit: 'atr', stopLoss: '5%', takeProfit: 3 });
  expect(withTypedOption(stops, inAtrs, 'unit', undefined)).toEqual({ stopLoss: 0.05, takeProfit: '3' });
});

test('a config that has text for a number is told what to write', () => {
  expect(() => parseStudy({ trading: { costBps: '0.1%' } })).toThrow('costBps: write it as a plain number: 10.');
});

test("typed settings outlast a change of recipe, and the old recipe's own do not", () => {
  const from = { seed: 7, label: { kind: 'direction', horizon: 1 }, trading: { fill: 'next-close' } };
  const to = { features: ['a'], label: { kind: 'direction', lookBack: 2 }, trading: { costBps: 5 } };
  const current = { seed: 7, label: { kind: 'direction', horizon: 3 }, trading: { fill: 'next-close', cash: 50 } };
  expect(withChangesKept(current, from, to)).toEqual({
    features: ['a'],
    label: { kind: 'direction', lookBack: 2, horizon: 3 },
    trading: { costBps: 5, cash: 50 },
  });
  expect(withChangesKept(from, from, {})).toEqual({});
});

test('flags are read in the same units', async () => {
  const flags = { costBps: '0.1%', cash: '$10,000', stopLoss: '5%', maxUsualVolumeShare: 'None', maxWeight: '1' };
  expect(await tradingOptionsFrom(flags)).toEqual({
    ...{ costBps: 10, cash: 10_000, stops: { stopLoss: 0.05 }, maxUsualVolumeShare: 'none' },
    strategy: { kind: 'follow', maxWeight: 1 },
  });
  await expect(tradingOptionsFrom({ cash: '10.000' })).rejects.toThrow('--cash 10.000: Did you mean 10 or 10,000?');
  expect(await tradingOptionsFrom({ takeProfit: '10', costBps: '0.1' })).toMatchObject({
    stops: { takeProfit: 10 },
    costBps: 0.1,
  });
  expect((await tradingOptionsFrom({ takeProfit: '10' }, { stops: { unit: 'atr' } })).stops.takeProfit).toBe(10);
});
