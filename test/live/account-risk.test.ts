import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/numeric/random.ts';
import { riskModelOf } from '../../src/forecast/risk/covariance.ts';
import { kupiecPValue, selfTestOf } from '../../src/forecast/risk/self-test.ts';
import { StandardisedReturns } from '../../src/forecast/risk/tails.ts';
import { portfolioRisk } from '../../src/forecast/risk/value-at-risk.ts';
import { worstPeriods } from '../../src/forecast/risk/worst-periods.ts';
import { accountRisk } from '../../src/live/account-risk.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { marketOfCloses, simulatedMarket, upTo } from '../support/market.ts';

const histories = simulatePrices({ stocks: 4, bars: 700, marketShare: 0.5 });
const market = buildMarket(histories);
const [A, B, C] = market.stocks.map(({ symbol }) => symbol);
const closeOf = (stock) => histories[stock].close.at(-1);
const total = (items, key) => items.reduce((sum, item) => sum + item[key], 0);
const changed = (changes) => ({ ...market, stocks: market.stocks.map((stock, i) => ({ ...stock, ...changes[i] })) });

/** One stock whose log returns are `draw()`, each on its own. */
function walk(bars, draw) {
  let price = 100;
  const closes = Array.from({ length: bars }, () => {
    price *= Math.exp(draw());
    return price;
  });
  return marketOfCloses({ A: closes });
}

describe('an account', () => {
  const holdings = { cash: 5000, shares: { [A]: 100, [B]: 80, [C]: -10 } };
  const risk = accountRisk(market, holdings);

  it('is valued at the last closes, and has its figures as fractions and as amounts', () => {
    expect(risk.equity).toBeCloseTo(5000 + 100 * closeOf(0) + 80 * closeOf(1) - 10 * closeOf(2), 8);
    expect(risk).toMatchObject({ horizon: 1, level: 0.95, sectors: [], notices: [] });
    expect(risk.amounts.valueAtRisk).toBeCloseTo(risk.valueAtRisk * risk.equity, 8);
    expect(risk.valueAtRisk).toBeCloseTo(-risk.q05, 12);
    expect(risk.valueAtRisk).toBeGreaterThan(risk.volatility);
    expect(risk.expectedShortfall).toBeGreaterThan(risk.valueAtRisk);
  });

  it('shares its risk as the slopes of its volatility do, with a hedge below zero', () => {
    for (const { symbol, shares, riskShare } of risk.positions) {
      const more = accountRisk(market, { ...holdings, shares: { ...holdings.shares, [symbol]: shares * 1.00001 } });
      expect((more.amounts.volatility / risk.amounts.volatility - 1) / 0.00001).toBeCloseTo(riskShare, 4);
    }
    expect(total(risk.positions, 'riskShare')).toBeCloseTo(1, 12);
    expect(risk.positions.at(-1).symbol).toBe(C);
    expect(risk.positions.at(-1).riskShare).toBeLessThan(0);
  });

  it('adds up by sector', () => {
    const { sectors, positions } = accountRisk(changed([{ sector: 'Oil' }, { sector: 'Oil' }]), holdings);
    expect(sectors.map(({ sector }) => sector)).toEqual(['Oil', null]);
    expect(sectors[0].riskShare).toBeCloseTo(positions[0].riskShare + positions[1].riskShare, 12);
  });

  it('risks the same money whatever its cash, the other prices, or the case of its symbols', () => {
    const shares = Object.fromEntries(
      Object.entries(holdings.shares).map(([key, count]) => [key.toLowerCase(), count]),
    );
    const { amounts } = accountRisk(buildMarket(histories.slice(0, 3)), { cash: 1e6, shares });
    for (const [name, amount] of Object.entries(risk.amounts)) expect(amounts[name]).toBeCloseTo(amount, 6);
  });

  it('counts pence as hundredths of a pound', () => {
    const mixed = changed([{ currency: 'GBX' }, { currency: 'GBP' }]);
    expect(accountRisk(mixed, { shares: { [A]: 100, [B]: 1 } }).equity).toBeCloseTo(closeOf(0) + closeOf(1), 8);
  });

  it('cannot lose more than its stocks are worth, unless it is short', () => {
    const wild = simulatedMarket({ stocks: 1, bars: 300, volatility: 0.06 });
    const lossOf = (count) => {
      const { amounts, positions } = accountRisk(
        wild,
        { cash: 1e9, shares: { [A]: count } },
        { horizon: 250, level: 0.99 },
      );
      return amounts.expectedShortfall / Math.abs(positions[0].value);
    };
    expect(lossOf(1)).toBeLessThan(1);
    expect(lossOf(-1)).toBeGreaterThan(1);
  });

  it('is told of prices that end early or have hardly begun', () => {
    const young = { symbol: 'NEW', time: histories[2].time.slice(-3), close: histories[2].close.slice(-3) };
    const uneven = buildMarket([histories[0], ...upTo([histories[1]], histories[1].time[650]), young]);
    const found = accountRisk(uneven, { shares: { [A]: 1, [B]: 1, NEW: 1 } });
    expect(found.noticeDetails.map(({ code }) => code)).toEqual(['stale-holding', 'short-history']);
    expect(found.positions.every(({ riskShare }) => riskShare > 0)).toBe(true);
  });

  it.each([1, 2, 30])('has a risk from %i bars, and does not claim to have tested it', (bars) => {
    const { valueAtRisk, selfTest } = accountRisk(simulatedMarket({ stocks: 2, bars }), { shares: { [A]: 1, [B]: 1 } });
    expect(valueAtRisk).toBeGreaterThan(0.005);
    expect(valueAtRisk).toBeLessThan(0.15);
    expect(selfTest.result).toBe('too-little-data');
  });

  it.each([
    [{ shares: { SIM001: 1 } }, /no prices for "SIM001".*Did you mean "SIM0001"/],
    [{ cash: 100, shares: { [A]: 0 } }, /holds no shares/],
    [{ shares: { [A]: -1 } }, /worth -.*`cash`/],
    [{ shares: { [A]: 1, [B]: 1 } }, /several currencies/],
    [{ shares: { [A]: 'ten' } }, /shares/],
  ])('%j is refused with its cause', (bad, message) => {
    expect(() => accountRisk(changed([{ currency: 'USD' }, { currency: 'EUR' }]), bad)).toThrow(message);
  });
});

