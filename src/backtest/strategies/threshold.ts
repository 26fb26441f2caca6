import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { LONG } from '../types.ts';
import { defineStrategy } from './definition.ts';

/** A slot that lacks less than this share of its money is full. */
const SMALLEST_TOP_UP = 0.01;

const schema = z.strictObject({
  kind: z.literal('threshold').describe('Buy above one predicted return, and sell part of the position below another.'),
  buyAbove: z.number().default(0.01).describe('Fill the slot when the predicted return is above this.'),
  sellBelow: z.number().default(0).describe('Sell when the predicted return is below this.'),
  sellShare: z.number().positive().max(1).default(0.5).describe('The share of the position that each sale closes.'),
});

export const threshold = defineStrategy(schema, ({ buyAbove, sellBelow, sellShare }, { stock, expectedReturn }) => {
  if (!expectedReturn) {
    throw new InputError(
      'The threshold strategy needs predicted returns. Use a regression label, or add an expected_return column.',
    );
  }
  return (desk) => {
    for (let row = desk.firstRow; row < desk.endRow; row++) {
      if (expectedReturn[row] > buyAbove) {
        const slot = desk.slot(stock[row], LONG, row);
        const missing = slot - (desk.sideOf(stock[row]) === LONG ? desk.worthOf(stock[row]) : 0);
        if (missing > SMALLEST_TOP_UP * slot) desk.spend(stock[row], LONG, missing);
        else desk.keep(stock[row]);
      } else if (expectedReturn[row] < sellBelow) desk.close(stock[row], sellShare);
    }
  };
});
