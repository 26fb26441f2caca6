import * as z from 'zod';
import { fraction, proportion } from '../../core/units.ts';
import { BASE_WEIGHTS, type Base } from './base-weights.ts';
import { limitsSchema } from './limits.ts';
import { PERIOD_NAMES } from './schedule.ts';

export const portfolioSchema = z.strictObject({
  kind: z.literal('portfolio').describe('Hold target weights from the risk forecast, tilted by the score.'),
  ...limitsSchema.shape,
  rebalance: z.enum(PERIOD_NAMES).default('month').describe('Trade only at the first close of each period.'),
  base: z
    .enum(Object.keys(BASE_WEIGHTS) as Base[])
    .default('equal')
    .describe('The weights before any score.'),
  tilt: z
    .number()
    .min(0)
    .max(10)
    .default(1.5)
    .describe('How far the score moves a weight: the best stock aims at e^tilt times the median one.'),
  band: z
    .number()
    .min(0)
    .max(10)
    .default(0.25)
    .describe('A weight this near its aim is not traded, at a cost of 10 basis points. Dearer stocks get more room.'),
  maxHoldings: z.int().min(1).optional().describe('The most stocks to hold, longs plus shorts.'),
  volatilityTarget: fraction()
    .positive()
    .max(1)
    .optional()
    .describe('Scale the positions, within `maxLeverage`, to this yearly volatility: 0.1 is 10%.'),
  short: z.boolean().default(false).describe('Also short the lowest scores, with as much money as the longs.'),
  longShare: proportion()
    .gt(0)
    .lt(1)
    .optional()
    .describe('Sell short, with this share of the positions long: 0.8125 at a `maxLeverage` of 1.6 is 130/30.'),
  marketNeutral: z
    .boolean()
    .default(false)
    .describe('Sell short, with the two sides sized so that their betas cancel.'),
});

export type PortfolioOptions = z.output<typeof portfolioSchema>;
