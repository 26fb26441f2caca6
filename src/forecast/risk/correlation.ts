import { countBelow } from '../../core/numeric/arrays.ts';
import { addScaled, dot, type Grid, grid } from '../../core/numeric/grid.ts';
import type { Market } from '../../market/market.ts';
import { principalFactors, rowOf } from './principal-factors.ts';

const WINDOW_DAYS = 250;
const PRINCIPAL_FACTORS = 8;
/** One more factor carries the typical correlation. */
export const FACTOR_COUNT = PRINCIPAL_FACTORS + 1;
/** What two stocks are taken to have in common until their returns say otherwise, and how many days that is worth. */
const PRIOR = { correlation: 0.3, days: 20 };
/** Keeps the matrix invertible, even for two classes of one share. */
const MAX_COMMUNALITY = 0.998;
/** Returns are summed over up to this many days where exchanges close at different hours. */
const MAX_OVERLAP = 5;

/** One stock's standardised returns on the window's days. It was listed from `start` up to `end`. */
interface WindowRow {
  readonly stock: number;
  readonly start: number;
  readonly end: number;
  readonly values: Float64Array;
}

/** The slope of one stock's standardised return on the mean of `count` others', if all have the prior's correlation. */
const typicalSlope = (count: number) => (count * PRIOR.correlation) / (1 + (count - 1) * PRIOR.correlation);

/** In place, each value becomes the sum of the last `span`. */
function sumOverlapping(values: Float64Array, span: number): void {
  for (let t = values.length - 1; t > 0; t--) {
    for (let lag = 1; lag < span && lag <= t; lag++) values[t] += values[t - lag];
  }
}

/** The stocks that moved in the window, each scaled to a mean square of 1 while listed. A day without a bar is no move. */
function windowRows({ stocks }: Market, shocks: readonly Float32Array[], from: number, to: number, horizon: number) {
  const rows: WindowRow[] = [];
  stocks.forEach(({ day }, stock) => {
    const [first, last] = [Math.max(1, countBelow(day, from)), countBelow(day, to) - 1];
    const values = new Float64Array(to - from);
    for (let bar = first; bar <= last; bar++) values[day[bar] - from] = shocks[stock][bar];
    if (dot(values, values) > 0) rows.push({ stock, start: day[first] - from, end: day[last] - from + 1, values });
  });
  const isStaggered = rows.some(({ stock }) => stocks[stock].closesAt !== stocks[rows[0].stock].closesAt);
  for (const { start, end, values } of rows) {
    const listed = values.subarray(start, end);
    if (isStaggered) sumOverlapping(listed, Math.min(horizon, MAX_OVERLAP));
    const scale = Math.sqrt(listed.length / dot(listed, listed));
    for (let t = 0; t < listed.length; t++) listed[t] *= scale;
  }
  return rows;
}

/**
 * Fills the days on which a stock was not listed with its slope on the other stocks' mean. The slope is shrunk towards
 * the typical one, so a short history gets a typical correlation where zeros would give it none.
 */
function fillUnlisted(rows: readonly WindowRow[], length: number): void {
  const [totals, counts] = [new Float64Array(length), new Int32Array(length)];
  for (const { start, end, values } of rows) {
    addScaled(totals, values);
    for (let t = start; t < end; t++) counts[t]++;
  }
  const typical = typicalSlope(rows.length - 1);
  for (const { start, end, values } of rows) {
    if (end - start === length) continue;
    let [products, squares, days] = [0, 0, 0];
    for (let t = start; t < end; t++) {
      if (counts[t] < 2) continue;
      const others = (totals[t] - values[t]) / (counts[t] - 1);
      products += others * values[t];
      squares += others * others;
      days++;
    }
    const slope = typical + (days / (days + PRIOR.days)) * (squares > 0 ? products / squares - typical : 0);
    for (let t = 0; t < length; t++)
      if ((t < start || t >= end) && counts[t]) values[t] = (slope * totals[t]) / counts[t];
  }
}

/**
 * Each stock's loadings, from the standardised returns of the days before `cutOff`. Two stocks' correlation is the dot
 * product of their rows. A stock with no returns by then gets the others' mean.
 */
export function fitLoadings(market: Market, shocks: readonly Float32Array[], cutOff: number, horizon: number): Grid {
  const from = Math.min(cutOff, Math.max(1, cutOff - WINDOW_DAYS));
  const length = cutOff - from;
  const rows = windowRows(market, shocks, from, cutOff, horizon);
  const credibility = rows.length > 0 ? length ** 2 / (length ** 2 + PRIOR.days ** 2) : 0;
  const fitted = new Map<number, Float64Array>();
  const unseen = new Float64Array(PRINCIPAL_FACTORS);
  if (rows.length > 0) {
    fillUnlisted(rows, length);
    const z = grid(rows.length, length);
    for (const [i, { values }] of rows.entries()) addScaled(rowOf(z, i), values, 1 / Math.sqrt(length));
    const factors = principalFactors(z, PRINCIPAL_FACTORS);
    for (const [i, { stock }] of rows.entries()) {
      fitted.set(stock, rowOf(factors, i));
      addScaled(unseen, rowOf(factors, i), typicalSlope(rows.length) / rows.length);
    }
  }
  const loadings = grid(market.stocks.length, FACTOR_COUNT);
  for (let stock = 0; stock < loadings.rowCount; stock++) {
    const [own, row] = [fitted.get(stock) ?? unseen, rowOf(loadings, stock)];
    const scale = Math.sqrt(credibility * Math.min(1, MAX_COMMUNALITY / dot(own, own)));
    for (let factor = 0; factor < PRINCIPAL_FACTORS; factor++) row[factor] = scale * own[factor];
    row[PRINCIPAL_FACTORS] = Math.sqrt((1 - credibility) * PRIOR.correlation);
  }
  return loadings;
}
