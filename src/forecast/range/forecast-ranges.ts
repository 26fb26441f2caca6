import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import { parseOptions } from '../../core/parse-options.ts';
import { formatTime, parseIsoTime } from '../../core/time.ts';
import { timelineOf, withOutcomes } from '../../dataset/dataset.ts';
import { layRows, type Rows } from '../../dataset/rows.ts';
import { checkMarket, type Market } from '../../market/market.ts';
import { rowsKnownBy, rowsOfDays } from '../../validation/fold.ts';
import { testWindows } from '../../validation/schedule.ts';
import { fitRange } from './fit.ts';
import { sharedRangeInputs } from './inputs.ts';
import { emptyRanges, predictRange, RANGE_NAMES, type Ranges, scalesOf } from './predict.ts';
import { priorModel, type RangeModel } from './prior.ts';

/** A stock's first range comes after this many bars, as its first forecast does in a study. */
const WARM_UP = 20;

const rangeOptionsSchema = z.strictObject({
  horizon: z.int().min(1).max(10_000).default(10).describe('Bars from the forecast to its outcome.'),
  testFrom: z
    .string()
    .optional()
    .describe('Ranges before this date are not wanted. Later ones are the same whatever it is.'),
});

export type RangeOptions = z.input<typeof rangeOptionsSchema>;

/** One out-of-sample range for each stock and day, in order of day, then stock. */
export interface RangeForecasts extends Ranges, Pick<Rows, 'market' | 'day' | 'stock' | 'bar'> {
  readonly horizon: number;
  /** The model that made the last day's ranges. */
  readonly model: RangeModel;
}

/**
 * Each day's ranges, from a model fitted to what was known by then. They are a default study's, with the prior's before those.
 *
 * @example
 * const market = buildMarket(simulatePrices({ stocks: 3, bars: 400 }));
 * console.table(toRecords(forecastRanges(market, { horizon: 5 })).slice(-3));
 */
export function forecastRanges(market: Market, options: RangeOptions = {}): RangeForecasts {
  checkMarket(market);
  const { horizon, testFrom } = parseOptions(rangeOptionsSchema, options, 'forecastRanges');
  const { calendar } = market;
  const firstDay = testFrom ? countBelow(calendar, parseIsoTime(testFrom)) : 0;
  if (firstDay === calendar.length) {
    throw new InputError(
      `The ranges would start on ${testFrom}, but the prices end on ${formatTime(calendar[firstDay - 1])}. Choose an earlier date.`,
    );
  }
  const inputs = sharedRangeInputs(market, horizon);
  const outcomes = withOutcomes(layRows(market, WARM_UP), horizon);
  const { day, stock, bar } = outcomes;
  const timeline = timelineOf(outcomes);
  const first = countBelow(day, firstDay);
  const ranges = emptyRanges(day.length - first);
  const windows = testWindows(timeline, 'auto');
  let model = priorModel(inputs);
  for (const { cutOff, end } of [{ cutOff: 0, end: windows[0]?.cutOff ?? calendar.length }, ...windows]) {
    const rows = rowsOfDays(timeline, Math.max(cutOff, firstDay), end);
    if (rows.length === 0) continue;
    model = fitRange(inputs, { stock, bar, rows: rowsKnownBy(timeline, cutOff) });
    const made = predictRange(model, scalesOf(model, inputs, { stock, bar, rows }));
    for (const name of RANGE_NAMES) ranges[name].set(made[name], rows[0] - first);
  }
  return { horizon, market, day: day.slice(first), stock: stock.slice(first), bar: bar.slice(first), ...ranges, model };
}
