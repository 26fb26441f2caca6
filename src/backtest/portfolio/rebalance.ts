import { once } from '../../core/lazy.ts';
import { groupBy, pick, range, series } from '../../core/numeric/arrays.ts';
import { dot } from '../../core/numeric/grid.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { riskModelOf } from '../../forecast/risk/covariance.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { LONG, SHORT, type Side } from '../types.ts';
import { inProportion, UNCAPPED } from './allocate.ts';
import { BASE_WEIGHTS } from './base-weights.ts';
import type { Candidates } from './candidates.ts';
import { type Caps, hasCaps } from './caps.ts';
import { bandAtCost, outsideBands } from './no-trade-band.ts';
import type { PortfolioOptions } from './options.ts';

/** The fraction of the way from the holdings to the tilted weights that one rebalance aims to go. */
const SPEED = 0.25;
/** A holding keeps its place until another stock's rank, of -1 to 1, leads its own by this many bands. */
const RANK_BUFFER = 3;

/** One close's choice of stocks and of their weights, for any amount to be invested. */
export class Rebalance {
  /** By the market's stock: its fraction of equity now, negative when short, and its no-trade band. */
  readonly held: Float64Array;
  private readonly bands: Float64Array;
  private readonly manager: OrderManager;
  private readonly options: PortfolioOptions;
  private readonly caps: Caps;
  private readonly candidates: Candidates;

  constructor(manager: OrderManager, options: PortfolioOptions, caps: Caps, candidates: Candidates) {
    this.manager = manager;
    this.options = options;
    this.caps = caps;
    this.candidates = candidates;
    this.held = series(caps.sector.length, (stock) => manager.weightOf(stock));
    this.bands = new Float64Array(caps.sector.length);
    const position = manager.account.equity / Math.min(candidates.stocks.length, options.maxHoldings ?? Infinity);
    if (options.band === 0) return;
    for (const stock of candidates.stocks) {
      this.bands[stock] = bandAtCost(options.band, manager.costOf(stock, options.band * position));
    }
  }

  /** The stocks to hold on each side: the best and worst scores, or without scores the largest base weights. */
  choose(hasShorts: boolean): { side: Side; stocks: Int32Array }[] {
    const { held, bands, candidates } = this;
    const { stocks } = candidates;
    const count = Math.min(stocks.length, this.options.maxHoldings ?? Infinity);
    if (!hasShorts && count === stocks.length) return [{ side: LONG, stocks }];
    const rank = candidates.rank ?? this.relativeBase();
    const priority = rank.map((own, stock) => own + Math.sign(held[stock]) * RANK_BUFFER * bands[stock]);
    const order = stocks.toSorted((a, b) => priority[b] - priority[a] || held[b] - held[a]);
    if (!hasShorts) return [{ side: LONG, stocks: order.slice(0, count).sort() }];
    const half = Math.floor(count / 2);
    return [
      { side: LONG, stocks: order.slice(0, half).sort() },
      { side: SHORT, stocks: order.slice(order.length - half).sort() },
    ];
  }

  /** Gives one side's weights, all positive, for a total and that side's fraction of each sector's cap. */
  weigher(side: Side, stocks: Int32Array): (total: number, sectorShare: number) => Float64Array {
    const { tilt, base } = this.options;
    const { rank } = this.candidates;
    const { maxWeight, maxSectorWeight, sector } = this.caps;
    const groups =
      maxSectorWeight < Infinity ? groupBy(range(0, stocks.length), (i) => sector[stocks[i]]).values() : [];
    const sectors = Array.from(groups, (members) => Int32Array.from(members));
    const held = pick(this.held, stocks).map((weight) => Math.max(0, side * weight));
    const sideRanks = rank && pick(rank, stocks).map((own) => side * own);
    const covariance = this.covarianceOf(stocks);
    let shares: Float64Array | undefined;
    return (total, sectorShare) => {
      const budget = { total, maxWeight, maxSectorWeight: sectorShare * maxSectorWeight, sectors };
      // Only these weights are solved within the caps, and so depend on the total.
      if (base === 'minimum-variance' && hasCaps(this.caps)) shares = undefined;
      shares ??= BASE_WEIGHTS[base](stocks.length, covariance, budget);
      const tilted = sideRanks && tilt > 0 ? towardsScores(shares, held, sideRanks, tilt) : shares;
      return outsideBands(inProportion(tilted, budget), held, pick(this.bands, stocks), budget);
    };
  }

  private covarianceOf(stocks: Int32Array) {
    const { market, day } = this.manager.feed;
    return once(() => riskModelOf(market).covarianceAt(day, stocks));
  }

  /** By the market's stock, its base weight among all the candidates over the largest. */
  private relativeBase(): Float64Array {
    const { stocks } = this.candidates;
    const budget = { ...UNCAPPED, maxWeight: this.caps.maxWeight };
    const shares = BASE_WEIGHTS[this.options.base](stocks.length, this.covarianceOf(stocks), budget);
    const largest = shares.reduce((most, share) => Math.max(most, share));
    const relative = new Float64Array(this.held.length);
    for (const [i, stock] of stocks.entries()) relative[stock] = shares[i] / largest;
    return relative;
  }
}

/**
 * Each stock's share × e^(tilt × rank), approached part of the way. The holdings are the memory of past ranks, so this
 * averages the score's noise away. They count only as far as a rank could explain them: drift beyond that is undone.
 */
function towardsScores(shares: Float64Array, held: Float64Array, ranks: Float64Array, tilt: number): Float64Array {
  const multiples = ranks.map((rank) => Math.exp(tilt * rank));
  const [least, most] = [Math.exp(-tilt), Math.exp(tilt)];
  const typical = dot(shares, multiples) / sum(shares);
  const isKept = (i: number) => held[i] > 0 && shares[i] > 0;
  const scale = (typical * sum(shares.filter((_, i) => isKept(i)))) / sum(held.filter((_, i) => isKept(i)));
  return shares.map((share, i) => {
    const past = isKept(i) ? Math.max(least, Math.min(most, (scale * held[i]) / share)) : typical;
    return share * (SPEED * multiples[i] + (1 - SPEED) * past);
  });
}
