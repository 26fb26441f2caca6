/** Past this, a bucket is sorted by the library, so that bunched values cannot make the work quadratic. */
const LARGEST_SMALL_BUCKET = 24;

/** Bucket sort, with as many buckets as there are values. `ends` is where each bucket ends. */
function bucketed(values: Float64Array): { order: Int32Array; ends: Int32Array } {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  const scale = (values.length - 1) / (high - low);
  const ends = new Int32Array(values.length + 1);
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) ends[bucketOf(values[i] - low, scale) + 1]++;
  for (let bucket = 1; bucket < ends.length; bucket++) ends[bucket] += ends[bucket - 1];
  const order = new Int32Array(ends[values.length]);
  for (let i = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) order[ends[bucketOf(values[i] - low, scale)]++] = i;
  return { order, ends };
}

/** Equal or infinite values leave no usable scale, and all land in the first bucket. */
const bucketOf = (distance: number, scale: number) => (distance * scale) | 0;

/** The positions of the values that are not NaN, by ascending value. Ranking is the main cost of judging a study. */
export function ascendingOrder(values: Float64Array): Int32Array {
  const { order, ends } = bucketed(values);
  for (let bucket = 0, start = 0; bucket < values.length; start = ends[bucket++]) {
    if (ends[bucket] - start > LARGEST_SMALL_BUCKET)
      order.subarray(start, ends[bucket]).sort((a, b) => values[a] - values[b] || 0);
  }
  for (let i = 1; i < order.length; i++) {
    const position = order[i];
    let at = i;
    for (; at > 0 && values[order[at - 1]] > values[position]; at--) order[at] = order[at - 1];
    order[at] = position;
  }
  return order;
}

/** Ranks from 0, ties sharing their mean rank. NaN stays NaN. */
export function ranks(given: ArrayLike<number>): Float64Array {
  const values = given instanceof Float64Array ? given : new Float64Array(given);
  const order = ascendingOrder(values);
  const ranked = new Float64Array(values.length).fill(NaN);
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let i = start; i < end; i++) ranked[order[i]] = (start + end - 1) / 2;
  }
  return ranked;
}
