import { DAY } from '../core/time.ts';
import { CENT, isWholeCents } from './clean/values.ts';
import { quoteUnitsOf } from './currencies.ts';
import type { Stock } from './market.ts';
import { oncePerStock } from './market.ts';

/** What it takes to trade a stock. Each bar's value is as known at its close, so a fill reads the bar before its own. */
export interface Liquidity {
  /** Half the bid-ask spread, as a fraction of the price. */
  readonly halfSpread: Float64Array;
  /** The standard deviation of one bar's return. */
  readonly volatility: Float64Array;
}

const VOLUME_BARS = 21;
const VOLATILITY_BARS = 30;
const MIN_VOLATILITY_BARS = 10;
const DEFAULT_DAILY_VOLATILITY = 0.02;
const SPREAD_BARS = 125;
const MIN_SPREAD_BARS = 60;
/** A spread counts once its estimate is this many standard errors above zero. */
const MIN_T_STATISTIC = 3;
/** Kyle and Obizhaeva's benchmark stock, which sets the scale of the spread that a stock's trading implies. */
const BENCHMARK = { halfSpread: 8e-4, volatility: 0.02, tradedValue: 40e6 };
/** A stock looks thin if its trading implies more than this. */
const THIN_HALF_SPREAD = 1e-3;
/** So many closes in a row on whole cents are no accident of a split's ratio. */
const MIN_CLOSES_ON_TICK = 20;
/** A low price with more than this traded a day is likelier to be a large stock's, divided by its later splits. */
const MAX_CHEAP_DAILY_VALUE = 5e6;

/** The plain mean of the first `span` values, and from then on an exponentially weighted one. */
class RunningMean {
  mean = 0;
  count = 0;
  private meanSquare = 0;
  private squaredWeights = 0;
  private readonly span: number;

  constructor(span: number) {
    this.span = span;
  }

  add(value: number): void {
    const weight = 1 / Math.min(++this.count, this.span);
    this.mean += weight * (value - this.mean);
    this.meanSquare += weight * (value * value - this.meanSquare);
    this.squaredWeights = (1 - weight) ** 2 * this.squaredWeights + weight ** 2;
  }

  /**
   * Firm shrinkage: none of a mean up to 3 standard errors above zero, all of one from 4, and in proportion between.
   * The error is taken about zero, so that a few values prove nothing by being alike.
   */
  get beyondNoise(): number {
    if (this.mean <= 0) return 0;
    const tStatistic = this.mean / Math.sqrt(this.meanSquare * this.squaredWeights);
    return this.mean * Math.min(1, Math.max(0, tStatistic - MIN_T_STATISTIC));
  }
}

/** Close to ln(to / from), but cheaper, and bounded where a price is wild. */
const change = (from: number, to: number) => (2 * (to - from)) / (to + from);

/**
 * The median volume of the last 21 bars that had any, in adjusted shares, so that a split does not move it. NaN until
 * a volume is known. A stock in pence is counted in lots of 100, so that volume × close is in pounds.
 */
export const usualVolumeOf = oncePerStock((stock): Float64Array => {
  const { close, quotedClose, quotedVolume = stock.volume } = stock;
  const quoteUnits = quoteUnitsOf(stock);
  const usual = new Float64Array(close.length);
  const recent = new Float64Array(VOLUME_BARS);
  const sorted = new Float64Array(VOLUME_BARS);
  let count = 0;
  let median = NaN;
  for (let bar = 0; bar < usual.length; bar++) {
    const volume = (quotedVolume[bar] / quoteUnits) * (quotedClose[bar] / close[bar]);
    if (volume > 0) {
      // The oldest volume leaves a hole, which moves to where the newest belongs.
      const last = Math.min(count, VOLUME_BARS - 1);
      const slot = count % VOLUME_BARS;
      let hole = count++ < VOLUME_BARS ? last : 0;
      if (count > VOLUME_BARS) while (sorted[hole] !== recent[slot]) hole++;
      for (; hole > 0 && sorted[hole - 1] > volume; hole--) sorted[hole] = sorted[hole - 1];
      for (; hole < last && sorted[hole + 1] < volume; hole++) sorted[hole] = sorted[hole + 1];
      sorted[hole] = volume;
      recent[slot] = volume;
      median = sorted[last >> 1];
    }
    usual[bar] = median;
  }
  return usual;
});

