import * as z from 'zod';
import type { Strategy } from '../backtest/strategies/custom.ts';
import { parseOptions } from '../core/parse-options.ts';
import type { Feature } from '../dataset/features/feature.ts';
import type { Label } from '../dataset/labels.ts';

/** Your own functions. A study names them; they run in the calling process and are never stored. */
export interface Plugins {
  readonly features?: readonly Feature[];
  readonly labels?: readonly Label[];
  readonly strategies?: Readonly<Record<string, Strategy>>;
}

const callable = z.custom((value) => typeof value === 'function', 'expected a function');
const named = { name: z.string().min(1), compute: callable };

const pluginsSchema = z.strictObject({
  features: z.array(z.object({ ...named, warmUp: z.int().min(0).optional() })).optional(),
  labels: z.array(z.object({ ...named, horizon: z.int().min(1), classCount: z.literal([0, 2, 3]) })).optional(),
  strategies: z.record(z.string(), callable).optional(),
});

export function checkPlugins(plugins: Plugins, source = 'plugins'): Plugins {
  parseOptions(pluginsSchema, plugins, source);
  return plugins;
}
