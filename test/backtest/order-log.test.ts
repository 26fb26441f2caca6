import { expect, test } from 'vitest';
import { OrderLog } from '../../src/backtest/engine/logs/order-log.ts';

test.each([700, 5000])('with %i orders a day, it keeps them in order and withdraws only today’s', (count) => {
  const stocks = Array.from({ length: count }, (_, stock) => ({ symbol: `S${stock}` }));
  const instruments = stocks.map(() => ({ quote: 10 }));
  const feed = { market: { stocks, calendar: [0, 1, 2] }, instruments, day: 0, dateOn: String };
  const log = new OrderLog(feed);
  const expected = [];
  for (; feed.day < 3; feed.day++) {
    for (let stock = 0; stock < count; stock++) {
      log.addEntry(stock, 1, 5);
      if (stock !== feed.day) expected.push(`${feed.day} S${stock}`);
    }
    log.withdraw(feed.day);
  }
  expect(log.toArray().map(({ date, symbol }) => `${date} ${symbol}`)).toEqual(expected);
});
