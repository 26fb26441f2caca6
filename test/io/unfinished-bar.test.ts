import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadMarket } from '../../src/commands/inputs/load-market.ts';
import { formatTime } from '../../src/core/time.ts';
import { scratchFolder } from '../support/scratch.ts';

function save(folder, name, stamps, savedAt) {
  const path = join(folder, name);
  writeFileSync(path, ['date,close', ...stamps.map((stamp, i) => `${stamp},${100 + i}`)].join('\n'));
  utimesSync(path, new Date(savedAt), new Date(savedAt));
}

const july = (clocks) => clocks.split(' ').map((clock) => `2024-07-02T${clock}`);
const lastBars = ({ stocks }) => stocks.map(({ time }) => formatTime(time.at(-1)));

// New York is four hours behind UTC in July, and Berlin two ahead.
test.each([
  ['during its last bar', 'A.csv', '10:00 10:05 10:10', '14:12', '10:05'],
  ['as its last bar ends', 'A.csv', '10:00 10:05 10:10', '14:15', '10:10'],
  ['during a bar that is stamped with its end', 'A.csv', '10:00 10:05 10:10', '14:07', '10:00'],
  ['with a live quote after its last bar', 'A.csv', '10:00 10:05 10:10 10:15 10:20 10:22', '14:23', '10:15'],
  ['during an hour that the close cuts short', 'A.csv', '13:30 14:30 15:30', '19:50', '14:30'],
  ['just after that close', 'A.csv', '13:30 14:30 15:30', '20:05', '15:30'],
  ['during a bar after hours', 'A.csv', '16:00 16:05 16:10', '20:12', '16:05'],
  ["by its own exchange's clock", 'SAP.DE.csv', '10:00 10:05 10:10', '08:12', '10:05'],
  ['in UTC', 'BTC.csv', '10:00Z 11:00Z 12:00Z', '12:30', '11:00'],
  ['hours before its stamps, which must be on another clock', 'A.csv', '10:00 10:05 10:10', '08:20', '10:10'],
])('an intraday file saved %s keeps only finished bars', async (_, name, clocks, saved, last) => {
  const folder = scratchFolder();
  save(folder, name, july(clocks), `2024-07-02T${saved}:00Z`);
  const market = await loadMarket(folder);
  expect(lastBars(market)).toEqual([`2024-07-02T${last}:00`]);
  expect(market.warnings).toHaveLength(clocks.endsWith(last) ? 0 : 1);
});

test('each file is judged by when it was saved itself', async () => {
  const folder = scratchFolder();
  save(folder, 'A.csv', ['2024-07-01', '2024-07-02'], '2024-07-02T16:00:00Z');
  save(folder, 'B.csv', ['2024-07-01', '2024-07-02'], '2024-07-02T22:00:00Z');
  expect(lastBars(await loadMarket(folder))).toEqual(['2024-07-01', '2024-07-02']);
});
