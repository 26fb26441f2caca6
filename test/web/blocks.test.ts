import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { meaningOf, SHORT_MEANINGS } from '../../src/report/glossary.ts';
import { backtestOf, riskBlocks } from '../../src/report/run/performance-blocks.ts';
import { signalBlocks } from '../../src/report/signal-table.ts';
import { answersOf } from '../../src/report/verdict-blocks.ts';

const record = JSON.parse(readFileSync(new URL('../stored/fixtures/v1/run/result.json', import.meta.url), 'utf8'));

test("a stored run's risk figures show under today's names", () => {
  const titles = riskBlocks(backtestOf(record)).flatMap(({ facts }) => facts.map(([title]) => title));
  expect(titles).toEqual(expect.arrayContaining(['Max drawdown', 'Expected shortfall']));
});

test('a page explains every term that the terminal does', () => {
  expect([...SHORT_MEANINGS.keys()].filter((term) => !meaningOf(term))).toEqual([]);
});

test('a verdict has only the findings that it is given, in the usual order', () => {
  const { profit, direction } = record.findings;
  expect(answersOf({ profit, direction }).map(({ title }) => title)).toEqual(['Direction', 'Profit']);
});

test('a long table of signals keeps both ends, and dates a stock that is behind', () => {
  const signals = [...'ABCDE'].map((symbol) => ({ ...record.signals[0], symbol, date: '2024-01-03' }));
  signals[4].date = '2024-01-02';
  const { rows } = signalBlocks({ ...record, signals }, 2).at(-1);
  expect(rows.map(([stock]) => stock)).toEqual(['A', '…', 'E (as of 2024-01-02)']);
});
