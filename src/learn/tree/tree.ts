/**
 * A binary tree as plain data. Node 0 is the root; a right child directly follows its sibling, and both come after
 * their parent. A node is two 32-bit words:
 *
 *     split:  threshold (float)      | 0, which pair of nodes are its children, column, missing values go right
 *     leaf:   its place in `values`  | minus its cover (float), so that the sign bit marks a leaf
 *
 * Where a pair number and a column do not fit in one word, the pair number takes a third.
 */
export interface Tree {
  readonly nodes: Int32Array;
  readonly wordsPerNode: 2 | 3;
  /** How many low bits of a node's last word are not its pair number. */
  readonly pairShift: number;
  /** How many values a leaf has: a fraction for each class, or one number. */
  readonly width: number;
  /** Leaves may overlap here: all the pure leaves of a tree are windows on one run of zeros around a one. */
  readonly values: Float64Array;
}

export const ROOT = 0;

const word = new Int32Array(1);
const wordAsFloat = new Float32Array(word.buffer);

function asFloat(bits: number): number {
  word[0] = bits;
  return wordAsFloat[0];
}

export const nodeCount = (tree: Tree): number => tree.nodes.length / tree.wordsPerNode;

export const isLeaf = (tree: Tree, node: number): boolean => tree.nodes[node * tree.wordsPerNode + 1] < 0;

/** The bits of a split's second word that hold its column and its direction for missing values. */
export const ruleMask = (tree: Tree): number => (tree.wordsPerNode === 2 ? (1 << tree.pairShift) - 1 : -1);

export const splitColumn = (tree: Tree, node: number): number =>
  (tree.nodes[node * tree.wordsPerNode + 1] & ruleMask(tree)) >> 1;

/** A value at or below the threshold goes left. Infinity parts the missing values from all others. */
export const splitThreshold = (tree: Tree, node: number): number => asFloat(tree.nodes[node * tree.wordsPerNode]);

export const missingGoesRight = (tree: Tree, node: number): boolean =>
  (tree.nodes[node * tree.wordsPerNode + 1] & 1) === 1;

/** The right child is the next node. */
export const leftChild = (tree: Tree, node: number): number =>
  2 * (tree.nodes[(node + 1) * tree.wordsPerNode - 1] >> tree.pairShift) + 1;

/** Where a row goes from a split, given its value in the split's column. */
export function childFor(tree: Tree, node: number, value: number): number {
  const goesRight = Number.isNaN(value) ? missingGoesRight(tree, node) : value > splitThreshold(tree, node);
  return leftChild(tree, node) + Number(goesRight);
}

/** One of a leaf's `width` values. */
export const leafValue = (tree: Tree, leaf: number, index = 0): number =>
  tree.values[tree.nodes[leaf * tree.wordsPerNode] + index];

/** The training weight that reached each node. */
export function covers(tree: Tree): Float64Array {
  const cover = new Float64Array(nodeCount(tree));
  for (let node = cover.length - 1; node >= ROOT; node--) {
    if (isLeaf(tree, node)) cover[node] = -asFloat(tree.nodes[node * tree.wordsPerNode + 1]);
    else cover[node] = cover[leftChild(tree, node)] + cover[leftChild(tree, node) + 1];
  }
  return cover;
}
