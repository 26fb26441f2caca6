import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { indexCurve } from '../../src/backtest/benchmarks/index-benchmark.ts';
import { DAY, formatTime, formatTimes, isWeekend } from '../../src/core/time.ts';
import { BarClock } from '../../src/io/bar-clock.ts';
import { readOwnColumns } from '../../src/io/extras/own-columns.ts';
import { readSignals } from '../../src/io/signals-file.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { readContent } from '../support/reading.ts';
import { scratchFolder } from '../support/scratch.ts';

const csv = (times) => ['Date,Close', ...times.map((time, i) => `${time},${10 + i}`)].join('\n');
const history = (symbol, times, closes) => ({
  symbol,
  time: Float64Array.from(times),
  close: Float64Array.from(closes),
});

function saved(text) {
  const path = join(scratchFolder(), 'table.csv');
  writeFileSync(path, text);
  return path;
}

describe('the hour that passes twice', () => {
  const clocks = ['00:30', '01:00', '01:30', '01:00', '01:30', '02:00'];
  const written = clocks.map((clock, i) => `2023-11-05 ${clock}:00${i < 3 ? '-04:00' : '-05:00'}`);
  const dates = ['00:30:00', '01:00:00', '01:30:00', '01:59:01', '01:59:31', '02:00:00'].map(
    (clock) => `2023-11-05T${clock}`,
  );
  const [header, ...rows] = csv(written).split('\n');

  it.each([
    ['with offsets', csv(written), {}],
    ['sorted as text', [header, ...rows.toSorted()].join('\n'), {}],
    ['newest first', [header, ...rows.toReversed()].join('\n'), {}],
    ['without offsets', csv(written.map((time) => time.slice(0, 19))), {}],
    ['as epochs', csv(written.map((time) => Date.parse(time))), { timeZone: 'America/New_York' }],
  ])('keeps all its bars in order when written %s', async (_, file, options) => {
    expect((await readContent(file, options)).symbols.X).toMatchObject({ dates, close: [10, 11, 12, 13, 14, 15] });
  });

  it('is not seen in a duplicate on another night', async () => {
    const file = csv(clocks.map((clock) => `2023-11-07 ${clock}:00`));
    expect((await readContent(file)).symbols.X.dates).toHaveLength(4);
  });

  it('has its signals on their own bars', async () => {
    const market = buildMarket([
      history(
        'X',
        dates.map((date) => Date.parse(`${date}Z`)),
        [10, 11, 12, 13, 14, 15],
      ),
    ]);
    const { signals } = await readSignals(saved(`date,signal\n${written[1]},buy\n${written[3]},sell\n`), market);
    expect([...signals.day]).toEqual([1, 3]);
  });
});

describe('a week from Sunday to Thursday', () => {
  const dates = [7, 8, 9, 10, 11, 14, 15, 16, 17, 18].map((day) => formatTime(Date.UTC(2024, 0, day)));

  it.each([
    ['1120.SR', '12:00'],
    ['aramco', '12:00'],
    ['COMI', '12:30'],
    ['TEVA.TA', '15:00'],
  ])('keeps its dates for %s, stamped %s UTC', async (symbol, clock) => {
    const { symbols } = await readContent(csv(dates.map((date) => `${date}T${clock}:00Z`)), {}, `${symbol}.csv`);
    expect(symbols[symbol].dates).toEqual(dates);
  });

  it("expects Sunday's bar after Thursday's", () => {
    const times = dates.map(Date.parse);
    expect(formatTime(new BarClock(history('1120.SR', times, times)).nextAfter(times.at(-1)))).toBe('2024-01-21');
  });

  it('is recovered from midnights in Riyadh', async () => {
    const file = csv(dates.map((date) => Date.parse(`${date}T00:00+03:00`)));
    expect((await readContent(file)).symbols.X.dates).toEqual(dates);
  });
});

