/** Pagliaro (2023) counts the features of his best 100 subsets. */
const LEADERS = 100;

/** Sorts the highest score first, and a score that does not exist last. */
export function byScore(a: { readonly score: number }, b: { readonly score: number }): number {
  return Number(Number.isNaN(a.score)) - Number(Number.isNaN(b.score)) || b.score - a.score || 0;
}

/** The best of the leaders and a new round. Ties go to the earlier. */
export function leadersAfter<Entry extends { readonly score: number }>(
  leaders: readonly Entry[],
  round: readonly Entry[],
  order: (a: Entry, b: Entry) => number = byScore,
  count = 0,
): Entry[] {
  return [...leaders, ...round].sort(order).slice(0, Math.max(LEADERS, count));
}

/** The positions of the highest `count` values, highest first. */
export function highest(values: ArrayLike<number>, count = values.length): number[] {
  const entries = Array.from(values, (score, position) => ({ score, position })).sort(byScore);
  return entries.slice(0, count).map(({ position }) => position);
}

export const ascending = (columns: readonly number[]) => columns.toSorted((a, b) => a - b);