describe('the value at risk', () => {
  it.each([1, 5])('of each past day is what that day would have been told, at a horizon of %i', (horizon) => {
    const settings = { horizon, level: 0.95 };
    const weights = Float64Array.of(0.5, 0.4, -0.2, 0.1);
    const { history } = portfolioRisk(market, weights, settings);
    for (const day of [25, 200, 431, 690]) {
      const then = buildMarket(upTo(histories, market.calendar[day]));
      expect(portfolioRisk(then, weights, settings).valueAtRisk).toBe(history.valueAtRisk[day]);
      const earned = histories.reduce(
        (sum, { close }, i) => sum + weights[i] * (close[day + horizon] / close[day] - 1),
        0,
      );
      expect(history.outcome[day]).toBeCloseTo(earned, 12);
    }
  });

  it('and the expected shortfall of normal returns are near 1.645 and 2.063 deviations', () => {
    const random = new Random(1);
    const normal = walk(3000, () => 0.01 * random.normal());
    const { selfTest, valueAtRisk, expectedShortfall } = accountRisk(normal, { shares: { A: 1 } });
    expect(total(selfTest.recent, 'valueAtRisk') / 250 / 0.01645).toBeCloseTo(1, 0.7);
    expect(expectedShortfall / valueAtRisk).toBeCloseTo(2.063 / 1.645, 1);
    expect(selfTest.result).toBe('passed');
  });

  it('is larger for the side that the skew is against', () => {
    const random = new Random(2);
    const crashing = walk(2000, () => 0.01 * (1 + Math.log(1 - random.next())));
    const of = (count) => accountRisk(crashing, { cash: 1e6, shares: { A: count } }).amounts.expectedShortfall;
    expect(of(1)).toBeGreaterThan(1.8 * of(-1));
  });

  it("rests on the volatility of the stock's own range", () => {
    const one = buildMarket([histories[0]]);
    const { volatility } = accountRisk(market, { shares: { [A]: 3 } }, { horizon: 10 });
    expect(volatility).toBeCloseTo(riskModelOf(one, { horizon: 10 }).volatilityAt(0, 699), 10);
  });

  it('takes its quantiles from the last 2,500 outcomes', () => {
    const random = new Random(3);
    const values = Array.from({ length: 4000 }, (_, i) => Math.round(i * random.normal()) / 1000);
    const past = new StandardisedReturns(1);
    for (const value of values) past.add(value);
    const sorted = values.slice(-2500).sort((a, b) => a - b);
    // Rank 0.05 × 2,501 = 125.05, against a prior of -1.6234 that is worth 100.
    const observed = 0.95 * sorted[124] + 0.05 * sorted[125];
    expect(past.quantile(0.05)).toBeCloseTo((2500 * observed - 162.34) / 2600, 5);
  });
});

