import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { signalsFromDay, withCallsFromScores } from '../../src/backtest/signal-edits.ts';
import { signalsFrom } from '../../src/backtest/signal-rows.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { judgeSignals } from '../../src/study/judge-signals.ts';
import { ruleSignals } from '../../src/study/rule-signals.ts';
import { marketOf } from '../backtest/support.ts';

const simulated = (options) => buildMarket(simulatePrices(options));
const walks = simulated({ stocks: 10, bars: 600, seed: 3 });
const alone = simulated({ stocks: 1, bars: 900, seed: 4 });
const judged = (market, signals, options = {}) => judgeSignals(market, signals, options).summary;
const listed = ({ day, signal }) => Array.from(day, (one, row) => `${one}:${signal[row]}`).join(' ');

function only(signals, keeps) {
  const rows = [...signals.day.keys()].filter(keeps);
  return Object.fromEntries(
    Object.entries(signals).map(([name, all]) => [name, all.constructor.from(rows, (row) => all[row])]),
  );
}

/** Every stock's score at each bar but the ends, from its closes. */
function scored(market, scoreOf) {
  const rows = only(
    ruleSignals(market, 'returns(close, 2)'),
    (row) => row < market.stocks.length * (market.calendar.length - 15),
  );
  return { ...rows, score: rows.score.map((_, row) => scoreOf(market.stocks[rows.stock[row]].close, rows.day[row])) };
}

describe('a rule', () => {
  const market = marketOf({ A: [10, 11, 12, 11.5, 9, 13] });

  test('buys where true, sells where false, and says nothing while unknown', () => {
    expect(listed(ruleSignals(market, 'close > lag(close)'))).toBe('1:1 2:1 3:-1 4:-1 5:1');
  });

  test('with an exit holds until that is true, and the exit wins', () => {
    expect(listed(ruleSignals(market, 'close > lag(close)', 'close < 10 or close > 12'))).toBe('1:1 2:1 3:0 4:-1 5:-1');
  });

  test('that gives a number is a score, and takes no exit', () => {
    expect([...ruleSignals(market, 'close - lag(close)').score]).toEqual([1, 1, -0.5, -2.5, 4]);
    expect(() => ruleSignals(market, 'close', 'close < 10')).toThrow('"close" gives a number');
  });

  test('keeps a buy that still stands when the test starts later', () => {
    const signals = ruleSignals(market, 'close > lag(close)', 'close < 10');
    expect(listed(signalsFromDay(signals, 3))).toBe('3:1 4:-1 5:1');
  });
});

test('scores buy the top fifth and sell the lower half, or go by their own past', () => {
  const calls = (day, stock, score) => [
    ...withCallsFromScores({
      day: Int32Array.from(day),
      stock: Int32Array.from(stock),
      score: Float64Array.from(score),
    }).signal,
  ];
  expect(calls([0, 0, 0, 0, 0, 0], [0, 1, 2, 3, 4, 5], [3, 9, NaN, 1, 4, 2])).toEqual([0, 1, 0, -1, 0, -1]);
  expect(calls([0, 1, 2, 3], [0, 0, 0, 0], [60, 70, 62, 64])).toEqual([0, 1, -1, 0]);
});

