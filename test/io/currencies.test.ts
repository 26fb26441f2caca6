import { describe, expect, test } from 'vitest';
import { parsePrices } from '../../src/io/prices/read-prices.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { checkOneCurrency } from '../../src/market/currencies.ts';
import { runStudy } from '../../src/study/run-study.ts';

const csv = (header, ...cells) => [`Date,${header}`, ...cells.map((cell, i) => `2024-01-1${i},${cell}`)].join('\n');

async function marketOf(files) {
  const readings = await Promise.all(Object.entries(files).map(([name, text]) => parsePrices(Buffer.from(text), name)));
  return buildMarket(readings.flatMap(({ histories }) => histories));
}

const dollars = csv('Close', '$10.00', '$10.10');

describe('a file states its currency', () => {
  test.each([
    ['by a sign', csv('Close', '€10.00', '€10.10'), 'EUR'],
    ['by a sign, after an empty row', csv('Close', 'null', '10.10 zł'), 'PLN'],
    ['by a code beside each number', csv('Close', '10.00 CHF', '10.10 CHF'), 'CHF'],
    ['in brackets', csv('Close (SEK)', 10, 10.1), 'SEK'],
    ['as a sign in brackets', csv('Close [£]', 10, 10.1), 'GBP'],
    ['after the header', csv('Kurs in EUR', 10, 10.1), 'EUR'],
    ['joined to the header', csv('close_EUR', 10, 10.1), 'EUR'],
    ['in a column, in any case and not on every row', csv('Close,Currency', '10,', '10.1,eur'), 'EUR'],
  ])('%s, and no study trades it beside dollars', async (_, text, code) => {
    const market = await marketOf({ 'A.csv': dollars, 'B.csv': text });
    await expect(runStudy(market)).rejects.toThrow(`several currencies: A is in USD, B is in ${code}.`);
  });

  test('for each symbol of a long table', async () => {
    const { stocks } = await marketOf({ 'all.csv': csv('Symbol,Close', 'A,$10', 'B,€10') });
    expect(stocks.map(({ currency }) => currency)).toEqual(['USD', 'EUR']);
  });

  test('and one symbol cannot have two', async () => {
    await expect(marketOf({ 'A.csv': csv('Close,Currency', '10,EUR', '11,USD') })).rejects.toThrow('both EUR and USD');
  });
});

test.each([
  ['pence and pounds', { 'BP.L.csv': csv('Close (GBp)', 10, 10.1), 'VOD.L.csv': csv('Close', 10, 10.1) }],
  ['a sign and its code', { 'A.csv': dollars, 'B.csv': csv('Close,Currency', '10,usd', '10.1,USD') }],
  ["a dollar sign and its exchange's dollar", { 'RY.TO.csv': dollars, 'TD.TO.csv': csv('Close (CAD)', 10, 10.1) }],
  ['dollars and a header with other capitals', { 'A.csv': dollars, 'B.csv': csv('Close (EST)', 10, 10.1) }],
  [
    'coins that are priced in dollars',
    {
      'A.csv': csv('Currency,Close (USD)', 'BTC,10', 'BTC,11'),
      'B.csv': csv('Currency,Close (USD)', 'ETH,1', 'ETH,1.1'),
    },
  ],
])('%s share an account', async (_, files) => {
  const { stocks, warnings } = await marketOf(files);
  expect(() => checkOneCurrency(stocks)).not.toThrow();
  expect(warnings).toEqual([]);
});

test('a stock of unstated currency is named beside foreign ones', async () => {
  const { warnings } = await marketOf({ 'A.csv': csv('Close', 10, 10.1), 'B.csv': csv('Close (EUR)', 10, 10.1) });
  expect(warnings[0].message).toContain('B is in EUR, and nothing states the currency of A');
});

test("a spreadsheet's error is no currency", async () => {
  expect((await marketOf({ 'A.csv': csv('Close', '#DIV/0!', 10) })).stocks[0].currency).toBeUndefined();
});