describe('the self-test', () => {
  // From scipy.stats.power_divergence with lambda_=0.
  it.each([
    [20, 250, 0.05, 0.044446],
    [0, 250, 0.01, 0.024982],
    [10, 250, 0.01, 0.00031898],
    [48, 1000, 0.05, 0.77024],
  ])('gives %i breaches in %i at %f a p-value of %f', (breaches, periods, probability, expected) => {
    expect(kupiecPValue(breaches, periods, probability) / expected).toBeCloseTo(1, 3);
  });

  it.each([
    [10, 'too-many'],
    [20, 'passed'],
    [100, 'too-few'],
  ])('calls a breach on every %ith day %s', (gap, result) => {
    const outcome = market.calendar.map((_, day) => (day % gap === 0 ? -0.02 : -0.01)).fill(NaN, -1);
    const history = { outcome, valueAtRisk: outcome.map(() => 0.01) };
    const found = selfTestOf(history, market.calendar, { horizon: 1, level: 0.95 });
    expect(found).toMatchObject({ result, periods: 679, breaches: Math.floor(698 / gap) - Math.floor(19 / gap) });
  });
});

describe('the worst periods', () => {
  it('are those of positions bought at their start and held', () => {
    const small = marketOfCloses({ A: [100, 90, 99, 80, 85, 88, 70], B: [50, 50, 55, 50, 50, 60, 51] });
    const [day, week] = worstPeriods(small, small.stocks, Float64Array.of(1, -0.5));
    expect(day).toMatchObject({ bars: 1, from: '2020-01-03', to: '2020-01-04', standIns: [] });
    expect(day.loss).toBeCloseTo(19 / 99 - 0.5 * (5 / 55), 12);
    expect(week).toMatchObject({ bars: 5, from: '2020-01-02', to: '2020-01-07' });
    expect(week.loss).toBeCloseTo(20 / 90 + 0.5 * (1 / 50), 12);
  });

  it('let a stock that was not yet listed follow the others by its beta', () => {
    const random = new Random(4);
    const moves = Array.from({ length: 500 }, (_, bar) => (bar === 50 ? -0.1 : 0.005 * random.normal()));
    const pricesOf = (beta) =>
      Float64Array.from(moves, (_, bar) =>
        moves.slice(0, bar + 1).reduce((price, move) => price * (1 + beta * move), 100),
      );
    const time = histories[0].time.slice(0, 500);
    const both = buildMarket([
      { symbol: 'NEW', time: time.slice(119), close: pricesOf(2).slice(119) },
      { symbol: 'OLD', time, close: pricesOf(1) },
    ]);
    const [worst] = accountRisk(both, { shares: { NEW: 1 } }).worstPeriods;
    // 380 bars of a beta of 2, and 20 of the prior's 1.
    expect(worst.loss).toBeCloseTo(1 - 0.9 ** 1.95, 8);
    expect(worst.standIns).toEqual(['NEW']);
  });
});
