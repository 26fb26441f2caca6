import { series } from '../../core/numeric/arrays.ts';
import { featureContexts } from '../../dataset/features/feature-context.ts';
import { returns } from '../../dataset/features/stock-series.ts';
import { marketMean } from '../../dataset/market-index.ts';
import { forwardReturns, logReturns } from '../../dataset/moves.ts';
import type { Rows } from '../../dataset/rows.ts';
import { barLength } from '../../market/calendar.ts';
import type { Market, Stock } from '../../market/market.ts';
import { barSizes, isIntraday } from './bar-sizes.ts';
import { RANGE_FEATURES, rangeFeatures } from './features.ts';
import { timeOfDayFactors } from './time-of-day.ts';

/** Some of a dataset's rows: each number in `rows` is a position in `stock` and `bar`. */
export interface RangeRows extends Pick<Rows, 'stock' | 'bar'> {
  readonly rows: Int32Array;
}

/** An entry for every bar of every stock: the first stock's, then the next one's. */
export interface RangeInputs {
  readonly horizon: number;
  /** `intraday`, `daily`, `weekly` or longer. */
  readonly barLength: string;
  /** Where each stock's entries begin. */
  readonly starts: Int32Array;
  /** The variance over the horizon if moves went on as over the last 120 bars. Forecasts are multiples of it. */
  readonly baseVariance: Float32Array;
  /** The sum of the squared log returns over the horizon; NaN while it is open, or if it spans a doubted move. */
  readonly realisedVariance: Float32Array;
  /** The log return over the horizon; NaN likewise. */
  readonly logReturn: Float32Array;
  /** By entry, then feature, in steps of FEATURE_STEP. Known at each bar's close. No cell is missing. */
  readonly features: Int16Array;
}

export const FEATURE_COUNT = RANGE_FEATURES.length;
/** Features are logarithms and scores of about 1 in size, so 16 bits hold them, as far as ±32, in half the memory. */
export const FEATURE_STEP = 2 ** -10;
const MAX_STEPS = 2 ** 15 - 1;

function inSteps(value: number): number {
  const steps = Math.floor(value / FEATURE_STEP + 0.5);
  return Math.abs(steps) > MAX_STEPS ? Math.sign(steps) * MAX_STEPS : steps;
}

export const entryOf = ({ starts }: RangeInputs, { stock, bar }: RangeRows, row: number) =>
  starts[stock[row]] + bar[row];

/** An array of whole numbers stores NaN as 0. */
function writeFeatures({ features }: RangeInputs, start: number, columns: readonly Float64Array[]): void {
  for (let bar = 0, cell = start * FEATURE_COUNT; bar < columns[0].length; bar++) {
    for (let column = 0; column < FEATURE_COUNT; column++) features[cell++] = inSteps(columns[column][bar]);
  }
}

/** What followed each of a stock's bars. `moves` are its log returns. */
export function rangeOutcomes(stock: Stock, horizon: number, moves = logReturns(stock)) {
  const ahead = forwardReturns(stock, horizon);
  const [sums, squares] = [new Float64Array(moves.length), new Float64Array(moves.length)];
  for (let bar = 1; bar < moves.length; bar++) {
    sums[bar] = sums[bar - 1] + moves[bar];
    squares[bar] = squares[bar - 1] + moves[bar] ** 2;
  }
  const [logReturn, realisedVariance] = [new Float32Array(moves.length), new Float32Array(moves.length)];
  for (let bar = 0; bar < moves.length; bar++) {
    const isVoid = Number.isNaN(ahead[bar]);
    logReturn[bar] = isVoid ? NaN : sums[bar + horizon] - sums[bar];
    realisedVariance[bar] = isVoid ? NaN : squares[bar + horizon] - squares[bar];
  }
  return { logReturn, realisedVariance };
}

/** The reporting season: the mean of the variance that each stock's own report is expected to add. */
function writeMarketEarnings({ features, starts }: RangeInputs, market: Market, universe: Market): void {
  const [own, mean] = [RANGE_FEATURES.indexOf('earningsVariance'), RANGE_FEATURES.indexOf('marketEarnings')];
  const firstCells = new Map(market.stocks.map((stock, index) => [stock, starts[index] * FEATURE_COUNT]));
  const ownOf = (stock: Stock) => {
    const first = (firstCells.get(stock) as number) + own;
    return series(stock.day.length, (bar) => features[first + bar * FEATURE_COUNT] * FEATURE_STEP);
  };
  const meanOf = (closed: Market) => marketMean(closed, ownOf);
  const contextOf = featureContexts(universe);
  for (const [stock, first] of firstCells) {
    const means = contextOf(stock).marketWide(meanOf);
    const { day } = stock;
    for (let bar = 0; bar < day.length; bar++) {
      if (means[day[bar]] > 0) features[first + bar * FEATURE_COUNT + mean] = inSteps(means[day[bar]]);
    }
  }
}

/** All that ranges over `horizon` bars are fitted to and forecast from. `universe` holds the stocks that stand for the market. */
export function rangeInputs(market: Market, horizon: number, universe = market): RangeInputs {
  const starts = new Int32Array(market.stocks.length);
  let count = 0;
  market.stocks.forEach(({ time }, index) => {
    starts[index] = count;
    count += time.length;
  });
  const inputs = {
    horizon,
    barLength: barLength(market.calendar).name,
    starts,
    features: new Int16Array(count * FEATURE_COUNT),
    baseVariance: new Float32Array(count),
    realisedVariance: new Float32Array(count),
    logReturn: new Float32Array(count),
  };
  const contextOf = featureContexts(universe);
  market.stocks.forEach((stock, index) => {
    const context = contextOf(stock);
    const moves = context.shared(returns);
    const { anchor } = context.shared(barSizes);
    const periodic = isIntraday(stock) ? timeOfDayFactors(stock.time, moves, horizon) : undefined;
    for (let bar = 0; bar < anchor.length; bar++) {
      inputs.baseVariance[starts[index] + bar] = horizon * anchor[bar] ** 2 * (periodic?.[bar] ?? 1);
    }
    writeFeatures(inputs, starts[index], rangeFeatures(stock, context, horizon));
    const { logReturn, realisedVariance } = rangeOutcomes(stock, horizon, moves);
    inputs.logReturn.set(logReturn, starts[index]);
    inputs.realisedVariance.set(realisedVariance, starts[index]);
  });
  writeMarketEarnings(inputs, market, universe);
  return inputs;
}

const latestInputs = new WeakMap<Market, RangeInputs>();

/** The same, worked out once however many folds, trials and strategies ask in a row. Horizon 0 counts as 1. */
export function sharedRangeInputs(market: Market, horizon: number): RangeInputs {
  const bars = Math.max(1, horizon);
  if (latestInputs.get(market)?.horizon !== bars) latestInputs.set(market, rangeInputs(market, bars));
  return latestInputs.get(market) as RangeInputs;
}

/** Frees them. The next to ask has them worked out again. */
export function releaseRangeInputs(market: Market): void {
  latestInputs.delete(market);
}
