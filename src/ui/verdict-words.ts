import type { Finding, Question, Status } from '../study/verdict.ts';
import type { Tone } from './document.ts';
import { threePlaces, twoPlaces } from './format.ts';

export const QUESTION_TITLES: Readonly<Record<Question, string>> = {
  size: 'Size',
  direction: 'Direction',
  profit: 'Profit',
};

export const STATUS_WORDS: Readonly<Record<Status, string>> = {
  supported: 'supported',
  unproven: 'unproven',
  worse: 'worse',
  'too-little-data': 'too little data',
};

export const STATUS_TONES: Readonly<Record<Status, Tone>> = {
  supported: 'good',
  unproven: 'warning',
  worse: 'bad',
  'too-little-data': 'muted',
};

/** What stands beside any table of signals. */
export const DIRECTION_WARNINGS: Readonly<Record<Status, string | undefined>> = {
  supported: undefined,
  unproven: 'Direction is unproven: these buys and sells have not been shown to beat a coin toss.',
  worse: 'Direction tested worse than chance: do not act on these buys and sells.',
  'too-little-data': 'Direction is unproven: there was too little data to test these buys and sells.',
};

/** Such as "0.031 (95% interval 0.012 to 0.050)". Empty without an interval. */
export function intervalWords(question: Question, { estimate, low, high, confidence }: Finding): string {
  const figure = question === 'profit' ? twoPlaces : threePlaces;
  const level = Number((100 * confidence).toPrecision(confidence > 0.999 ? 6 : 3));
  return Number.isFinite(low) ? `${figure(estimate)} (${level}% interval ${figure(low)} to ${figure(high)})` : '';
}
