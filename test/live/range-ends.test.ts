import { expect, test } from 'vitest';
import { signals, simulatePrices } from '../../dist/index.js';
import { priceFolder } from '../support/prices.ts';
import { runOn } from './support.ts';

const HOLIDAYS = '01-02 01-16 02-20 04-07 05-29 06-19 07-04 09-04 11-23'
  .split(' ')
  .map((day) => Date.parse(`2023-${day}`));

test("a range's end passes over the exchange's holidays, in a run and in its later signals", async () => {
  const [{ symbol, ...columns }] = simulatePrices({ bars: 254, start: '2023-01-02' });
  const isTraded = (_, bar) => !HOLIDAYS.includes(columns.time[bar]);
  const traded = Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.filter(isTraded)]));
  const { summary, folder } = await runOn(priceFolder([{ symbol, ...traded }]), { validation: {} });
  const later = await signals(folder, { log: false });
  // Ten weekdays end on 4 January; Christmas and New Year add two.
  const expected = [{ date: '2023-12-21', rangeEnd: '2024-01-08' }];
  expect([summary.signals, later.signals]).toMatchObject([expected, expected]);
}, 60_000);
