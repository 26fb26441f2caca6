import { DAY } from '../../core/time.ts';
import type { Bars, PriceHistory } from '../market.ts';
import type { FindingCode } from './findings.ts';
import { type Marks, setAside } from './findings.ts';
import {
  type Judgement,
  type Jump,
  judgeJump,
  MIN_LARGE_SPLIT,
  MIN_SPLIT,
  NOTABLE_MOVE,
  roundRatio,
} from './judge-jump.ts';
import { RecentTrading, ticksBetween } from './recent-trading.ts';
import { Rescalings } from './rescalings.ts';
import { fold, isPositive } from './values.ts';

/** Longer than any exchange's holiday. */
const LONG_BREAK = 14 * DAY;
/** A run of prices on the wrong scale is expected to end within this many bars. */
const STRAY_BARS = 20;

const CAUSES = { slip: 'a slip of units', split: 'a split that was not applied' };

export interface CleaningOptions {
  readonly adjust: boolean;
  readonly inferSplits?: boolean;
}

interface Move {
  readonly bar: number;
  readonly move: number;
}

const NO_MOVE: Move = { bar: -Infinity, move: 1 };

function undoes(later: Move, earlier: Move): boolean {
  const remainder = Math.abs(Math.log(later.move * earlier.move));
  return later.bar - earlier.bar <= STRAY_BARS && remainder < 0.25 * Math.abs(Math.log(earlier.move));
}

/** Walks a stock's bars in order, knowing only those it has passed, and takes false jumps out of all that follow. */
class JumpWalk {
  readonly rescalings = new Rescalings();
  readonly #rows: PriceHistory;
  readonly #bars: Bars;
  readonly #adjusted: Float64Array;
  readonly #marks: Marks;
  readonly #options: CleaningOptions;
  readonly #recent = new RecentTrading();
  #lastClose: number;
  #source: Jump['source'];
  /** What the mends so far multiply the adjusted closes by. */
  #priceScale = 1;
  #hasRawSplits = false;
  #lastTakenOut = NO_MOVE;
  #lastLeftIn = NO_MOVE;

  constructor(rows: PriceHistory, bars: Bars, adjusted: Float64Array, marks: Marks, options: CleaningOptions) {
    this.#rows = rows;
    this.#bars = bars;
    this.#adjusted = adjusted;
    this.#marks = marks;
    this.#options = options;
    this.#lastClose = adjusted[0];
    this.#source = rows.adjClose || rows.split ? 'adjusted' : 'raw';
  }

  step(bar: number): void {
    const split = this.#rows.split?.[bar] ?? 1;
    if (bar > 0 && split !== 1 && isPositive(split)) this.#applySplit(bar, split);
    const move = this.#adjusted[bar] / this.#lastClose;
    const isAfterBreak = bar > 1 && this.#checkBreak(bar);
    if (fold(move, 1) >= NOTABLE_MOVE && !this.#weigh(bar, move, isAfterBreak)) return;
    this.#lastClose = this.#adjusted[bar];
    const { close, volume } = this.#bars;
    const scale = this.rescalings.current;
    this.#recent.add(this.#lastClose * this.#priceScale, move, volume[bar] * scale.volume, volume[bar] * close[bar]);
  }

  #rescale(bar: number, price: number, volume = 1): void {
    this.#priceScale *= price;
    this.rescalings.from(bar, { price, volume });
  }

