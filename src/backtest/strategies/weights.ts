import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { moveWithinCaps } from '../portfolio/caps.ts';
import { limitsSchema } from '../portfolio/limits.ts';
import { defineStrategy } from './definition.ts';

const schema = z.strictObject({
  kind: z.literal('weights').describe("Move to each date's given weights. A stock that the date leaves out is sold."),
  ...limitsSchema.shape,
});

export const weights = defineStrategy(
  schema,
  (_options, { stock, weight }, { market, caps }) => {
    if (!weight)
      throw new InputError('The weights strategy needs target weights. Give rows of date, symbol and weight.');
    if (weight.some((value) => Math.abs(value) === Infinity)) {
      throw new InputError('A weight is infinite. Give shares of equity, such as 0.1.');
    }
    return (manager) => {
      const { firstRow, endRow } = manager;
      const targets = new Float64Array(market.stocks.length).fill(firstRow < endRow ? 0 : NaN);
      for (let row = firstRow; row < endRow; row++) targets[stock[row]] = weight[row];
      moveWithinCaps(manager, targets, caps);
    };
  },
  { setsWeights: true },
);
