import { DAY } from '../../core/time.ts';
import type { Bars, PriceHistory } from '../market.ts';
import type { Marks } from './findings.ts';
import { CopyOnWrite, fold, isPositive } from './values.ts';

/** A payout this small can hide in an ordinary day's move, so it is taken on trust. */
const TRUSTED_STEP = 1.055;
/** The same for a week or a month, whose own move can hide more. No larger step can be a misdated dividend. */
const TRUSTED_SLOW_STEP = 1.25;
/** The same once the column has proved unreliable, and for a step down, which no payout gives. */
const DISTRUSTED_STEP = 1.02;
/** One gross error may be a spin-off counted twice, and says nothing of the dividends that follow. */
const MAX_GROSS_ERRORS = 1;
/** Rounding to cents cannot hide a change of this size. */
const VISIBLE_CHANGE = 0.025;
/** Bars in a row that must look subtracted. */
const MIN_SUBTRACTED_BARS = 2;

/** A real payout or split is small, or moves the quoted price the other way by at least half as much. */
export function isPlausibleStep(step: number, gap: number, move: number, trusted = TRUSTED_STEP): boolean {
  if (fold(step, 1) <= trusted) return true;
  const half = 1 / Math.sqrt(step);
  return step > 1 ? Math.min(gap, move) <= half : Math.max(gap, move) >= half;
}

/** The bar from which the adjusted close is known to be the close less an amount, and not times a factor. */
function subtractionStart(close: Float64Array, adjClose: Float64Array): number {
  for (let bar = 1, run = 0; bar < close.length; bar++) {
    const offset = close[bar - 1] - adjClose[bar - 1];
    const changeByFactor = Math.abs(offset * (close[bar] / close[bar - 1] - 1));
    if (!(changeByFactor > VISIBLE_CHANGE)) continue;
    run = Math.abs(close[bar] - adjClose[bar] - offset) < 0.01 * changeByFactor ? run + 1 : 0;
    if (run === MIN_SUBTRACTED_BARS) return bar;
  }
  return Infinity;
}

/**
 * The vendor's adjusted closes. Where they jump and the quoted prices do not, that bar takes the close's own return,
 * with any listed dividend, and later bars are rescaled to follow on, since rescaling earlier ones would change the past.
 */
export function adjustedCloses(rows: PriceHistory, { open, close }: Bars, { suspect, findings }: Marks): Float64Array {
  const { time, adjClose, close: written, split, dividend } = rows;
  if (!adjClose) return close;
  const adjusted = new CopyOnWrite(adjClose);
  const subtractedFrom = subtractionStart(written, adjClose);
  let grossErrors = 0;
  let vendorFactor = NaN;
  let factor = 1;
  let rescale = 1;
  let lastRejected = NaN;

  const isBelieved = (bar: number, step: number) => {
    const slowness = time[bar] - time[bar - 1] > 5 * DAY ? TRUSTED_SLOW_STEP : TRUSTED_STEP;
    const trusted = step < 1 || grossErrors > MAX_GROSS_ERRORS ? DISTRUSTED_STEP : slowness;
    if (split && fold(step, split[bar]) <= DISTRUSTED_STEP) return true;
    return isPlausibleStep(step, open[bar] / close[bar - 1], close[bar] / close[bar - 1], trusted);
  };

  /** The part of a false step that is a real payout: the listed one, or what is left when it undoes the last false step. */
  function reject(bar: number, step: number): number {
    const remainder = step * lastRejected;
    const isUndoing = fold(remainder, 1) < Math.min(TRUSTED_STEP, fold(step, 1));
    const listed = 1 + (dividend?.[bar] || 0) / close[bar];
    const payoutStep = isUndoing ? remainder : isBelieved(bar, listed) ? listed : 1;
    if (!isUndoing && (step < 1 || step > TRUSTED_SLOW_STEP)) grossErrors++;
    lastRejected = isUndoing ? NaN : step / payoutStep;
    suspect[bar] = 1;
    findings.note(time[bar], 'adjusted-close-jump');
    return payoutStep;
  }

  for (let bar = 0; bar < time.length; bar++) {
    if (bar >= subtractedFrom) {
      const payout = written[bar - 1] - adjClose[bar - 1] - (written[bar] - adjClose[bar]);
      const step = 1 + payout / close[bar];
      if (step > 0 && isBelieved(bar, step)) factor *= step;
      findings.note(time[bar], 'payouts-subtracted');
      adjusted.set(bar, close[bar] * factor);
      continue;
    }
    if (!isPositive(adjClose[bar])) {
      if (adjClose[bar] < 0) grossErrors++;
      findings.note(time[bar], 'no-adjusted-close');
      adjusted.set(bar, close[bar] * factor);
      continue;
    }
    const step = adjClose[bar] / written[bar] / vendorFactor;
    vendorFactor = adjClose[bar] / written[bar];
    if (bar > 0 && !(fold(step, 1) <= DISTRUSTED_STEP)) {
      if (Number.isNaN(step)) rescale = factor / vendorFactor;
      else if (!isBelieved(bar, step)) rescale = (factor * reject(bar, step)) / vendorFactor;
    }
    factor = vendorFactor * rescale;
    if (rescale !== 1 || close[bar] !== written[bar]) adjusted.set(bar, close[bar] * factor);
  }
  return adjusted.values;
}
