import { CALM_MOVE, NOTABLE_MOVE } from './judge-jump.ts';
import { CENT, isWholeCents } from './values.ts';

/** The weight of the newest bar in each moving average. */
export const RECENCY = 0.05;
/** A bar on which less money than this changed hands may be one person's trade. */
const MIN_LIQUID_TURNOVER = 10_000;
/** A stock with a larger fraction of such bars is illiquid. */
const MAX_THIN_FRACTION = 0.25;
const RECENT_BARS = 20;

/** How many cents apart two quotes are; infinite where they are quoted more finely. */
export function ticksBetween(a: number, b: number): number {
  return isWholeCents(a) && isWholeCents(b) ? Math.round(Math.abs(a - b) / CENT) : Infinity;
}

/** How a stock has traded lately, as the yardstick for its next move. */
export class RecentTrading {
  /** The mean absolute return of the bars that moved, so that idle bars do not make a stock look calm. */
  usualMove = CALM_MOVE;
  #logVolume = 0;
  #thinFraction = 0;
  #bars = 0;
  #tradedBars = 0;
  readonly #closes = new Float64Array(RECENT_BARS);

  /** `close` and `volume` are on one scale throughout; `turnover` is the money traded, or NaN. */
  add(close: number, move: number, volume: number, turnover: number): void {
    this.#closes[this.#bars++ % RECENT_BARS] = close;
    if (move !== 1) this.usualMove += RECENCY * (Math.min(Math.abs(move - 1), NOTABLE_MOVE - 1) - this.usualMove);
    if (volume > 0) this.#logVolume += Math.max(RECENCY, 1 / ++this.#tradedBars) * (Math.log(volume) - this.#logVolume);
    // Without volume, unchanged closes measure illiquidity (Lesmond, Ogden and Trzcinka, 1999).
    const isThin = Number.isNaN(turnover) ? move === 1 && this.#bars > 1 : turnover < MIN_LIQUID_TURNOVER;
    this.#thinFraction += Math.max(RECENCY, 1 / this.#bars) * (Number(isThin) - this.#thinFraction);
  }

  /** A geometric mean, which one busy day barely moves. NaN before the first trade. */
  get usualVolume(): number {
    return this.#tradedBars > 0 ? Math.exp(this.#logVolume) : NaN;
  }

  get isIlliquid(): boolean {
    return this.#thinFraction > MAX_THIN_FRACTION;
  }

  get highestClose(): number {
    return Math.max(...this.#closes);
  }
}