describe('Direction', () => {
  test.each([walks, alone])('is the same for a list of changes, daily rows and weights', (market) => {
    const daily = ruleSignals(market, 'close > sma(close, 30)');
    const count = market.stocks.length;
    const changes = only(daily, (row) => daily.signal[row] !== daily.signal[row - count]);
    const weights = { ...daily, weight: Float64Array.from(daily.signal, (call) => (call > 0 ? 1 / count : 0)) };
    const { direction } = judged(market, daily).findings;
    expect(changes.day.length).toBeLessThan(daily.day.length / 4);
    expect(judged(market, changes).findings.direction).toEqual(direction);
    const ofWeights = judged(market, weights, { trading: { strategy: { kind: 'weights' } } }).findings.direction;
    expect(ofWeights.estimate).toBeCloseTo(direction.estimate, 10);
  });

  test('gives no credit for being always in a rising stock', () => {
    const [history] = simulatePrices({ stocks: 1, bars: 900 });
    const close = history.close.map((price, bar) => price * 1.003 ** bar);
    const rising = buildMarket([{ symbol: 'UP', time: history.time, close }]);
    expect(judged(rising, ruleSignals(rising, 'close > 0')).findings.direction).toMatchObject({
      status: 'unproven',
      estimate: 0,
    });
  });

  test('is seldom supported on random walks', () => {
    const supported = Array.from({ length: 60 }, (_, seed) => {
      const market = simulated({ stocks: seed % 3 === 0 ? 6 : 1, bars: 500, seed });
      return judged(market, ruleSignals(market, 'close < sma(close, 40)'), { isCausal: true }).verdict.direction;
    }).filter((status) => status === 'supported');
    expect(supported.length).toBeLessThanOrEqual(3);
  });

  test('finds planted momentum, calls it no leak, and is stricter after many trials', () => {
    const market = simulated({ stocks: 15, bars: 1500, signal: 0.15 });
    const signals = ruleSignals(market, 'returns(close, 20) > 0');
    const { findings, leaks } = judged(market, signals);
    expect([findings.direction.status, leaks]).toEqual(['supported', []]);
    expect(judged(market, signals, { trials: 100 }).findings.direction.low).toBeLessThan(findings.direction.low);
    expect(judged(market, ruleSignals(market, 'returns(close, 20) < 0')).verdict.direction).toBe('worse');
  });

  test('is left out for a portfolio with no scores, and goes by the weights of a strategy', () => {
    expect(Object.keys(judged(walks, undefined, { trading: { strategy: { kind: 'portfolio' } } }).verdict)).toEqual([
      'profit',
    ]);
    const strategy = ({ symbols: [symbol], history }) => {
      const { close } = history(symbol, 2);
      return { [symbol]: close[1] > close[0] ? 1 : 0 };
    };
    expect(judged(alone, undefined, { strategy, firstDay: 1 }).findings.direction.estimate).toBeCloseTo(
      judged(alone, ruleSignals(alone, 'close > lag(close)')).findings.direction.estimate,
      10,
    );
    expect(backtest(alone, undefined, {}, { strategy }).trades.length).toBeGreaterThan(100);
  });
});

describe.each([
  ['ten stocks', walks],
  ['one stock', alone],
])('a probable leak, on %s', (_, market) => {
  const random = new Random(1);
  const codes = ({ noticeDetails }) => noticeDetails.map(({ code }) => code).filter((code) => code.startsWith('leak-'));

  test.each([
    [/next-bar/, (close, bar) => close[bar + 1] / close[bar] - 1 + 0.015 * random.normal()],
    [/next-bar|horizon/, (close, bar) => close[bar + 10] / close[bar]],
    [/horizon/, (close, bar) => close[bar + 10] / close[bar + 1]],
    [/same-bar/, (close, bar) => close[bar] / close[bar - 1] - 1 + 0.01 * random.normal()],
  ])('is named as %s, and nothing is supported', (code, scoreOf) => {
    const summary = judged(market, withCallsFromScores(scored(market, scoreOf)));
    expect(codes(summary)).toEqual([expect.stringMatching(code)]);
    expect(Object.values(summary.verdict)).not.toContain('supported');
  });

  test.each(['returns(close, 2)', 'rsi(close, 2)', 'close / ema(close, 3)', '-returns(close)', 'close > lag(close)'])(
    'is not seen in %s',
    (rule) => expect(codes(judged(market, ruleSignals(market, rule)))).toEqual([]),
  );
});

test('a reversal on bouncing quotes foresees the next close, and is neither accused nor supported', () => {
  const market = simulated({ stocks: 10, bars: 600, spread: 0.05 });
  const { leaks, verdict, evidence } = judged(market, ruleSignals(market, '-returns(close)'));
  expect(evidence.scores.decay[0].rankIc).toBeGreaterThan(0.25);
  expect([leaks, verdict.direction]).toEqual([[], 'unproven']);
});

test('the evidence on scores, worked by hand', () => {
  // A to E gain 1% to 5% a bar. The scores rank them rightly on the first date, and swap D and E on the second.
  const symbols = [...'ABCDE'];
  const market = marketOf(
    Object.fromEntries(symbols.map((symbol, i) => [symbol, [0, 1, 2, 3].map((bar) => 100 * (1.01 + i / 100) ** bar)])),
  );
  const records = [
    [1, 2, 3, 4, 5],
    [1, 2, 3, 5, 4],
  ].flatMap((scores, day) =>
    scores.map((score, i) => ({
      date: new Date(market.calendar[day]).toISOString().slice(0, 10),
      symbol: symbols[i],
      score,
    })),
  );
  const { decay, turnover } = judged(market, signalsFrom(market, records).signals, { horizon: 1 }).evidence.scores;
  // Spearman's correlation after one swap of neighbours is 1 − 6 × 2 / (5 × 24) = 0.9.
  expect(decay).toMatchObject([{ horizon: 1, rankIc: expect.closeTo(0.95, 10) }]);
  expect(turnover).toEqual({ top: 1, bottom: 0, rankAutocorrelation: expect.closeTo(0.9, 10) });
});
