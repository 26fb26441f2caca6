import type * as z from 'zod';
import type { Signals } from '../../forecast/signals.ts';
import type { Market } from '../../market/market.ts';
import type { BrokerOptions } from '../engine/options.ts';
import type { Policy } from '../engine/order-manager.ts';
import type { Caps } from '../portfolio/caps.ts';

export interface StrategyContext {
  readonly market: Market;
  readonly trading: BrokerOptions;
  readonly caps: Caps;
}

interface Traits {
  /** It keeps its own targets within the caps. The orders of any other strategy are cut afterwards. */
  readonly setsWeights?: boolean;
  /** It is never meant to be all in cash, so such an account does not wait for the schedule. */
  readonly staysInvested?: boolean;
}

/**
 * A strategy is its options and a policy. A policy reads only the signals and prices so far and the account, and keeps
 * no memory, so the same code gives tomorrow's orders from a user's holdings.
 */
export interface StrategyDefinition<Schema extends z.ZodObject> extends Traits {
  readonly schema: Schema;
  create(options: z.output<Schema>, signals: Signals, context: StrategyContext): Policy;
}

export function defineStrategy<Schema extends z.ZodObject>(
  schema: Schema,
  create: StrategyDefinition<Schema>['create'],
  traits: Traits = {},
): StrategyDefinition<Schema> {
  return { schema, create, ...traits };
}
