import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { grid } from '../../src/core/numeric/grid.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { correlation } from '../../src/core/numeric/statistics.ts';
import { forecastRanges } from '../../src/forecast/range/forecast-ranges.ts';
import {
  covarianceTimes,
  portfolioVariance,
  riskContributions,
  riskModelOf,
} from '../../src/forecast/risk/covariance.ts';
import { principalFactors } from '../../src/forecast/risk/principal-factors.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';

const rowsOf = ({ values, rowCount, columnCount }) =>
  Array.from({ length: rowCount }, (_, i) => [...values.subarray(i * columnCount, (i + 1) * columnCount)]);
const inner = (xs, ys) => xs.reduce((total, x, i) => total + x * ys[i], 0);
const average = (values) => values.reduce((total, value) => total + value, 0) / values.length;

function dense({ exposures, specificVariance }) {
  const rows = rowsOf(exposures);
  return rows.map((a, i) => rows.map((b, j) => inner(a, b) + (i === j ? specificVariance[i] : 0)));
}

const correlationsOf = (covariance) =>
  dense(covariance).map((row, i) => row.map((cell, j) => cell / covariance.volatility[i] / covariance.volatility[j]));

const sliced = (history, start, end?) =>
  Object.fromEntries(
    Object.entries(history).map(([key, value]) => [
      key,
      value instanceof Float64Array ? value.slice(start, end) : value,
    ]),
  );

describe('principal factors', () => {
  const random = new Random(3);
  const noise = (length) => Array.from({ length }, () => random.normal() / Math.sqrt(length));

  it('give every sample correlation of a few stocks', () => {
    const common = noise(100);
    const rows = [1, 0.5, -1, 0, 2].map((beta) => noise(100).map((own, t) => own + beta * common[t]));
    const loadings = rowsOf(principalFactors(grid(5, 100, Float64Array.from(rows.flat())), 8));
    for (let i = 0; i < 5; i++) {
      for (let j = 0; j < i; j++) expect(inner(loadings[i], loadings[j])).toBeCloseTo(inner(rows[i], rows[j]), 8);
    }
  });

  it('agree with the eigenvectors of the whole matrix', () => {
    const factors = Array.from({ length: 3 }, () => noise(250));
    const rows = Array.from({ length: 60 }, () => {
      const betas = factors.map(() => 0.6 * random.normal());
      return noise(250).map(
        (own, t) =>
          0.6 * own +
          inner(
            betas,
            factors.map((factor) => factor[t]),
          ),
      );
    });
    const whole = new EigenvalueDecomposition(new Matrix(rows.map((a) => rows.map((b) => inner(a, b)))));
    const eigenvalues = whole.realEigenvalues;
    const floor = average(eigenvalues.slice(0, -3)) * (1 + 56 / 250);
    const twin = rows.map((_, i) =>
      [57, 58, 59].map((k) => whole.eigenvectorMatrix.get(i, k) * Math.sqrt(eigenvalues[k] - floor)),
    );
    const loadings = rowsOf(principalFactors(grid(60, 250, Float64Array.from(rows.flat())), 3));
    for (let i = 0; i < 60; i++) {
      for (let j = 0; j <= i; j++) expect(inner(loadings[i], loadings[j])).toBeCloseTo(inner(twin[i], twin[j]), 3);
    }
  });

  it('are nearer the truth than the sample, for many stocks in sectors', () => {
    const [common, ...sectors] = Array.from({ length: 5 }, () => noise(250));
    const rows = Array.from({ length: 200 }, (_, i) =>
      noise(250).map(
        (own, t) => Math.sqrt(0.5) * own + Math.sqrt(0.3) * common[t] + Math.sqrt(0.2) * sectors[i % 4][t],
      ),
    );
    const loadings = rowsOf(principalFactors(grid(200, 250, Float64Array.from(rows.flat())), 8));
    const errorOf = (vectors) =>
      average(
        vectors.flatMap((a, i) =>
          vectors.slice(0, i).map((b, j) => (inner(a, b) - (i % 4 === j % 4 ? 0.5 : 0.3)) ** 2),
        ),
      );
    expect(errorOf(loadings)).toBeLessThan(errorOf(rows));
  });
});

