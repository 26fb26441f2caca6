import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BarClock } from '../../src/io/bar-clock.ts';
import { holidaysOf } from '../../src/io/holidays.ts';
import { hasSharedPrices, sharedPath } from '../support/needs.ts';

const DAY = 86_400_000;
const iso = (time) => new Date(time).toISOString().slice(0, 10);

function datesFrom(first, last, weekdays = [1, 2, 3, 4, 5]) {
  const count = (Date.parse(last) - Date.parse(first)) / DAY + 1;
  const times = Array.from({ length: count }, (_, i) => Date.parse(first) + i * DAY);
  return times.filter((time) => weekdays.includes(new Date(time).getUTCDay())).map(iso);
}

const historyOf = (symbol, dates) => ({ symbol, time: Float64Array.from(dates, Date.parse) });

/** What the clock makes of the last bar at each moment. */
async function statesAt(symbol, dates, moments) {
  const clock = await BarClock.withHolidays(historyOf(symbol, dates));
  const last = Date.parse(dates.at(-1));
  return moments
    .map(Date.parse)
    .map((now) => (clock.isStale(last, now) ? 'stale' : clock.isOvertaken(last, now) ? 'maybe shut' : 'current'));
}

// The weekdays without a session in the Python package exchange_calendars 4.8.
test.each([
  ['America/New_York', 2022, '01-17 02-21 04-15 05-30 06-20 07-04 09-05 11-24 12-26'],
  ['America/Toronto', 2022, '01-03 02-21 04-15 05-23 07-01 08-01 09-05 10-10 12-26 12-27'],
  ['Europe/London', 2022, '01-03 04-15 04-18 05-02 06-02 06-03 08-29 09-19 12-26 12-27'],
  ['Europe/Berlin', 2024, '01-01 03-29 04-01 05-01 12-24 12-25 12-26 12-31'],
  ['Europe/Paris', 2024, '01-01 03-29 04-01 05-01 12-25 12-26'],
  ['Europe/Stockholm', 2024, '01-01 03-29 04-01 05-01 05-09 06-06 06-21 12-24 12-25 12-26 12-31'],
])('the holidays of %s in %i', async (timeZone, year, expected) => {
  const isHoliday = await holidaysOf({ timeZone });
  const found = datesFrom(`${year}-01-01`, `${year}-12-31`).filter((date) => isHoliday(Date.parse(date)));
  expect(found.map((date) => date.slice(5)).join(' ')).toBe(expected);
});

test('Good Friday is no missing bar, and Columbus Day is', async () => {
  const spring = datesFrom('2024-03-01', '2024-03-28');
  const moments = ['2024-03-29T23:00Z', '2024-04-01T15:00Z', '2024-04-01T23:00Z'];
  expect(await statesAt('A', spring, moments)).toEqual(['current', 'current', 'stale']);
  expect(await statesAt('A', datesFrom('2024-09-03', '2024-10-11'), ['2024-10-14T23:00Z'])).toEqual(['stale']);
});

test('a week from Sunday to Thursday is current on Friday and Saturday', async () => {
  const dates = datesFrom('2024-01-07', '2024-02-01', [0, 1, 2, 3, 4]);
  const moments = ['02', '03', '04', '05'].map((day) => `2024-02-${day}T20:00Z`);
  expect(await statesAt('1120.SR', dates, moments)).toEqual(['current', 'current', 'maybe shut', 'stale']);
});

test('one special session on a Sunday does not change the week', async () => {
  const dates = [...datesFrom('2023-10-16', '2023-11-16'), '2023-11-12'].sort();
  expect(iso(new BarClock(historyOf('INFY.NS', dates)).nextAfter(Date.parse('2023-11-16')))).toBe('2023-11-17');
});

test("prices that trade on New York's holidays are given as long as their own longest holiday", async () => {
  const shut = ['2023-10-02', '2023-10-03'];
  const dates = datesFrom('2023-06-01', '2024-01-08').filter((date) => !shut.includes(date));
  const moments = ['09', '10', '11'].map((day) => `2024-01-${day}T23:00Z`);
  expect(await statesAt('A', dates, moments)).toEqual(['maybe shut', 'maybe shut', 'stale']);
});

test('coins have no holidays', async () => {
  const dates = datesFrom('2023-01-01', '2023-12-24', [0, 1, 2, 3, 4, 5, 6]);
  expect(await statesAt('BTC-USD', dates, ['2023-12-26T01:00Z'])).toEqual(['stale']);
});

test.each([
  ['SAP.DE', '2024-01-11', '2024-01-12T08:00Z'],
  ['SAP.DE', '2024-07-11', '2024-07-12T07:00Z'],
  ['BP.L', '2024-01-11', '2024-01-12T08:00Z'],
  ['AAPL', '2024-07-11', '2024-07-12T13:30Z'],
  ['BHP.AX', '2024-01-11', '2024-01-11T23:00Z'],
])('a signal for %s on %s is live until the open, at %s', (symbol, date, open) => {
  const clock = new BarClock(historyOf(symbol, datesFrom('2024-01-02', date)));
  const isInTime = (minutes) => clock.isInTime(Date.parse(date), Date.parse(open) + minutes * 60_000);
  expect([isInTime(-1), isInTime(1)]).toEqual([true, false]);
});

describe.runIf(hasSharedPrices())('on real trading days', () => {
  function tradedDates(file, column) {
    const [header, ...rows] = readFileSync(sharedPath('market', file), 'utf8').trim().split(/\r?\n/);
    const position = header.split(',').indexOf(column);
    return rows.map((row) => row.split(',')).flatMap((cells) => (Number(cells[position]) > 0 ? cells[0] : []));
  }

  // What differs is a closure for a funeral, a storm or a jubilee, or the vendor's own error.
  test.each([
    ['America/New_York', 'us/BA.csv', 'Close', '2005', '2007-01-02 2012-10-29 2012-10-30 2018-12-05'],
    ['Europe/London', 'world/closes.csv', 'FTSE', '2012', '2012-06-04'],
    ['Asia/Tokyo', 'world/closes.csv', 'NIKKEI', '2012', '2018-07-16'],
  ])('%s is shut on its holidays, and only then', async (timeZone, file, column, year, expected) => {
    const traded = new Set(tradedDates(file, column));
    const isHoliday = await holidaysOf({ timeZone });
    const dates = datesFrom(`${year}-01-01`, '2019-08-31');
    expect(dates.filter((date) => traded.has(date) === isHoliday(Date.parse(date))).join(' ')).toBe(expected);
  });

  test('no Indian holiday of five years makes the prices stale', async () => {
    const traded = tradedDates('dirty/INFY.NS.csv', 'Close');
    const holidays = datesFrom(traded.at(-1250), traded.at(-1)).filter((date) => !traded.includes(date));
    const stateOn = (holiday) =>
      statesAt(
        'INFY.NS',
        traded.filter((date) => date < holiday),
        [`${holiday}T20:00Z`],
      );
    expect(holidays.length).toBeGreaterThan(50);
    const states = (await Promise.all(holidays.map(stateOn))).flat();
    expect(holidays.filter((_, i) => states[i] !== 'maybe shut')).toEqual([]);
  });
});