describe('bars stamped at the start of their period', () => {
  const days = Array.from({ length: 731 }, (_, i) => Date.UTC(2019, 0, 1) + i * DAY).filter((time) => !isWeekend(time));
  const daily = history(
    'INDEX',
    days,
    days.map((_, i) => 100 + i / 10 + 3 * Math.sin(i * i)),
  );
  /** Each period's last close, under the stamp that `stampOf` gives its days. */
  const resampled = (symbol, stampOf) => {
    const closes = new Map(days.map((time, i) => [stampOf(time), daily.close[i]]));
    return history(symbol, closes.keys(), closes.values());
  };
  const monthStart = (time) => time - (new Date(time).getUTCDate() - 1) * DAY;
  const weekday = (offset) => (time) => time + (offset - new Date(time).getUTCDay()) * DAY;
  const stockOf = (prices) => buildMarket([prices]).stocks[0];
  const trading = { cash: 1, fill: 'same-close' };

  it.each([
    ['months from the 1st, and a daily index', monthStart, (time) => time],
    ['weeks from Monday, and a daily index', weekday(1), (time) => time],
    ['weeks from Sunday, and a daily index', weekday(0), (time) => time],
    ['weeks to Sunday, and a daily index', weekday(7), (time) => time],
    ['weeks to Friday, and an index of weeks from Monday', weekday(5), weekday(1)],
    ['months from the 1st for both', monthStart, monthStart],
  ])('meet their own benchmark exactly: %s', (_, ownStamp, indexStamp) => {
    const { time, close } = resampled('FUND', ownStamp);
    const holding = close.map((price) => price / close[0]);
    expect(indexCurve(stockOf(resampled('INDEX', indexStamp)), time, holding, trading)).toEqual(holding);
  });

  it('as a benchmark of daily prices move only when each month has ended', () => {
    const [time, holding] = [daily.time.subarray(30), daily.close.subarray(30)];
    const curve = indexCurve(stockOf(resampled('INDEX', monthStart)), time, holding, trading);
    expect(formatTime(time[curve.findIndex((value) => value !== 1)])).toBe('2019-02-28');
  });

  it.each([
    ['weeks', weekday(1)],
    ['fortnights', (time) => time - ((time - Date.UTC(2018, 11, 31)) % (14 * DAY))],
    ['months', monthStart],
    ['years', (time) => Date.UTC(new Date(time).getUTCFullYear())],
  ])('as a series of %s never show a close before its day', (_, stampOf) => {
    const [{ extras }] = buildMarket([daily], {}, { series: [resampled('SLOW', stampOf)] }).stocks;
    const origins = [...extras.SLOW].map((value) => daily.close.indexOf(value));
    expect(origins.filter((origin, bar) => origin > bar)).toEqual([]);
    expect(origins.at(-1)).toBeGreaterThan(0);
  });

  it('are refused beside bars stamped at the end', () => {
    expect(() => buildMarket([resampled('A', weekday(1)), resampled('B', weekday(5))])).toThrow(
      /start of their period/,
    );
  });

  it('take a signal of mid-month no earlier than that month’s close', async () => {
    const market = buildMarket([resampled('A', monthStart)]);
    const { signals } = await readSignals(saved('date,signal\n2019-02-01,buy\n2019-04-15,sell\n'), market);
    expect([...signals.day].map((day) => formatTime(market.calendar[day]))).toEqual(['2019-02-01', '2019-05-01']);
  });

  it('as signals for daily prices are pointed out', async () => {
    const rows = formatTimes(resampled('A', monthStart).time).map((date) => `${date},buy`);
    const { warnings } = await readSignals(saved(['date,signal', ...rows].join('\n')), buildMarket([daily]));
    expect(warnings[0]).toMatch(/dated like monthly bars/);
  });

  it.each([
    ['drop a last row that repeats its week', '14,9,13,20', { high: 13, close: 13, volume: 100 }],
    ['take in a last row that carries its week on', '15,9,14,20', { high: 15, close: 14, volume: 120 }],
  ])('%s', async (_, lastRow, lastBar) => {
    const weeks = ['01', '08', '15', '22'].map((day) => `2024-01-${day},13,8,13,100`);
    const { X } = (await readContent(['Date,High,Low,Close,Volume', ...weeks, `2024-01-25,${lastRow}`].join('\n')))
      .symbols;
    expect(X.dates.at(-1)).toBe('2024-01-22');
    expect({ high: X.high.at(-1), close: X.close.at(-1), volume: X.volume.at(-1) }).toEqual(lastBar);
  });
});

describe('own columns with two dates', () => {
  const timesOf = async (text) => formatTimes((await readOwnColumns(saved(text), {}))[0].time);

  it.each(['earnings_date', 'Filing Date', 'report_date', 'publicationDate', 'NOTICE_DATE', 'filed_at'])(
    'count from %s, not from the end of the period',
    async (name) => expect(await timesOf(`date,${name},eps\n2023-12-31,2024-02-01,2\n`)).toEqual(['2024-02-01']),
  );

  it('count from the later one, where a daily table names its last filing', async () => {
    expect(await timesOf('date,filing_date,pe\n2024-03-05,2024-02-01,20\n')).toEqual(['2024-03-05']);
  });

  it('never fall back on the end of the period', async () => {
    await expect(timesOf('date,earnings_date,eps\n2023-12-31,,2\n')).rejects.toThrow(/line 2: the date is missing/);
    await expect(timesOf('report_date,eps\n2023-12-31,2\n')).rejects.toThrow(/no column is called published/);
  });
});
