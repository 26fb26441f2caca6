import { InputError } from '../../core/input-error.ts';
import { once } from '../../core/lazy.ts';
import { series } from '../../core/numeric/arrays.ts';
import { absolute } from '../../core/numeric/columns.ts';
import { dot } from '../../core/numeric/grid.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { covarianceTimes, riskModelOf } from '../../forecast/risk/covariance.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { moveToWeights, TOLERANCE } from '../engine/target-weights.ts';
import { candidatesOf } from '../portfolio/candidates.ts';
import { type PortfolioOptions, portfolioSchema } from '../portfolio/options.ts';
import { Rebalance } from '../portfolio/rebalance.ts';
import { RiskTarget } from '../portfolio/risk-target.ts';
import { scoresOf } from '../signal-edits.ts';
import { LONG } from '../types.ts';
import { defineStrategy } from './definition.ts';

/** The size of the portfolio changes its weights a little, through the caps and bands, so it is found in rounds. */
const MAX_ROUNDS = 5;
/** A volatility within this fraction of its target is not worth the trades to mend. */
const VOLATILITY_BAND = 0.05;
/** However their betas differ, neither side of a neutral portfolio gets less of it than this. */
const MIN_SIDE_SHARE = 0.2;

interface Sizing {
  /** The most of equity to have in longs plus shorts. */
  readonly maxGross: number;
  readonly riskTarget?: RiskTarget;
}

const sellsShort = ({ short, longShare, marketNeutral }: PortfolioOptions) =>
  short || marketNeutral || longShare !== undefined;

/** The long side's share at which the two sides' covariances with the equal-weight market cancel. */
function neutralShare(weights: Float64Array, marketCovariances: Float64Array): number {
  const [long, short] = [1, -1].map((side) => {
    const own = weights.map((weight) => Math.max(0, side * weight));
    return dot(own, marketCovariances) / sum(own);
  });
  return long > 0 && short > 0 ? Math.max(MIN_SIDE_SHARE, Math.min(1 - MIN_SIDE_SHARE, short / (long + short))) : 0.5;
}

/** A weight for each of the market's stocks. The search starts from the size of the holdings, and stays there if it may. */
function targetsOf(
  manager: OrderManager,
  rebalance: Rebalance,
  options: PortfolioOptions,
  { maxGross, riskTarget }: Sizing,
) {
  const { market, day, instruments } = manager.feed;
  const hasShorts = sellsShort(options);
  const sides = rebalance
    .choose(hasShorts)
    .map(({ side, stocks }) => ({ side, stocks, weigh: rebalance.weigher(side, stocks) }));
  const covariance = once(() => riskModelOf(market).covarianceAt(day));
  const marketCovariances = once(() =>
    covarianceTimes(
      covariance(),
      series(instruments.length, (stock) => instruments[stock].isListed),
    ),
  );

  function weightsAt(gross: number, longShare: number): Float64Array {
    const shareOf = (side: number) => (side === LONG ? longShare : 1 - longShare);
    const weighAll = (total: number) => sides.map(({ side, weigh }) => weigh(total * shareOf(side), shareOf(side)));
    let placed = weighAll(gross);
    // If the caps hold one side back, the other shrinks with it.
    const fitting = Math.min(...sides.map(({ side }, i) => sum(placed[i]) / shareOf(side)));
    if (hasShorts && fitting < gross * (1 - TOLERANCE)) placed = weighAll(fitting);
    const weights = new Float64Array(instruments.length);
    sides.forEach(({ side, stocks }, i) => {
      for (let k = 0; k < stocks.length; k++) weights[stocks[k]] = side * placed[i][k] || 0;
    });
    return weights;
  }

  const heldGross = sum(absolute(rebalance.held));
  const keepsSize = heldGross > (riskTarget ? 0 : maxGross * (1 - TOLERANCE));
  let gross = keepsSize ? Math.min(maxGross, heldGross) : maxGross;
  let longShare = options.longShare ?? (hasShorts ? 0.5 : 1);
  let weights = weightsAt(gross, longShare);
  const bias = riskTarget?.biasOf(weights, day) ?? 1;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const scale = riskTarget?.scaleFor(weights, bias, covariance(), manager);
    const wanted = scale === undefined ? gross : Math.min(maxGross, scale * sum(absolute(weights)) || 0);
    const wantedShare = options.marketNeutral ? neutralShare(weights, marketCovariances()) : longShare;
    const slack = round === 0 && keepsSize && options.band > 0 ? VOLATILITY_BAND : TOLERANCE;
    if (Math.abs(wanted - gross) <= slack * gross && Math.abs(wantedShare - longShare) <= TOLERANCE) break;
    if (wanted === 0) return { weights: weights.fill(0), unplaced: 0 };
    [gross, longShare] = [wanted, wantedShare];
    weights = weightsAt(gross, longShare);
  }
  return { weights, unplaced: gross - sum(absolute(weights)) };
}

export const portfolio = defineStrategy(
  portfolioSchema,
  (options, signals, { market, trading, caps }) => {
    const { volatilityTarget, rebalance: period, maxHoldings = Infinity } = options;
    const score = scoresOf(signals);
    const hasShorts = sellsShort(options);
    if (hasShorts && !score) {
      throw new InputError('A portfolio shorts the stocks with the lowest scores. Give signals with a score column.');
    }
    if (hasShorts && Math.min(maxHoldings, market.stocks.length) < 2) {
      throw new InputError('A portfolio that sells short holds at least two stocks. Add stocks, or raise maxHoldings.');
    }
    if (options.marketNeutral && options.longShare !== undefined) {
      throw new InputError('A market-neutral portfolio sizes its own sides. Leave out longShare.');
    }
    const riskTarget = volatilityTarget ? new RiskTarget(market, volatilityTarget, period, options.base) : undefined;
    const sizing = {
      riskTarget,
      maxGross: riskTarget || hasShorts ? trading.maxLeverage : Math.min(1, trading.maxLeverage),
    };
    return (manager) => {
      const candidates = candidatesOf(manager, score, options.base);
      if (candidates.stocks.length < (hasShorts ? 2 : 1) || !(manager.account.equity > 0)) return;
      const { weights, unplaced } = targetsOf(
        manager,
        new Rebalance(manager, options, caps, candidates),
        options,
        sizing,
      );
      if (unplaced > TOLERANCE) manager.maxUnplaced = Math.max(manager.maxUnplaced, unplaced);
      moveToWeights(manager, weights);
    };
  },
  { setsWeights: true, staysInvested: true },
);
