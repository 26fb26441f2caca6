// The phrases that messages are made of.

import { distance } from 'fastest-levenshtein';
import { whole } from './format.ts';

/** The cure for a mistyped name: the nearest known one, or else all of them. */
export function suggest(typed: string, known: readonly string[]): string {
  const gaps = known.map((name) => distance(typed.toLowerCase(), name.toLowerCase()));
  const smallest = Math.min(...gaps);
  const isClose = smallest <= Math.max(2, typed.length / 4) && smallest < typed.length;
  return isClose ? `Did you mean "${known[gaps.indexOf(smallest)]}"?` : `Choose from: ${known.join(', ')}.`;
}

const MAX_NAMES = 5;

/** The first few names, for a message: `A, B, C, D, E and 7 more`. */
export function someOf(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const counted = (count: number, noun: string) => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
