import { describe, expect, test } from 'vitest';
import { decode, encode } from '../../src/core/codec.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { mean } from '../../src/core/numeric/statistics.ts';
import { DAY } from '../../src/core/time.ts';
import { layRows } from '../../src/dataset/rows.ts';
import { ewmaRanges } from '../../src/forecast/range/ewma.ts';
import { fitRange } from '../../src/forecast/range/fit.ts';
import { forecastRanges } from '../../src/forecast/range/forecast-ranges.ts';
import { FEATURE_COUNT, rangeInputs } from '../../src/forecast/range/inputs.ts';
import { classProbabilities, predictRange, scalesOf } from '../../src/forecast/range/predict.ts';
import { priorModel } from '../../src/forecast/range/prior.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { marketOfCloses, simulatedMarket, upTo, withOtherFuture } from '../support/market.ts';

const COLUMNS = ['volatility', 'q05', 'q25', 'q50', 'q75', 'q95'];
const closesAlone = (histories) => histories.map(({ symbol, time, close }) => ({ symbol, time, close }));

function allRows(market) {
  const { stock, bar } = layRows(market, 0);
  return { stock, bar, rows: range(0, bar.length) };
}

/** Each range beside what followed, worked out from the closes. */
function outcomes(market, forecasts, ranges = forecasts) {
  return [...forecasts.bar].flatMap((bar, row) => {
    const closes = market.stocks[forecasts.stock[row]].close.subarray(bar, bar + forecasts.horizon + 1);
    if (closes.length <= forecasts.horizon) return [];
    const realised = closes.reduce((total, close, i) => total + Math.log(close / (closes[i - 1] ?? close)) ** 2, 0);
    const [volatility, low, , , , high] = COLUMNS.map((name) => ranges[name][row]);
    const move = closes.at(-1) / closes[0] - 1;
    return { bar, volatility, ratio: realised / volatility ** 2, held: move >= low && move <= high };
  });
}

const coverage = (rows) => mean(rows.map(({ held }) => Number(held)));
const qlike = (rows) => mean(rows.map(({ ratio }) => ratio - Math.log(ratio) - 1));

function ewmaOutcomes(market, forecasts) {
  const byStock = market.stocks.map((stock) => ewmaRanges(stock, forecasts.horizon));
  const column = (name) => Array.from(forecasts.bar, (bar, row) => byStock[forecasts.stock[row]][name][bar]);
  return outcomes(market, forecasts, Object.fromEntries(COLUMNS.map((name) => [name, column(name)])));
}

/** Normal log returns whose standard deviation is known for each bar. */
function historyOf(time, volatilityAt, seed = 1) {
  const random = new Random(seed);
  let price = 100;
  const close = time.map((_, bar) => {
    price *= Math.exp(volatilityAt(bar) * random.normal());
    return price;
  });
  return { symbol: `S${seed}`, time, close };
}

const timesOf = (length, timeAt) => Float64Array.from({ length }, (_, bar) => Date.UTC(2001, 0, 1) + timeAt(bar));
const weekdays = (length) => timesOf(length, (bar) => (bar + 2 * Math.floor(bar / 5)) * DAY);
const sessions = (count) => timesOf(20 * count, (bar) => Math.floor(bar / 20) * DAY + (40 + (bar % 20)) * 900_000);

describe('the 90% range holds nine outcomes in ten, and QLIKE is below that of EWMA', () => {
  const prices = simulatePrices({ stocks: 20, bars: 2500, seed: 3 });
  test.each([
    ['over 10 bars', prices, 10],
    ['over 1 bar', prices, 1],
    ['over 30 bars', prices, 30],
    ['from closes alone', closesAlone(prices), 10],
  ])('%s', (_, histories, horizon) => {
    const market = buildMarket(histories);
    const forecasts = forecastRanges(market, { horizon, testFrom: '2002-01-01' });
    const rows = outcomes(market, forecasts).sort((a, b) => a.volatility - b.volatility);
    const fifth = Math.floor(rows.length / 5);
    expect(Math.abs(coverage(rows) - 0.9)).toBeLessThan(0.02);
    // Three standard errors, where a run of `horizon` overlapping outcomes counts as one, and no less than 0.03.
    const tolerance = Math.max(0.03, 3 * Math.sqrt((0.09 * horizon) / fifth));
    for (const part of [rows.slice(0, fifth), rows.slice(-fifth)])
      expect(Math.abs(coverage(part) - 0.9)).toBeLessThan(tolerance);
    expect(qlike(rows)).toBeLessThan(qlike(ewmaOutcomes(market, forecasts)));
  });
});

test('two years of one stock are enough for nine in ten', () => {
  const rows = range(1, 41).reduce((all, seed) => {
    const market = simulatedMarket({ stocks: 1, bars: 500, seed });
    return all.concat(outcomes(market, forecastRanges(market)));
  }, []);
  expect(Math.abs(coverage(rows) - 0.9)).toBeLessThan(0.03);
});

