import type { Executor } from '../../core/executor.ts';
import { range } from '../../core/numeric/arrays.ts';
import { addScaled } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { deriveSeed } from '../../core/numeric/random.ts';
import { TreeBuilder } from '../tree/builder.ts';
import type { GrownTree } from '../tree/grow/grower.ts';
import type { TreeConfig } from '../tree/grow/splitter.ts';
import {
  childFor,
  covers,
  isLeaf,
  leafValue,
  leftChild,
  nodeCount,
  ROOT,
  splitColumn,
  type Tree,
} from '../tree/tree.ts';
import { growTrees } from './grow-forest.ts';

/** A smaller table is done before threads would have started. */
const MIN_CELLS = 2 ** 18;
/** The top of a tree ends at nodes with less than this fraction of the rows. It is fixed, so that threads change nothing. */
const PART_FRACTION = 1 / 3;

/** The rows that reach each leaf, and how deep it lies. */
function rowsByLeaf(tree: Tree, { x, usableRows = range(0, x.rowCount) }: TreeConfig) {
  const leaves = new Map<number, { rows: number[]; depth: number }>();
  for (const row of usableRows) {
    const start = Matrix.rowStart(x, row);
    let node = ROOT;
    let depth = 0;
    for (; !isLeaf(tree, node); depth++) node = childFor(tree, node, x.values[start + splitColumn(tree, node)]);
    if (!leaves.has(node)) leaves.set(node, { rows: [], depth });
    leaves.get(node)?.rows.push(row);
  }
  return leaves;
}

/** Copies a tree to the builder, with its root at `root`. A leaf that is a key of `grafts` gives way to that tree. */
function copy(builder: TreeBuilder, tree: Tree, root: number, grafts?: ReadonlyMap<number, Tree>): void {
  const cover = covers(tree);
  const places = new Int32Array(nodeCount(tree)).fill(root);
  const values = new Float64Array(tree.width);
  for (let node = ROOT; node < places.length; node++) {
    if (!isLeaf(tree, node)) {
      const left = builder.copySplit(places[node], tree, node);
      places[leftChild(tree, node)] = left;
      places[leftChild(tree, node) + 1] = left + 1;
    } else if (grafts?.has(node)) copy(builder, grafts.get(node) as Tree, places[node]);
    else {
      let pureLabel = -1;
      for (let k = 0; k < values.length; k++) {
        values[k] = leafValue(tree, node, k);
        if (values[k] === 1) pureLabel = k;
      }
      if (pureLabel >= 0) builder.pureLeaf(places[node], pureLabel, cover[node]);
      else builder.leaf(places[node], values, cover[node]);
    }
  }
}

/** One tree on every row, on several threads: first its top, then the subtrees below that side by side. */
export async function growInParts(config: TreeConfig, seed: number, executor: Executor): Promise<GrownTree> {
  const { x, drawCount, minSplit, maxDepth } = config;
  const isLarge = drawCount * x.columnCount >= MIN_CELLS;
  const topConfig = isLarge
    ? { ...config, minSplit: Math.max(minSplit, Math.ceil(PART_FRACTION * drawCount)) }
    : config;
  const [top] = await growTrees(topConfig, [seed], executor);
  if (!isLarge) return top;
  const parts = [...rowsByLeaf(top.tree, config)]
    .filter(([, { depth }]) => depth < maxDepth)
    .sort(([, a], [, b]) => b.rows.length - a.rows.length);
  const subtrees = await Promise.all(
    parts.map(async ([leaf, { rows, depth }]) => {
      const part = { ...config, usableRows: Int32Array.from(rows), drawCount: rows.length, maxDepth: maxDepth - depth };
      const [grown] = await growTrees(part, [deriveSeed(seed, leaf)], executor);
      return { leaf, ...grown };
    }),
  );
  const builder = new TreeBuilder(x.columnCount, top.tree.width);
  copy(builder, top.tree, ROOT, new Map(subtrees.map(({ leaf, tree }) => [leaf, tree])));
  return { tree: builder.finish(), gains: subtrees.reduce((total, { gains }) => addScaled(total, gains), top.gains) };
}
