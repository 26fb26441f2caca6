import type * as z from 'zod';
import type { Signals } from '../../forecast/signals.ts';
import type { Policy } from '../engine/order-manager.ts';

/**
 * A strategy is its options and a policy. A policy reads only today's rows and the account, and keeps no memory, so the
 * same code gives tomorrow's orders from a user's holdings.
 */
export interface StrategyDefinition<Schema extends z.ZodObject> {
  readonly schema: Schema;
  create(options: z.output<Schema>, signals: Signals): Policy;
}

export function defineStrategy<Schema extends z.ZodObject>(
  schema: Schema,
  create: StrategyDefinition<Schema>['create'],
): StrategyDefinition<Schema> {
  return { schema, create };
}
