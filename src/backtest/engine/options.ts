import * as z from 'zod';
import { basisPoints, fraction, money, proportion, shareCount } from '../../core/units.ts';

const distance = () => fraction().meta({ unitSetBy: 'unit' }).positive().optional();
const lotSize = () => shareCount().min(1e-8);

const stopsSchema = z
  .strictObject({
    unit: z
      .enum(['fraction', 'volatility', 'atr'])
      .optional()
      .describe(
        'What the next three count: fractions of the price (the default), forecast volatilities over 10 bars, or 14-bar ATRs.',
      ),
    stopLoss: distance().describe('Exit this far against the fill: 0.05 is 5%.'),
    takeProfit: distance().describe('Exit this far in favour of the fill: 0.1 is 10%.'),
    trailing: distance().describe('Exit this far from the best price since entry.'),
    maxBars: z.int().min(1).optional().describe('Close the whole position after this many bars.'),
    exitShare: proportion().positive().max(1).default(1).describe('The share of a position that a price stop closes.'),
    afterPartial: z
      .enum(['from-exit', 'from-entry'])
      .default('from-exit')
      .describe('Where the stops of what is left are measured from. From the entry, they fire again on the next bar.'),
    watch: z
      .enum(['range', 'close'])
      .default('range')
      .describe('Stops rest in the market through each bar, or are checked at its close and become orders.'),
  })
  .superRefine((stops, context) => {
    for (const name of ['stopLoss', 'trailing'] as const) {
      if ((stops.unit ?? 'fraction') !== 'fraction' || !(Number(stops[name]) >= 1)) continue;
      const message =
        'Give a fraction between 0 and 1, such as 0.05 for 5%. For a multiple, set the unit of the stops.';
      context.addIssue({ code: 'custom', path: [name], message });
    }
  });

const SIZING_KINDS = ['equal', 'inverse-volatility', 'confidence', 'forecast-volatility', 'risk-to-stop'] as const;

const sizingSchema = z
  .strictObject({
    kind: z
      .enum(SIZING_KINDS)
      .default('equal')
      .describe(
        'Equal slots; larger ones for stocks that were or are forecast to be calm, or for surer calls; or by the loss at the stop.',
      ),
    risk: fraction()
      .positive()
      .max(1)
      .optional()
      .describe(
        'The share of equity that a position loses at its stop (default: 0.01), or on a move of one forecast volatility.',
      ),
    slots: z.int().min(1).optional().describe('How many slots equity is cut into. Default: one for each listed stock.'),
    scale: z.number().positive().default(1).describe('Multiplies each slot. Above 1, raise maxLeverage too.'),
    amount: money().positive().optional().describe('A fixed sum of money for each slot, whatever the equity.'),
  })
  .refine(({ kind, risk }) => risk === undefined || kind === 'forecast-volatility' || kind === 'risk-to-stop', {
    path: ['risk'],
    message: 'Only the sizings risk-to-stop and forecast-volatility take a risk. Choose one of them.',
  });

/** Every trading option but the strategy, of which the engine knows nothing. */
export const brokerSchema = z.strictObject({
  cash: money().positive().max(1e15).default(100_000).describe('Cash at the start.'),
  sizing: sizingSchema.prefault({}).describe('How much a new position gets.'),
  stops: stopsSchema.prefault({}).describe('Exits that wait for no signal.'),
  fill: z
    .enum(['next-open', 'next-close', 'same-close'])
    .default('next-open')
    .describe('When orders fill. Prices without opens use the next close. No trader can get same-close fills.'),
  wholeShares: z.boolean().default(false).describe('Order whole shares, counted at quoted prices.'),
  lotSize: z
    .union([lotSize(), z.record(z.string(), lotSize())])
    .optional()
    .describe('Order multiples of this many shares: one size, or by symbol, with 1 for those left out.'),
  costBps: basisPoints()
    .min(0)
    .max(5000)
    .optional()
    .describe(
      "A flat cost for each side, in basis points of its value. Default: at least 10, and more for the stock's spread and the order's size.",
    ),
  spreadBps: basisPoints().min(0).max(5000).default(0).describe('A bid-ask spread on top. Each side pays half.'),
  commission: money().min(0).default(0).describe('A fixed fee on top, for each fill.'),
  borrowRate: fraction().min(0).max(10).default(0.01).describe('Yearly fee on the value of short positions.'),
  marginRate: fraction().min(0).max(10).default(0.06).describe('Yearly interest on borrowed cash.'),
  maxLeverage: z
    .number()
    .positive()
    .default(1)
    .describe('New positions never take longs plus shorts past this multiple of equity.'),
  maintenanceMargin: proportion()
    .min(0)
    .max(1)
    .optional()
    .describe('All is closed when equity falls below this share of positions. Default: min(0.25, 0.5 / maxLeverage).'),
  maxVolumeShare: proportion()
    .positive()
    .max(1)
    .optional()
    .describe("The most of a bar's own volume to trade; the rest of the order waits."),
  maxUsualVolumeShare: z
    .union([proportion().positive().max(1), z.literal('none')], 'Give a fraction, such as 0.05 for 5%, or "none".')
    .optional()
    .describe(
      "The most of a stock's usual volume to trade in a bar, or `none`. Default: 0.05, unless `maxVolumeShare` is set.",
    ),
  delistAfter: z
    .int()
    .min(1)
    .default(10)
    .describe('A stock whose prices have ended is sold at its last close after this many bars, and a week.'),
  delistingPrices: z
    .record(z.string(), z.number().positive())
    .default({})
    .describe("By symbol, the quoted price that holders were paid at the stock's last bar."),
  benchmark: z.string().min(1).optional().describe('An index to compare with: a symbol, or a price file.'),
  riskFreeRate: fraction()
    .min(-1)
    .max(1)
    .default(0)
    .describe('Yearly rate that idle cash earns. Sharpe, Sortino and alpha count only what is earned beyond it.'),
});

export type BrokerOptions = z.output<typeof brokerSchema>;

export const BASIS_POINT = 1e-4;
export const MIN_COST_BPS = 10;
const DEFAULT_MAX_PARTICIPATION = 0.05;

/** The fraction of a stock's usual volume that one bar's fills may take. */
export function usualVolumeLimit({ maxVolumeShare, maxUsualVolumeShare }: BrokerOptions): number {
  const limit = maxUsualVolumeShare ?? (maxVolumeShare === undefined ? DEFAULT_MAX_PARTICIPATION : 'none');
  return limit === 'none' ? Infinity : limit;
}

/** The quoted shares that a stock's orders are multiples of, or 0 for any fraction. */
export function lotSizeOf(symbol: string, { lotSize, wholeShares }: BrokerOptions): number {
  if (typeof lotSize !== 'object') return lotSize ?? Number(wholeShares);
  return Object.hasOwn(lotSize, symbol) ? lotSize[symbol] : 1;
}
