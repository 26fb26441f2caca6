import type { Bars } from '../market.ts';
import type { Marks } from './findings.ts';

/** Fewer idle bars in a row than this may be holidays that the vendor filled in. */
const STALE_RUN = 5;

/** Nothing on the bar is new: it is flat at the last close with no volume, or a copy of the last bar. */
function isIdle({ high, low, close, volume }: Bars, bar: number): boolean {
  if (bar === 0 || close[bar] !== close[bar - 1]) return false;
  if (high[bar] === low[bar] && !(volume[bar] > 0)) return true;
  return high[bar] === high[bar - 1] && low[bar] === low[bar - 1] && Object.is(volume[bar], volume[bar - 1]);
}

/** Marks bars on which nothing traded, and runs of stale bars with the bar that catches up after each. */
export function markStaleBars(time: Float64Array, bars: Bars, { tradable, suspect, findings }: Marks): void {
  const { high, low, volume } = bars;
  let run = 0;
  for (let bar = 0; bar < time.length; bar++) {
    if (run >= STALE_RUN) suspect[bar] = 1;
    run = isIdle(bars, bar) ? run + 1 : 0;
    // A stock that did not trade is flat and unchanged. A fund or an index may lack volume and still move.
    const isUntraded = volume[bar] === 0 && high[bar] === low[bar] && run > 0;
    if (run >= STALE_RUN) {
      tradable[bar] = 0;
      suspect[bar] = 1;
      findings.note(time[bar], 'stale-price', `${STALE_RUN}`);
    } else if (isUntraded) {
      tradable[bar] = 0;
      findings.note(time[bar], 'no-trading');
    }
  }
}
