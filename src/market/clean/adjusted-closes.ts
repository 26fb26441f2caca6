import { DAY, type PriceHistory } from '../market.ts';
import { Draft } from './draft.ts';
import type { Marks } from './findings.ts';
import { fold } from './impossible-bars.ts';
import { isPositive } from './usable-rows.ts';

/** A payout this small can hide in an ordinary day's move, so it is taken on trust. */
const TRUSTED_STEP = 1.055;
/** The same for a week or a month, whose own move can hide more. */
const TRUSTED_SLOW_STEP = 1.25;
/** The same, once the column has been caught out. */
const DISTRUSTED_STEP = 1.02;

function largestUnseenStep(isTrusted: boolean, elapsed: number): number {
  if (!isTrusted) return DISTRUSTED_STEP;
  return elapsed > 5 * DAY ? TRUSTED_SLOW_STEP : TRUSTED_STEP;
}

/** A real payout or split moves the quoted price the other way: here, by at least half as much. */
function isExplained(step: number, openMove: number, closeMove: number): boolean {
  const half = 1 / Math.sqrt(step);
  return step > 1 ? Math.min(openMove, closeMove) <= half : Math.max(openMove, closeMove) >= half;
}

/**
 * The vendor's adjusted closes. Where they jump and the quoted prices do not, that bar takes the close's own return
 * and later bars are rescaled to follow on, since rescaling earlier ones would change the past.
 */
export function adjustedCloses(
  { time, adjClose, close: written }: PriceHistory,
  { open, close }: { readonly open: Float64Array; readonly close: Float64Array },
  { suspect, findings }: Marks,
): Float64Array {
  if (!adjClose) return close;
  const adjusted = new Draft(adjClose);
  let isTrusted = true;
  let vendorFactor = NaN;
  let factor = 1;
  let rescale = 1;
  for (let bar = 0; bar < time.length; bar++) {
    if (!isPositive(adjClose[bar])) {
      if (adjClose[bar] <= 0) isTrusted = false;
      findings.note(time[bar], "The adjusted close is missing or not above zero; the close's own return is used");
      adjusted.set(bar, close[bar] * factor);
      continue;
    }
    const step = adjClose[bar] / written[bar] / vendorFactor;
    vendorFactor = adjClose[bar] / written[bar];
    if (bar > 0 && !(fold(step, 1) <= largestUnseenStep(isTrusted, time[bar] - time[bar - 1]))) {
      if (Number.isNaN(step)) rescale = factor / vendorFactor;
      else if (!isExplained(step, open[bar] / close[bar - 1], close[bar] / close[bar - 1])) {
        rescale = factor / vendorFactor;
        isTrusted = false;
        suspect[bar] = 1;
        findings.note(
          time[bar],
          "The adjusted close jumps and the close does not; the close's own return is used, and labels across it are void",
        );
      }
    }
    factor = vendorFactor * rescale;
    if (rescale !== 1 || close[bar] !== written[bar]) adjusted.set(bar, close[bar] * factor);
  }
  return adjusted.values;
}
