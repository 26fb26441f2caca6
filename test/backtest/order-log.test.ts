import { expect, test } from 'vitest';
import { OrderLog } from '../../src/backtest/engine/order-log.ts';

test.each([700, 5000])('with %i orders a day, it keeps them in order and withdraws only today’s', (count) => {
  const stocks = Array.from({ length: count }, (_, stock) => ({ symbol: `S${stock}` }));
  const tickers = stocks.map(() => ({ quote: 10 }));
  const tape = { market: { stocks, calendar: [0, 1, 2] }, tickers, day: 0, dateOn: String };
  const log = new OrderLog(tape);
  const expected = [];
  for (; tape.day < 3; tape.day++) {
    for (let stock = 0; stock < count; stock++) {
      log.addEntry(stock, 1, 5);
      if (stock !== tape.day) expected.push(`${tape.day} S${stock}`);
    }
    log.withdraw(tape.day);
  }
  expect(log.toArray().map(({ date, symbol }) => `${date} ${symbol}`)).toEqual(expected);
});
