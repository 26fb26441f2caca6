import { fold } from './impossible-bars.ts';

/** All that is known of a large move when its bar closes. Moves are ratios: 0.5 is a fall by half. */
export interface Jump {
  /** From the last close to this one. */
  readonly move: number;
  /** From the last close to this open; the same as `move` where there are no opens. */
  readonly gap: number;
  /** The high over the low; NaN where the source has neither. */
  readonly range: number;
  /** The volume over its recent level; NaN where there is none. */
  readonly surge: number;
  /** The stock's recent absolute return for a bar. */
  readonly usualMove: number;
}

/**
 * - `real`: it stands.
 * - `doubtful`: it stands, for want of evidence either way.
 * - `phantom`: a close with no trading to match.
 * - `slip`: the unit changed, as from pounds to pence.
 * - `split`: the scale changed, as by a split that the vendor did not apply.
 */
type Judgement = 'real' | 'doubtful' | 'phantom' | 'slip' | 'split';

/** Smaller moves are never questioned. */
export const NOTABLE_MOVE = 1.25;
/** Just under a 3-for-2 split, and just over the widest daily limit that exchanges set (a fall of 30%). */
const SMALLEST_SPLIT = 1.45;
/** No real rise of this size comes without a rush of volume. A fall may: it is never mended on closes alone. */
const INCREDIBLE_RISE = 4.5;
/** A row adjusted for a split twice has a flood of volume too, so none can confirm a gap of this size. */
const INCREDIBLE_GAP = 20;
const ORDINARY_RANGE = 1.08;
const QUIET_RANGE = 1.05;
const USUAL_MOVES = 8;
const SLIPS = [100, 1000];
const SPLITS = [1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50];

function nearest(ratio: number, sizes: readonly number[], tolerance: number): number | undefined {
  const size = sizes.find((candidate) => fold(fold(ratio, 1), candidate) <= tolerance);
  return size && ratio < 1 ? 1 / size : size;
}

/** The change of unit or the common split that a jump looks like, as a move. */
export function roundRatio({ gap }: Jump): number | undefined {
  return nearest(gap, SLIPS, 1.35) ?? nearest(gap, SPLITS, 1.04);
}

/** News brings a wide range or a flood of volume. A change of scale moves the whole bar and brings neither. */
function isWithoutNews(jump: Jump): boolean {
  const { move, range, surge } = jump;
  const ratio = roundRatio(jump) ?? 1;
  const isRound = fold(ratio, 1) >= 2;
  const isCalm = range <= ORDINARY_RANGE;
  // Real falls by a third are common, so a 3-for-2 split takes a quieter bar to believe.
  if (Number.isNaN(surge)) return range > 1 && (isRound ? isCalm : ratio < 1 && range <= QUIET_RANGE);
  // A split multiplies the shares, so their volume rises with no news at all.
  const surgeInMoney = surge * Math.min(1, move);
  return surge < Math.min(1.5 * fold(move, 1), 5) || (isCalm && surgeInMoney < 3) || (isRound && surgeInMoney < 2);
}

export function judgeJump(jump: Jump): Judgement {
  const { move, gap, range, surge, usualMove } = jump;
  const size = Math.min(fold(move, 1), fold(gap, 1));
  if (nearest(gap, SLIPS, 1.35) && !(range > SMALLEST_SPLIT && surge > 5)) return 'slip';
  if (surge === 0 && range === 1) return 'phantom';
  if (Math.log(fold(move, 1)) < USUAL_MOVES * usualMove) return 'real';
  const isWholeBar = size >= NOTABLE_MOVE && !(Math.log(range) > 0.25 * Math.log(size));
  if (move >= INCREDIBLE_RISE && !(surge >= 5)) return isWholeBar ? 'split' : 'phantom';
  if (!isWholeBar) return 'real';
  if (size >= SMALLEST_SPLIT && isWithoutNews(jump)) return 'split';
  return surge >= 10 && size < INCREDIBLE_GAP ? 'real' : 'doubtful';
}