  #note(bar: number, code: FindingCode, detail?: string): void {
    this.#marks.findings.note(this.#rows.time[bar], code, detail);
  }

  /** A listed split is applied only where the prices show it, so never twice. */
  #applySplit(bar: number, split: number): void {
    this.#source = 'lists-splits';
    const shows = (move: number) => fold(move * split, 1) < fold(move, 1);
    const factorAt = (at: number) => this.#adjusted[at] / this.#bars.close[at];
    if (shows(factorAt(bar - 1) / factorAt(bar))) {
      // The adjusted closes have it already, so only the quoted ones need it, where they are used instead.
      this.rescalings.from(bar, { price: this.#options.adjust ? 1 : split, volume: 1 / split });
      return;
    }
    // A small stock dividend looks like an ordinary move, so an earlier split must have shown that prices are raw.
    const isPlain = fold(split, 1) >= NOTABLE_MOVE || this.#hasRawSplits;
    if (!isPlain || !shows(this.#adjusted[bar] / this.#lastClose)) return;
    this.#hasRawSplits = true;
    this.#lastClose /= split;
    this.#rescale(bar, split, 1 / split);
    this.#note(bar, 'split-applied', `${Number(split.toPrecision(4))}`);
  }

  #checkBreak(bar: number): boolean {
    const { time } = this.#rows;
    const pause = time[bar] - time[bar - 1];
    if (pause <= LONG_BREAK || pause < 4 * (time[bar - 1] - time[bar - 2])) return false;
    this.#marks.suspect[bar] = 1;
    this.#note(bar, 'long-break');
    return true;
  }

  #describe(bar: number, move: number, isAfterBreak: boolean): Jump {
    const { open, high, low, close, volume } = this.#bars;
    return {
      move,
      gap: (move * open[bar]) / close[bar],
      range: this.#rows.high ? high[bar] / low[bar] : NaN,
      surge: (volume[bar] * this.rescalings.current.volume) / this.#recent.usualVolume,
      usualMove: this.#recent.usualMove,
      ticks: ticksBetween(close[bar], close[bar] / move),
      breakout: (this.#adjusted[bar] * this.#priceScale) / this.#recent.highestClose,
      isIlliquid: isAfterBreak || this.#recent.isIlliquid,
      source: this.#source,
    };
  }

  #judge(jump: Jump): Judgement {
    const judgement = judgeJump(jump);
    return this.#options.inferSplits === false && judgement in CAUSES ? 'doubtful' : judgement;
  }

  /** Acts on a large move. False where the bar is no guide to the next one. */
  #weigh(bar: number, move: number, isAfterBreak: boolean): boolean {
    const jump = this.#describe(bar, move, isAfterBreak);
    const judgement = this.#judge(jump);
    const mayBeFalse = judgement !== 'real';
    if (judgement === 'phantom') {
      this.#holdLastClose(bar, move);
      return false;
    }
    if ((mayBeFalse || bar === this.#lastTakenOut.bar + 1) && undoes({ bar, move }, this.#lastTakenOut)) {
      this.#restoreScale(bar);
    } else if (mayBeFalse && undoes({ bar, move }, this.#lastLeftIn)) {
      this.#leaveRoundTrip(bar);
    } else if (judgement === 'slip' || judgement === 'split') {
      this.#takeOut(bar, roundRatio(jump) ?? jump.gap, judgement);
    } else {
      this.#lastLeftIn = { bar, move };
      if (mayBeFalse && fold(move, 1) >= MIN_SPLIT) this.#doubt(bar, move);
    }
    return true;
  }

  #holdLastClose(bar: number, move: number): void {
    this.rescalings.onlyAt(bar, { price: 1 / move, quote: 1 / move });
    setAside(this.#marks, bar);
    this.#note(bar, 'jump-without-trading');
  }

  #takeOut(bar: number, move: number, cause: keyof typeof CAUSES): void {
    this.#rescale(bar, 1 / move);
    // After a split, shares really trade at the new price.
    if (cause === 'slip') this.rescalings.onlyAt(bar, { quote: 1 / move });
    this.#lastTakenOut = { bar, move };
    setAside(this.#marks, bar);
    const change = `${Number(fold(move, 1).toPrecision(3))} times ${move < 1 ? 'smaller' : 'larger'}`;
    this.#note(bar, 'rescaled', `${change}, like ${CAUSES[cause]}`);
  }

  #restoreScale(bar: number): void {
    this.#rescale(bar, this.#lastTakenOut.move);
    this.#lastTakenOut = NO_MOVE;
    this.#marks.suspect[bar] = 1;
    this.#note(bar, 'scale-restored');
  }

  #doubt(bar: number, move: number): void {
    this.#marks.tradable[bar] = 0;
    this.#marks.suspect[bar] = 1;
    const change = `${move < 1 ? 'falls' : 'rises'} ${Math.round(100 * Math.abs(move - 1))}%`;
    this.#note(bar, 'unconfirmed-jump', change);
  }

  /** A jump that was left in has been undone, so its undoing stays in too. This is the one use of hindsight. */
  #leaveRoundTrip(bar: number): void {
    const { bar: start, move } = this.#lastLeftIn;
    this.#lastLeftIn = NO_MOVE;
    if (bar === start + 1) {
      this.#marks.suspect.fill(1, start, bar + 1);
      this.#note(start, 'bad-tick');
    } else if (fold(move, 1) >= MIN_LARGE_SPLIT) {
      this.#marks.suspect[bar] = 1;
      this.#note(bar, 'jump-undone');
    }
  }
}

/** The changes of scale that take unapplied splits, slips of units and phantom quotes out of the adjusted closes. */
export function findRescalings(
  rows: PriceHistory,
  bars: Bars,
  adjusted: Float64Array,
  marks: Marks,
  options: CleaningOptions,
): Rescalings {
  const walk = new JumpWalk(rows, bars, adjusted, marks, options);
  for (let bar = 0; bar < adjusted.length; bar++) walk.step(bar);
  return walk.rescalings;
}