/** Market microstructure invariance (Kyle and Obizhaeva, 2016): the spread goes as ∛(variance / traded value). */
function impliedHalfSpread(volatility: number, tradedValue: number): number {
  const thinness = ((volatility / BENCHMARK.volatility) ** 2 * BENCHMARK.tradedValue) / tradedValue;
  return BENCHMARK.halfSpread * Math.cbrt(thinness) || 0;
}

/**
 * With c the log close, η the middle of the log range and h half the spread, the larger of two estimates counts:
 * - Abdi and Ranaldo (2017), h² = E[(cₜ₋₁ − ηₜ₋₁)(cₜ₋₁ − ηₜ)], the more precise where bars have a range;
 * - Roll (1984), h² = −E[ΔcₜΔcₜ₋₁], which needs only closes.
 * Neither reads the open, which may be a copy. Noise can hide a thin stock's spread, so half of the one that its trading
 * implies is a floor, and all of it for a thin stock with too few bars to estimate from. Half a cent is a floor too,
 * for a small stock that is quoted in cents.
 */
export const liquidityOf = oncePerStock((stock: Stock): Liquidity => {
  const { time, high, low, close, quotedClose, tradable } = stock;
  const usualVolume = usualVolumeOf(stock);
  const halfSpread = new Float64Array(close.length);
  const volatility = new Float64Array(close.length);
  const variance = new RunningMean(VOLATILITY_BARS);
  const abdiRanaldo = new RunningMean(SPREAD_BARS);
  const roll = new RunningMean(SPREAD_BARS);
  let [lastTraded, lastMove, closesOnTick, barLength] = [0, 0, 0, Infinity];
  for (let bar = 0; bar < close.length; bar++) {
    if (bar > 0) barLength = Math.min(barLength, time[bar] - time[bar - 1]);
    if (bar > 0 && tradable[bar]) {
      const lastClose = close[lastTraded];
      const move = change(lastClose, close[bar]);
      const fromLastMiddle = change(Math.sqrt(high[lastTraded] * low[lastTraded]), lastClose);
      variance.add(move * move);
      abdiRanaldo.add(fromLastMiddle * change(Math.sqrt(high[bar] * low[bar]), lastClose));
      roll.add(-move * lastMove);
      closesOnTick = isWholeCents(quotedClose[bar]) ? closesOnTick + 1 : 0;
      lastTraded = bar;
      lastMove = move;
    }
    const days = bar > 0 ? barLength / DAY : 1;
    const tradedValue = usualVolume[bar] * close[bar];
    const isNew = variance.count < MIN_VOLATILITY_BARS;
    volatility[bar] = isNew ? DEFAULT_DAILY_VOLATILITY * Math.sqrt(days) : Math.sqrt(variance.mean);
    const implied = impliedHalfSpread(volatility[bar], tradedValue);
    const isCheap = closesOnTick >= MIN_CLOSES_ON_TICK && tradedValue < MAX_CHEAP_DAILY_VALUE * days;
    halfSpread[bar] = Math.max(
      Math.sqrt(Math.max(abdiRanaldo.beyondNoise, roll.beyondNoise)),
      roll.count < MIN_SPREAD_BARS && implied > THIN_HALF_SPREAD ? implied : implied / 2,
      isCheap ? CENT / 2 / quotedClose[bar] : 0,
    );
  }
  return { halfSpread, volatility };
});

/** The square-root law: an order moves the price by volatility × √(its shares / the usual volume). 0 without volume. */
export function priceImpact(volatility: number, shares: number, usualVolume: number): number {
  return volatility * Math.sqrt(shares / usualVolume) || 0;
}