test.each([
  ['daily', weekdays(3000), 0.02],
  ['daily, as quiet as a currency', weekdays(3000), 0.003],
  ['weekly', timesOf(3000, (bar) => 7 * bar * DAY), 0.04],
])('a constant volatility is recovered: %s', (_, time, volatility) => {
  const forecasts = forecastRanges(buildMarket([historyOf(time, () => volatility)]), { horizon: 4 });
  expect(Math.abs(mean(forecasts.volatility.subarray(-1000)) / (2 * volatility) - 1)).toBeLessThan(0.08);
});

test('the range widens ahead of a report that comes every 13 weeks', () => {
  const time = weekdays(2600);
  const stocks = [1, 2, 3].map((seed) => historyOf(time, (bar) => (bar % 65 === 0 ? 0.09 : 0.012), seed));
  const market = buildMarket(stocks);
  const rows = outcomes(market, forecastRanges(market, { testFrom: '2007-01-01' }));
  const [before, between] = [60, 30].map((phase) =>
    mean(rows.filter(({ bar }) => bar % 65 === phase).map(({ volatility }) => volatility)),
  );
  // The truth is 0.097 and 0.038.
  expect(before).toBeGreaterThan(0.075);
  expect(between).toBeLessThan(0.048);
});

test("an intraday range is wider on a session's last bar, which has the night ahead", () => {
  const market = buildMarket([historyOf(sessions(200), (bar) => (bar % 20 === 0 ? 0.005 : 0.001))]);
  const rows = outcomes(market, forecastRanges(market, { horizon: 1 })).slice(-2000);
  const at = (phase) => mean(rows.filter(({ bar }) => bar % 20 === phase).map(({ volatility }) => volatility));
  expect(Math.abs(at(19) / 0.005 - 1)).toBeLessThan(0.2);
  expect(Math.abs(at(0) / 0.001 - 1)).toBeLessThan(0.2);
});

describe('later prices change no earlier range', () => {
  function pastOf(market, time, options) {
    const forecasts = forecastRanges(market, options);
    const count = forecasts.day.filter((day) => market.calendar[day] <= time).length;
    expect(count).toBeGreaterThan(50);
    return COLUMNS.map((name) => forecasts[name].slice(0, count));
  }

  test.each([
    ['many stocks', { stocks: 7 }, 10],
    ['one stock', { stocks: 1 }, 1],
    ['a horizon longer than a quarter', { stocks: 6 }, 80],
    ['hourly bars', { stocks: 6, minutes: 60, volatility: 0.003 }, 30],
    ['weekly bars', { stocks: 6, minutes: 7 * 24 * 60 }, 10],
  ])('%s', (_, simulation, horizon) => {
    const [prices, others] = [1, 2].map((seed) => simulatePrices({ ...simulation, bars: 700, seed }));
    // The model is refitted on bars 180 and 521 of daily prices.
    for (const bar of [90, 180, 521, 650]) {
      const time = prices[0].time[bar];
      const expected = pastOf(buildMarket(prices), time, { horizon });
      expect(pastOf(buildMarket(upTo(prices, time)), time, { horizon })).toEqual(expected);
      expect(pastOf(buildMarket(withOtherFuture(prices, others, time)), time, { horizon })).toEqual(expected);
    }
  });

  test('nor do the same days of an exchange that closes later', () => {
    const [market, other] = [1, 2].map((seed) => simulatedMarket({ stocks: 12, bars: 400, seed }));
    const earlyInputs = (late) => {
      const stocks = market.stocks.map((stock, i) =>
        i < 6 ? { ...stock, closesAt: 6 } : { ...late.stocks[i], closesAt: 21 },
      );
      const { features, starts } = rangeInputs({ ...market, stocks }, 10);
      return features.slice(0, starts[6] * FEATURE_COUNT).join();
    };
    expect(earlyInputs(other)).toBe(earlyInputs(market));
  });
});

test('the first date asked for changes no range', () => {
  const market = simulatedMarket({ stocks: 6, bars: 700, turnover: 0.4 });
  const late = forecastRanges(market, { testFrom: '2001-06-15' });
  expect(market.calendar[late.day[0]]).toBe(Date.parse('2001-06-15'));
  expect(late.q05).toEqual(forecastRanges(market).q05.slice(-late.q05.length));
});

test('bad options are refused with their cure', () => {
  const market = simulatedMarket({ stocks: 1, bars: 50 });
  expect(() => forecastRanges(market, { testFrom: '2030-01-01' })).toThrow('Choose an earlier date');
  expect(() => forecastRanges(market, { testFrom: 'soon' })).toThrow('year-month-day');
  expect(() => forecastRanges(market, { horizon: 0 })).toThrow('horizon');
});

