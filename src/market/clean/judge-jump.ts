import { fold } from './values.ts';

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
  /** The stock's recent absolute return, on bars where it moved at all. */
  readonly usualMove: number;
  /** The move in cents, where prices are quoted in whole cents; otherwise infinite. */
  readonly ticks: number;
  /** The close over the highest of the recent ones. */
  readonly breakout: number;
  /** Hardly anyone trades the stock, or it has been suspended, so its last close says little about its next. */
  readonly isIlliquid: boolean;
  /** What the source does about splits: it has listed one, it has a column for them or adjusted closes, or neither. */
  readonly source: 'lists-splits' | 'adjusted' | 'raw';
}

/**
 * - `real`: it stands.
 * - `doubtful`: it stands, for want of evidence either way.
 * - `phantom`: a close with no trading to match.
 * - `slip`: the unit changed, as from pounds to pence.
 * - `split`: the scale changed, as by a split that the vendor did not apply.
 */
export type Judgement = 'real' | 'doubtful' | 'phantom' | 'slip' | 'split';

/** Smaller moves are never questioned. */
export const NOTABLE_MOVE = 1.25;
/** Just under a 3-for-2 split, and just over the widest daily limit that exchanges set (a fall of 30%). */
export const MIN_SPLIT = 1.45;
/** Just under a 2-for-1 split. */
export const MIN_LARGE_SPLIT = 1.8;
/** No real rise of this size comes without a rush of volume. A fall may. */
const INCREDIBLE_RISE = 4.5;
/** A row adjusted for a split twice has a flood of volume too, so none can confirm a gap of this size. */
const INCREDIBLE_GAP = 20;
/** News multiplies the shares traded by at least this. */
const NEWS_SURGE = 5;
/** The same for the money traded, which a split leaves as it was. */
const NEWS_TURNOVER = 3;
/** The most that a split may show: on any bar, on a calm one, and on a calm one at an exact ratio. */
const MAX_SPLIT_TURNOVER = [2, NEWS_TURNOVER, 2 * NEWS_TURNOVER];
/** The high over the low of a bar without news. */
const CALM_RANGE = 1.08;
/** The same for a 3-for-2 split. */
const QUIET_RANGE = 1.05;
/** A stock whose usual move is below this has shown itself to be calm. */
export const CALM_MOVE = 0.02;
/** News seldom lands this close to a round ratio. */
const EXACT_RATIO = 1.02;
/** A move within this many usual moves, or this many ticks, is noise. */
const MAX_NOISE = 8;
const SLIPS = [100, 1000];
const SPLITS = [1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50];

function nearest(ratio: number, sizes: readonly number[], tolerance: number): number | undefined {
  const size = fold(ratio, 1);
  const best = sizes.reduce((a, b) => (fold(size, b) < fold(size, a) ? b : a));
  if (fold(size, best) > tolerance) return undefined;
  return ratio < 1 ? 1 / best : best;
}

const isExact = ({ gap }: Jump) => nearest(gap, SPLITS, EXACT_RATIO) !== undefined;
const slipRatio = (gap: number) => nearest(gap, SLIPS, 1.35);

/** The change of unit or the common split that a jump looks like, as a move. A volatile stock may miss it by more. */
export function roundRatio({ gap, usualMove }: Jump): number | undefined {
  return slipRatio(gap) ?? nearest(gap, SPLITS, 1 + Math.min(0.08, Math.max(0.04, 2 * usualMove)));
}

/** Mending a fall pays the holder, so every sign must agree: a round ratio, a liquid stock and no trace of news. */
function isSplit(jump: Jump): boolean {
  const { move, range, surge, isIlliquid, source } = jump;
  const ratio = 1 / (roundRatio(jump) ?? NaN);
  if (isIlliquid || source === 'lists-splits') return false;
  const turnover = surge * move;
  const isCalm = range > 1 && range <= (ratio >= 2 ? CALM_RANGE : QUIET_RANGE);
  // Real falls by a third are common, so a 3-for-2 split is believed only of prices that nobody has adjusted.
  if (!(ratio >= 2 || (ratio > 1 && source === 'raw'))) return false;
  if (Number.isNaN(turnover)) return isCalm;
  const signs = ratio >= 2 ? Number(isCalm) + Number(isCalm && isExact(jump)) : 0;
  return turnover < MAX_SPLIT_TURNOVER[signs];
}

/** Keeping a rise pays the holder, so it is enough that a reverse split is as likely as news. */
function mayBeReverseSplit(jump: Jump, size: number): boolean {
  const { surge, usualMove, breakout, isIlliquid, source } = jump;
  if (isIlliquid) return breakout >= INCREDIBLE_RISE;
  if (size >= INCREDIBLE_RISE) return true;
  if (Number.isNaN(surge)) return source === 'raw' && usualMove < CALM_MOVE && size >= MIN_LARGE_SPLIT && isExact(jump);
  return size >= MIN_SPLIT && surge < size;
}

/** News brings a wide range or a flood of volume. A change of scale moves the whole bar and brings neither. */
export function judgeJump(jump: Jump): Judgement {
  const { move, gap, range, surge, usualMove, ticks, breakout } = jump;
  const size = Math.min(fold(move, 1), fold(gap, 1));
  const isIncredible = breakout >= INCREDIBLE_RISE && !(surge >= NEWS_SURGE);
  if (slipRatio(gap) && !(range > MIN_SPLIT && surge > NEWS_SURGE)) return 'slip';
  if (surge === 0 && range === 1) return 'phantom';
  if (ticks <= MAX_NOISE || (!isIncredible && Math.log(fold(move, 1)) < MAX_NOISE * usualMove)) return 'real';
  const isWholeBar = size >= NOTABLE_MOVE && !(Math.log(range) > 0.25 * Math.log(size));
  if (!isWholeBar) return isIncredible ? 'phantom' : 'real';
  const isNews = move > 1 ? surge >= NEWS_SURGE : surge * move >= NEWS_TURNOVER;
  if (move > 1 ? !isNews && mayBeReverseSplit(jump, size) : isSplit(jump)) return 'split';
  return isNews && size < INCREDIBLE_GAP ? 'real' : 'doubtful';
}
