import { type BoostingWorkspace, spanOf } from './workspace.ts';

/** 1 for right. A `shift` of 1 wraps the missing bin round to the lowest. */
const sideOf = (bin: number, shift: number, limit: number) => (limit - ((bin + shift) & 255)) >>> 31;

/** With no branch, writes the row at its side's end of a gap of `width`. Returns the gap's new low end. */
function place(rows: Int32Array, row: number, side: number, low: number, width: number): number {
  rows[(low + ((width - 1) & (0 - side))) | 0] = row;
  return (low + 1 - side) | 0;
}

/** Partitions a node's rows between `left` and `left + 1`. */
export function partition(
  workspace: BoostingWorkspace,
  shard: number,
  node: number,
  left: number,
  column: number,
  lastLeftBin: number,
  missingGoesLeft: number,
): void {
  const { data, binsByColumn, rows, spans } = workspace;
  const start = spans[spanOf(workspace, shard, node)];
  const end = spans[spanOf(workspace, shard, node) + 1];
  const bins = binsByColumn[column];
  const shift = missingGoesLeft | 0;
  const limit = (lastLeftBin + shift) | 0;
  const first = (start + data.y.length) % (2 * data.y.length);
  let low = first | 0;
  let i = start;
  // Unrolled so that four cache misses overlap: fits take 4% longer without it.
  for (; i + 4 <= end; i += 4) {
    const a = rows[i];
    const b = rows[i + 1];
    const c = rows[i + 2];
    const d = rows[i + 3];
    const sideA = sideOf(bins[a], shift, limit);
    const sideB = sideOf(bins[b], shift, limit);
    const sideC = sideOf(bins[c], shift, limit);
    const sideD = sideOf(bins[d], shift, limit);
    const width = (end - i) | 0;
    low = place(rows, a, sideA, low, width);
    low = place(rows, b, sideB, low, (width - 1) | 0);
    low = place(rows, c, sideC, low, (width - 2) | 0);
    low = place(rows, d, sideD, low, (width - 3) | 0);
  }
  for (; i < end; i++) low = place(rows, rows[i], sideOf(bins[rows[i]], shift, limit), low, end - i);
  const children = spanOf(workspace, shard, left);
  spans[children] = first;
  spans[children + 1] = low;
  spans[children + 2] = low;
  spans[children + 3] = first + end - start;
}
