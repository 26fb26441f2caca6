import { TreeBuilder } from '../tree/builder.ts';
import type { GrownTree } from '../tree/grow/grower.ts';
import { purity } from '../tree/grow/impurity.ts';
import { covers, isLeaf, leafValue, leftChild, nodeCount, ROOT, splitColumn, type Tree } from '../tree/tree.ts';

/** A tree with what cost-complexity pruning needs to know of each node. */
export interface Prunable {
  readonly tree: Tree;
  readonly cover: Float64Array;
  /** What the node would hold as a leaf, `tree.width` values each. */
  readonly values: Float64Array;
  /** The impurity that its split removes, as a fraction of the training weight. */
  readonly gains: Float64Array;
  /** The least alpha at which it is no longer a split. */
  readonly alphas: Float64Array;
}

/** Pruning at `alphas[i]` or above, short of the next, leaves `leafCounts[i]` and adds `addedImpurities[i]`. */
export interface PruningPath {
  readonly alphas: number[];
  readonly leafCounts: number[];
  readonly addedImpurities: number[];
}

/** Splits that stand or fall together, in a leftist heap with the greatest mean gain on top. */
interface Group {
  gain: number;
  size: number;
  rank: number;
  left?: Group;
  right?: Group;
}

const meanGain = ({ gain, size }: Group) => gain / size;

function merge(a?: Group, b?: Group): Group | undefined {
  if (!a || !b) return a ?? b;
  if (meanGain(a) < meanGain(b)) return merge(b, a);
  a.right = merge(a.right, b);
  if ((a.left?.rank ?? 0) < (a.right?.rank ?? 0)) [a.left, a.right] = [a.right, a.left];
  a.rank = 1 + (a.right?.rank ?? 0);
  return a;
}

/**
 * Weakest-link pruning: a split's alpha is the mean gain of itself and the splits below it that raise that mean, capped
 * at its parent's alpha.
 */
function collapseAlphas(tree: Tree, gains: Float64Array): Float64Array {
  const alphas = new Float64Array(gains.length);
  const heaps = new Array<Group | undefined>(gains.length);
  for (let node = gains.length - 1; node >= ROOT; node--) {
    if (isLeaf(tree, node)) continue;
    const group = { gain: gains[node], size: 1, rank: 1 };
    let below = merge(heaps[leftChild(tree, node)], heaps[leftChild(tree, node) + 1]);
    for (; below && meanGain(below) >= meanGain(group); below = merge(below.left, below.right)) {
      group.gain += below.gain;
      group.size += below.size;
    }
    alphas[node] = meanGain(group);
    heaps[node] = merge(group, below);
  }
  for (let node = ROOT; node < alphas.length; node++) {
    if (isLeaf(tree, node)) continue;
    const left = leftChild(tree, node);
    for (const child of [left, left + 1]) alphas[child] = Math.min(alphas[child], alphas[node]);
  }
  return alphas;
}

export function prunable(tree: Tree, isEntropy: boolean): Prunable {
  const { width } = tree;
  const cover = covers(tree);
  const values = new Float64Array(cover.length * width);
  const purities = new Float64Array(cover.length);
  const gains = new Float64Array(cover.length);
  const sums = new Float64Array(width);
  // Only entropy gains change when all values shift, and large targets would drown the others in rounding errors.
  const shift = isEntropy ? 0 : leafValue(tree, cover.length - 1);
  const sumAt = (node: number, k: number) => cover[node] * values[node * width + k];
  for (let node = cover.length - 1; node >= ROOT; node--) {
    const left = isLeaf(tree, node) ? undefined : leftChild(tree, node);
    for (let k = 0; k < width; k++) {
      values[node * width + k] = left ? (sumAt(left, k) + sumAt(left + 1, k)) / cover[node] : leafValue(tree, node, k);
      sums[k] = cover[node] * (values[node * width + k] - shift);
    }
    purities[node] = purity(sums, cover[node], isEntropy);
    if (left) gains[node] = Math.max(0, purities[left] + purities[left + 1] - purities[node]) / cover[ROOT];
  }
  return { tree, cover, values, gains, alphas: collapseAlphas(tree, gains) };
}

export function pathOf({ tree, gains, alphas }: Prunable): PruningPath {
  const splits = [...alphas.keys()].filter((node) => !isLeaf(tree, node)).sort((a, b) => alphas[a] - alphas[b]);
  const path = { alphas: [0], leafCounts: [(nodeCount(tree) + 1) / 2], addedImpurities: [0] };
  let step = 0;
  for (const node of splits) {
    if (alphas[node] > path.alphas[step]) {
      path.alphas.push(alphas[node]);
      path.leafCounts.push(path.leafCounts[step]);
      path.addedImpurities.push(path.addedImpurities[step]);
      step++;
    }
    path.leafCounts[step]--;
    path.addedImpurities[step] += gains[node];
  }
  return path;
}

/** The smallest subtree with the least impurity plus `alpha` for each leaf. */
export function prune({ tree, cover, values, gains, alphas }: Prunable, alpha: number, columnCount: number): GrownTree {
  const builder = new TreeBuilder(columnCount, tree.width);
  const columnGains = new Float64Array(columnCount);
  // The builder numbers nodes in the order that they join this queue.
  const queue = [ROOT];
  for (const [copy, node] of queue.entries()) {
    if (alphas[node] > alpha) {
      builder.copySplit(copy, tree, node);
      columnGains[splitColumn(tree, node)] += gains[node];
      queue.push(leftChild(tree, node), leftChild(tree, node) + 1);
    } else builder.leaf(copy, values.subarray(node * tree.width), cover[node]);
  }
  return { tree: builder.finish(), gains: columnGains };
}
