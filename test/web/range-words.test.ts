import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY, formatTime, MINUTE, parseIsoTime } from '../../src/core/time.ts';
import { futureBars } from '../../src/market/future-bars.ts';
import { endInWords, rangeInWords } from '../../src/report/range-words.ts';
import { runSections } from '../../src/report/run/run-summary.ts';
import { signalBlocks } from '../../src/report/signal-table.ts';

const stored = JSON.parse(readFileSync(new URL('../stored/fixtures/v1/run/result.json', import.meta.url), 'utf8'));
const range = { close: 182.5, rangeLow: 171.23, rangeHigh: 194.8, rangeEnd: '2025-01-16' };
const apple = { ...stored.signals[0], symbol: 'AAPL', date: '2025-01-02', ...range };

test.each([
  [171.23, 194.8, '171 195'],
  [0.03412, 0.05177, '0.034 0.052'],
  [2.63, 7.58, '2.60 7.60'],
  [36_512, 40_288, '36,500 40,300'],
  [1.07123, 1.09841, '1.071 1.098'],
  [431.021, 431.874, '431.02 431.87'],
  [0.00001234, 0.00002345, '0.000012 0.000023'],
  [0.042, 1.93, '0.042 1.930'],
])('a range from %d to %d reads %s', (low, high, words) => expect(rangeInWords(low, high).join(' ')).toBe(words));

test('an intraday range ends at a time', () =>
  expect(endInWords('2025-01-16T09:35:00', 'short')).toBe('09:35 on 16 Jan'));

test('a run of few stocks opens with their ranges, and its table dates them', () => {
  const behind = { ...apple, symbol: 'LATE', date: '2024-12-31', rangeEnd: '2025-01-14' };
  expect(runSections({ ...stored, folds: [], signals: [apple] })[0].blocks[0].text).toBe(
    'AAPL 182.50: nine times in ten between 171 and 195 by 16 January 2025.',
  );
  const { columns, rows } = signalBlocks({ ...stored, signals: [behind, apple] }).at(-1);
  expect([columns[3].title, ...rows.map((row) => row[3])]).toEqual([
    'Nine times in ten, by 16 Jan',
    '171 to 195 by 14 Jan',
    '171 to 195',
  ]);
});

test('a run stored without ranges shows none', () => {
  expect(JSON.stringify(runSections({ ...stored, folds: [] }))).not.toMatch(/times in ten|90% range/);
});

const daysTo = (last, step = 1) => Array.from({ length: 40 }, (_, i) => Date.parse(last) - (39 - i) * step * DAY);
const onWeekdays = (last, weekdays) => daysTo(last).filter((time) => weekdays.includes(new Date(time).getUTCDay()));
const months = (day, step = 1) => Array.from({ length: 12 }, (_, i) => Date.UTC(2024, 9 - (11 - i) * step, day));
const WEEKDAYS = [1, 2, 3, 4, 5];
const hourly = (last) =>
  onWeekdays(last.slice(0, 10), WEEKDAYS)
    .flatMap((date) => [9, 10, 13, 14].map((hour) => date + 60 * hour * MINUTE))
    .filter((time) => time <= parseIsoTime(last));

test.each([
  ['weekdays', onWeekdays('2024-10-04', WEEKDAYS), 6, '2024-10-14'],
  ['every day', daysTo('2024-10-04'), 10, '2024-10-14'],
  ['Sunday to Thursday', onWeekdays('2024-10-03', [0, 1, 2, 3, 4]), 11, '2024-10-20'],
  ['weeks dated Friday', daysTo('2024-10-04', 7), 2, '2024-10-18'],
  ['weeks dated Monday', daysTo('2024-09-30', 7), 2, '2024-10-18'],
  ['a week cut short', [...daysTo('2024-09-27', 7), Date.parse('2024-10-03')], 2, '2024-10-18'],
  ['months dated the 1st', months(1), 4, '2025-02-28'],
  ['months dated at their end', months(0), 3, '2024-12-31'],
  ['quarters dated the 1st', months(1, 3), 1, '2025-03-31'],
  ['hours, over lunch', hourly('2024-10-04T10:00:00'), 1, '2024-10-04T13:00:00'],
  ['hours, over a weekend', hourly('2024-10-04T10:00:00'), 8, '2024-10-08T10:00:00'],
])('the horizon counts the bars of %s', (_, times, horizon, end) => {
  const bars = futureBars({ time: Float64Array.from(times) }, times.length - 1, horizon);
  expect([bars.length, formatTime(bars.at(-1))]).toEqual([horizon, end]);
});
