import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { fraction, proportion } from '../../core/units.ts';
import { limitsSchema } from '../portfolio/limits.ts';
import { LONG } from '../types.ts';
import { defineStrategy } from './definition.ts';

/** A slot that lacks less than this fraction of its money is full. */
const SMALLEST_TOP_UP = 0.01;

const schema = z.strictObject({
  kind: z.literal('threshold').describe('Buy above one predicted return, and sell part of the position below another.'),
  buyAbove: fraction().default(0.01).describe('Fill the slot when the predicted return is above this.'),
  sellBelow: fraction().default(0).describe('Sell when the predicted return is below this.'),
  sellShare: proportion().positive().max(1).default(0.5).describe('The share of the position that each sale closes.'),
  ...limitsSchema.shape,
});

export const threshold = defineStrategy(schema, ({ buyAbove, sellBelow, sellShare }, { stock, expectedReturn }) => {
  if (!expectedReturn) {
    throw new InputError(
      'The threshold strategy needs predicted returns. Use a regression label, or add an expected_return column.',
    );
  }
  return (manager) => {
    for (let row = manager.firstRow; row < manager.endRow; row++) {
      if (expectedReturn[row] > buyAbove) {
        const slot = manager.slot(stock[row], LONG, row);
        const missing = slot - (manager.sideOf(stock[row]) === LONG ? manager.marketValue(stock[row]) : 0);
        if (missing > SMALLEST_TOP_UP * slot) manager.spend(stock[row], LONG, missing);
        else manager.keep(stock[row]);
      } else if (expectedReturn[row] < sellBelow) manager.close(stock[row], sellShare);
    }
  };
});