test('outcomes are void while open, and across a doubted move', () => {
  const market = marketOfCloses({ A: [100, 110, 99, 99, 104, 100, 101] });
  market.stocks[0].suspect[5] = 1;
  const { logReturn, realisedVariance } = rangeInputs(market, 2);
  expect(logReturn[0]).toBeCloseTo(Math.log(0.99), 7);
  expect(realisedVariance[0]).toBeCloseTo(Math.log(1.1) ** 2 + Math.log(0.9) ** 2, 7);
  for (const column of [logReturn, realisedVariance]) {
    expect([...column].map(Number.isNaN)).toEqual([false, false, false, true, true, true, true]);
  }
});

describe('awkward prices', () => {
  const walk = [...historyOf(weekdays(400), () => 0.02).close];
  const rangesOf = (closes) => {
    const { stocks, ...rest } = marketOfCloses({ A: closes.map((_, bar) => walk[bar]) });
    const close = Float64Array.from(closes);
    const market = { ...rest, stocks: [{ ...stocks[0], open: close, high: close, low: close, close }] };
    const [inputs, rows] = [rangeInputs(market, 10), allRows(market)];
    const model = fitRange(inputs, rows);
    return predictRange(model, scalesOf(model, inputs, rows));
  };

  test.each([
    ['two bars', [100, 101]],
    ['a price that never moves', walk.map(() => 5)],
    ['a long halt', walk.map((close, bar) => (bar > 100 && bar < 350 ? walk[100] : close))],
    ['a price a million times too high', walk.with(200, 1e8)],
    ['a bounce between two ticks', walk.map((_, bar) => (bar % 2 ? 0.01 : 0.02))],
  ])('%s gives ordered ranges above -1', (_, closes) => {
    const { volatility, q05, q25, q50, q75, q95 } = rangesOf(closes);
    const isSound = (_, i) =>
      volatility[i] > 0 &&
      [-1, q05[i], q25[i], q50[i], q75[i], q95[i], Infinity].every((q, k, all) => k === 0 || q > all[k - 1]);
    expect(closes.every(isSound)).toBe(true);
  });

  test('a halt does not read as safety', () => {
    const { volatility } = rangesOf(walk.map((close, bar) => (bar > 150 ? walk[150] : close)));
    expect(volatility.at(-1)).toBeGreaterThan(0.5 * 0.02 * Math.sqrt(10));
  });

  test('a bad tick does not triple the range, and fades', () => {
    const [clean, spoilt] = [walk, walk.with(200, 3 * walk[200])].map(
      (closes) => forecastRanges(marketOfCloses({ A: closes })).volatility,
    );
    const ratios = spoilt.map((volatility, row) => volatility / clean[row]);
    // EWMA, which caps nothing, would be about 19 times as wide.
    expect(Math.max(...ratios)).toBeLessThan(3);
    expect(ratios[280]).toBeLessThan(1.5);
  });

  test('the unit of the price does not matter', () => {
    expect(rangesOf(walk.map((close) => 1000 * close)).q95[399]).toBeCloseTo(rangesOf(walk).q95[399], 6);
  });
});

describe('a fitted model', () => {
  const market = simulatedMarket({ stocks: 6, bars: 600 });
  const [inputs, rows] = [rangeInputs(market, 10), allRows(market)];
  const model = fitRange(inputs, rows);
  const one = scalesOf(model, inputs, { ...rows, rows: Int32Array.of(3000) });

  test('is the prior when there is nothing to learn from', () => {
    expect(fitRange(inputs, { ...rows, rows: new Int32Array() })).toEqual(priorModel(inputs));
    expect(model).not.toEqual(priorModel(inputs));
  });

  test('is stored whole by the codec', () => {
    const format = { name: 'range', version: 1 };
    expect(decode(format, encode(format, model), 'memory')).toEqual(model);
  });

  test('gives classes the probabilities that its quantiles imply', () => {
    const { q05, q75 } = predictRange(model, one);
    const probabilities = classProbabilities(model, one, { sellBelow: q05[0], buyAbove: q75[0] });
    expect([...probabilities]).toEqual([0.05, 0.7, 0.25].map((value) => expect.closeTo(value, 6)));
  });

  test('leaves a small probability beyond its outermost quantiles', () => {
    const [sell, , buy] = classProbabilities(model, one, { sellBelow: -0.4, buyAbove: 0.7 });
    expect(Math.min(sell, buy)).toBeGreaterThan(0);
    expect(Math.max(sell, buy)).toBeLessThan(0.01);
  });
});

test('EWMA is RiskMetrics, worked by hand', () => {
  const market = marketOfCloses({ A: [100, 102, 101] });
  const { volatility, q05, q50 } = ewmaRanges(market.stocks[0], 4);
  const expected = Math.sqrt(4 * (0.94 * Math.log(1.02) ** 2 + 0.06 * Math.log(101 / 102) ** 2));
  expect(volatility[2]).toBeCloseTo(expected, 8);
  expect(q05[2]).toBeCloseTo(Math.exp(-1.644854 * expected) - 1, 6);
  expect(q50[2]).toBeCloseTo(0, 12);
});
