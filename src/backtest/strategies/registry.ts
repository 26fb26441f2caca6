import * as z from 'zod';
import type { Signals } from '../../forecast/signals.ts';
import type { Market } from '../../market/market.ts';
import type { BrokerOptions } from '../engine/options.ts';
import type { Policy } from '../engine/order-manager.ts';
import { capsOf, hasCaps, trimToCaps } from '../portfolio/caps.ts';
import { carriedForward, rebalanceDays } from '../portfolio/schedule.ts';
import { customStrategy, type Strategy } from './custom.ts';
import type { StrategyDefinition } from './definition.ts';
import { follow } from './follow.ts';
import { portfolio } from './portfolio.ts';
import { pyramid } from './pyramid.ts';
import { threshold } from './threshold.ts';
import { topK } from './top-k.ts';
import { weights } from './weights.ts';

const STRATEGIES = [follow, threshold, pyramid, topK, portfolio, weights];

type Schema = (typeof STRATEGIES)[number]['schema'];

export const strategySchema = z.discriminatedUnion(
  'kind',
  STRATEGIES.map(({ schema }) => schema) as [Schema, ...Schema[]],
);

/** The strategy's policy under its schedule and caps, and the signals that it reads. `own` takes the strategy's place. */
export function createPolicy(
  market: Market,
  given: Signals,
  trading: BrokerOptions & { readonly strategy: z.output<Schema> },
  own?: Strategy,
): { policy: Policy; signals: Signals } {
  const options = trading.strategy;
  const found = own ? customStrategy(own) : STRATEGIES.find(({ schema }) => schema.shape.kind.value === options.kind);
  const { create, setsWeights, staysInvested } = found as StrategyDefinition<z.ZodObject>;
  const caps = capsOf(market, options);
  const days = options.rebalance && rebalanceDays(market.calendar, options.rebalance);
  const signals = days ? carriedForward(given, days) : given;
  const trade = create(options, signals, { market, trading, caps });
  const trims = hasCaps(caps) && !setsWeights;
  const schedule = days && new Set(days);
  const policy: Policy = (manager) => {
    const isDue =
      !schedule || schedule.has(manager.feed.day) || (staysInvested && manager.account.positions.size === 0);
    if (!isDue) return;
    trade(manager);
    if (trims) trimToCaps(manager, caps);
  };
  return { policy, signals };
}