describe('the risk model', () => {
  const histories = simulatePrices({ stocks: 14, bars: 600, turnover: 0.3, seed: 2 });
  const market = buildMarket(histories);
  const model = riskModelOf(market, { horizon: 5 });

  it('has the volatility of the ranges, and a like one before they begin', () => {
    const { stock, bar, volatility } = forecastRanges(market, { horizon: 5 });
    for (let row = 0; row < stock.length; row += 97) {
      expect(model.volatilityAt(stock[row], bar[row])).toBeCloseTo(volatility[row], 7);
    }
    for (const index of market.stocks.keys()) {
      const ratio = model.volatilityAt(index, 3) / model.volatilityAt(index, 25);
      expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(4));
    }
    expect(riskModelOf(market, { horizon: 5 })).toBe(model);
  });

  it('multiplies as the whole matrix does', () => {
    const covariance = model.covarianceAt(500);
    const weights = Float64Array.from(market.stocks, (_, i) => Math.sin(i));
    const product = dense(covariance).map((row) => inner(row, weights));
    const variance = inner(product, weights);
    expect(portfolioVariance(covariance, weights)).toBeCloseTo(variance, 12);
    for (const [i, value] of product.entries()) {
      expect(covarianceTimes(covariance, weights)[i]).toBeCloseTo(value, 12);
      expect(riskContributions(covariance, weights)[i]).toBeCloseTo((weights[i] * value) / variance, 10);
      expect(dense(covariance)[i][i]).toBeCloseTo(covariance.volatility[i] ** 2, 12);
    }
    expect(dense(model.covarianceAt(500, [7, 2]))[0][1]).toBe(dense(covariance)[7][2]);
  });

  it.each([0, 10, 45, 130, 333, 480])('is the same on day %i without the later bars', (day) => {
    const cut = histories.map((history) =>
      sliced(history, 0, history.time.filter((t) => t <= market.calendar[day]).length),
    );
    const early = buildMarket(cut.filter(({ time }) => time.length > 0));
    const same = early.stocks.map(({ symbol }) => market.stocks.findIndex((stock) => stock.symbol === symbol));
    expect(riskModelOf(early, { horizon: 5 }).covarianceAt(day)).toEqual(model.covarianceAt(day, same));
  });

  it("is near the sample's correlation for two stocks, whatever its sign", () => {
    const [a, b] = simulatePrices({ stocks: 2, bars: 400, marketShare: 0.7, clustering: false });
    const returnsOf = ({ close }) =>
      close
        .slice(1)
        .map((price, i) => Math.log(price / close[i]))
        .slice(-260);
    const inverse = { symbol: 'Z', time: b.time, close: b.close.map((price) => 1e4 / price) };
    for (const other of [b, inverse]) {
      const [[, found]] = correlationsOf(riskModelOf(buildMarket([a, other])).covarianceAt(399));
      expect(Math.abs(found - correlation(returnsOf(a), returnsOf(other)))).toBeLessThan(0.05);
    }
  });

  it.each([2, 15, 40, 120])('gives a stock with %i bars about the correlation of its peers', (bars) => {
    const [young, ...rest] = simulatePrices({ stocks: 30, bars: 400, marketShare: 0.4, clustering: false });
    const listed = buildMarket([sliced(young, -bars), ...rest]);
    const [first, ...others] = correlationsOf(riskModelOf(listed).covarianceAt(399));
    expect(Math.abs(average(first.slice(1)) - average(others.flatMap((row, i) => row.slice(i + 2))))).toBeLessThan(
      0.12,
    );
  });

  it('finds over ten days the correlation that different closing hours hide in one', () => {
    const staggered = buildMarket(simulatePrices({ stocks: 2, bars: 400, marketShare: 0.8, staggeredCloses: true }));
    const stocks = staggered.stocks.map((stock, i) => ({ ...stock, closesAt: i ? 7 : 21 }));
    const over = (horizon) =>
      correlationsOf(riskModelOf({ ...staggered, stocks }, { horizon }).covarianceAt(399))[0][1];
    expect(over(1)).toBeLessThan(0.5);
    expect(over(10)).toBeGreaterThan(0.6);
  });
});
