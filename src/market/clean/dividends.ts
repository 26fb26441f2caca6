import type { Bars, PriceHistory } from '../market.ts';
import { isPlausibleStep } from './adjusted-closes.ts';
import type { Findings } from './findings.ts';
import { RECENCY } from './recent-trading.ts';
import { CopyOnWrite, isWholeCents } from './values.ts';

/** The log odds that closes are raw, above which dividends are added: about 1,000 to 1. */
const MIN_LOG_ODDS = 7;
/** What whole cents add to those odds. Adjusting leaves long decimals, unless the vendor rounds them. */
const WHOLE_CENTS_LOG_ODDS = 4;
/** Keeps the odds finite where prices never move. */
const MIN_VARIANCE = 1e-8;

/** The log density of Student's t with 4 degrees of freedom, less a constant. Its tails forgive a day of news. */
const logDensity = (value: number, variance: number) => -2.5 * Math.log1p(value ** 2 / (2 * variance + MIN_VARIANCE));

/**
 * The closes with the listed dividends reinvested, where the file has not adjusted for them. Some vendors list
 * dividends beside closes that already include them, so one counts only once prices have been seen to fall on
 * ex-dividend dates: by a sequential likelihood ratio test of "the open falls by the dividend" against "it does not".
 */
export function withDividends(
  rows: PriceHistory,
  quoted: Bars,
  closes: Float64Array,
  findings: Findings,
): Float64Array {
  const { time, dividend, adjClose, split } = rows;
  if (!dividend) return closes;
  const { open, close } = quoted;
  const reinvested = new CopyOnWrite(closes);
  const variances = { gap: 0, move: 0 };
  let isUnadjusted = !adjClose || adjClose[0] === rows.close[0];
  let logOdds = 0;
  let factor = 1;
  for (let bar = 1; bar < time.length; bar++) {
    if (adjClose && adjClose[bar] > 0 && adjClose[bar] !== rows.close[bar]) isUnadjusted = false;
    if (!isUnadjusted && factor === 1) break;
    const [gap, move] = [open[bar] / close[bar - 1], close[bar] / close[bar - 1]];
    const isSplit = split !== undefined && split[bar] > 0 && split[bar] !== 1;
    if (isUnadjusted && dividend[bar] > 0) {
      // An open that repeats the last close cannot show the fall.
      const [change, variance] = gap === 1 ? [move - 1, variances.move] : [gap - 1, variances.gap];
      const step = 1 + dividend[bar] / close[bar];
      if (!isSplit) {
        logOdds += logDensity(change + dividend[bar] / close[bar - 1], variance) - logDensity(change, variance);
      }
      const isRaw = logOdds + (isWholeCents(close[bar - 1]) ? WHOLE_CENTS_LOG_ODDS : 0) > MIN_LOG_ODDS;
      const isAdded = isRaw && isPlausibleStep(step, gap, move);
      if (isAdded) factor *= step;
      findings.note(time[bar], isAdded ? 'dividends-added' : 'dividend-not-added');
    } else if (!isSplit) {
      const weight = Math.max(RECENCY, 1 / bar);
      variances.gap += weight * ((gap - 1) ** 2 - variances.gap);
      variances.move += weight * ((move - 1) ** 2 - variances.move);
    }
    reinvested.set(bar, closes[bar] * factor);
  }
  return reinvested.values;
}
