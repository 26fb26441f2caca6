import * as z from 'zod';
import type { Signals } from '../../forecast/signals.ts';
import type { Policy } from '../engine/order-manager.ts';
import type { StrategyDefinition } from './definition.ts';
import { follow } from './follow.ts';
import { pyramid } from './pyramid.ts';
import { threshold } from './threshold.ts';
import { topK } from './top-k.ts';

const STRATEGIES = [follow, threshold, pyramid, topK];

type Schema = (typeof STRATEGIES)[number]['schema'];

export const strategySchema = z.discriminatedUnion(
  'kind',
  STRATEGIES.map(({ schema }) => schema) as [Schema, ...Schema[]],
);

export function createPolicy(options: z.output<Schema>, signals: Signals): Policy {
  const definition = STRATEGIES.find(({ schema }) => schema.shape.kind.value === options.kind);
  return (definition as StrategyDefinition<z.ZodObject>).create(options, signals);
}
