import type { Random } from '../../../core/numeric/random.ts';
import type { TreeBuilder } from '../builder.ts';
import type { OpenNode } from './open-node.ts';
import { drawColumn, greater, lesser, type TreeConfig, thresholdAt } from './splitter.ts';

const MAX_ROWS = 127;
const MAX_CLASSES = 4;
/** Entries after each list of rows, so that loops can take four at a time. They repeat a row and count for no class. */
const PADDING = 3;

// V8 reads an array faster when it is a constant of the module.
/**
 * A stack of lists of rows, a pair for each level: each row's offset in the columns, and its class as packed counts
 * or else its packed target.
 */
const offsets = new Int32Array(MAX_ROWS * (MAX_ROWS + 2 * PADDING));
const rowClasses = new Int32Array(offsets.length);
/** The listed rows' values in the column last tried. */
const values = new Float64Array(MAX_ROWS + PADDING);
/** The current threshold. Passed between functions, V8 would box it each time. */
const thresholdSlot = new Float64Array(1);

// Packed counts are the class counts of some rows in one word, a byte for each class.
const rowsIn = (packedCounts: number) => Math.imul(packedCounts, 0x01010101) >>> 24;
const lastLabelIn = (packedCounts: number) => (31 - Math.clz32(packedCounts)) >> 3;

/** Gini purity, Σ count² / rows, as in impurity.ts. */
function purityOf(packedCounts: number): number {
  const a = packedCounts & 255;
  const b = (packedCounts >> 8) & 255;
  const c = (packedCounts >> 16) & 255;
  const d = packedCounts >> 24;
  return ((Math.imul(a, a) + Math.imul(b, b) + Math.imul(c, c) + Math.imul(d, d)) | 0) / rowsIn(packedCounts);
}

// A regression packs a count of rows in the low 7 bits, and above them a sum of targets, each scaled to 16 bits.
const TARGET_STEPS = 2 ** 16;
/** Squared-error purity, sum² / rows. */
const targetPurityOf = (packed: number) => (packed >> 7) ** 2 / (packed & MAX_ROWS);

function sumTargets(targets: Float64Array, start: number, count: number): number {
  let sum = 0;
  for (let i = start; i < start + count; i++) sum += targets[offsets[i]];
  return sum;
}

/** Packs the listed rows' targets, scaled to their own range. Returns the total, or 0 if the targets are all equal. */
function packTargets(targets: Float64Array, start: number, count: number): number {
  const first = targets[offsets[start]];
  let farthest = 0;
  for (let i = start + 1; i < start + count; i++) farthest = greater(farthest, Math.abs(targets[offsets[i]] - first));
  if (farthest === 0) return 0;
  const scale = TARGET_STEPS / farthest;
  let total = 0;
  for (let i = start; i < start + count; i++) {
    rowClasses[i] = (((targets[offsets[i]] - first) * scale) << 7) | 1;
    total = (total + rowClasses[i]) | 0;
  }
  return total;
}

function pad(end: number): void {
  offsets[end] = offsets[end + 1] = offsets[end + 2] = offsets[end - 1];
  rowClasses[end] = rowClasses[end + 1] = rowClasses[end + 2] = 0;
}

/** Draws a uniform threshold into `thresholdSlot`, and returns the packed counts of the rows above it. */
function tryColumn(cells: Float32Array, start: number, count: number, random: Random): number {
  const fraction = random.next();
  let low = cells[offsets[start]];
  let high = low;
  for (let i = 0; i < count; i = (i + 4) | 0) {
    const at = (start + i) | 0;
    const a = cells[offsets[at]];
    const b = cells[offsets[(at + 1) | 0]];
    const c = cells[offsets[(at + 2) | 0]];
    const d = cells[offsets[(at + 3) | 0]];
    values[i] = a;
    values[i | 1] = b;
    values[i | 2] = c;
    values[i | 3] = d;
    low = lesser(low, lesser(lesser(a, b), lesser(c, d)));
    high = greater(high, greater(greater(a, b), greater(c, d)));
  }
  const threshold = thresholdAt(fraction, low, high);
  let above = 0;
  for (let i = 0; i < count; i = (i + 4) | 0) {
    const at = (start + i) | 0;
    above =
      (above +
        Math.imul(rowClasses[at], +(values[i] > threshold)) +
        Math.imul(rowClasses[(at + 1) | 0], +(values[i | 1] > threshold)) +
        Math.imul(rowClasses[(at + 2) | 0], +(values[i | 2] > threshold)) +
        Math.imul(rowClasses[(at + 3) | 0], +(values[i | 3] > threshold))) |
      0;
  }
  thresholdSlot[0] = threshold;
  return above;
}

/** Copies each row to the list for its side of the current threshold. */
function partition(cells: Float32Array, start: number, count: number, leftStart: number, rightStart: number): void {
  const threshold = thresholdSlot[0];
  let left = leftStart | 0;
  let right = rightStart | 0;
  for (let i = start, end = start + count; i < end; i++) {
    const offset = offsets[i];
    const goesRight = +(cells[offset] > threshold);
    const to = (left + Math.imul(goesRight, right - left)) | 0;
    offsets[to] = offset;
    rowClasses[to] = rowClasses[i];
    left = (left + 1 - goesRight) | 0;
    right = (right + goesRight) | 0;
  }
}

/**
 * Grows the small subtrees of a full-depth Extra Tree, which hold most of its nodes, where packed counts suffice: a
 * regression or up to four classes by Gini, no weights and no missing values. Fits take 40% longer without it, and a seed's trees differ.
 */
export class SmallNodeBuilder {
  readonly #config: TreeConfig;
  readonly #builder: TreeBuilder;
  readonly #random: Random;
  readonly #columns: Int32Array;
  readonly #gains: Float64Array;
  readonly #isApplicable: boolean;
  #cells: readonly Float32Array[] = [];
  #targets: Float64Array | undefined;

  /** It serves one tree, and shares that tree's order of columns and its gains. */
  constructor(config: TreeConfig, builder: TreeBuilder, random: Random, columns: Int32Array, gains: Float64Array) {
    this.#config = config;
    this.#builder = builder;
    this.#random = random;
    this.#columns = columns;
    this.#gains = gains;
    const isWeighted = config.weights || config.bootstrap || config.classWeights.some((weight) => weight !== 1);
    const isPlain = config.criterion !== 'entropy' && config.classCount <= MAX_CLASSES && !isWeighted;
    this.#isApplicable = config.thresholds === 'random' && isPlain && config.minLeaf === 1 && config.minSplit === 2;
  }

  accepts({ block, start, count, depth }: OpenNode): boolean {
    if (count > MAX_ROWS || !this.#isApplicable || depth + count > this.#config.maxDepth) return false;
    return block.isComplete(start, count);
  }

  grow({ node, block, start, count, counts }: OpenNode): void {
    let packedCounts = 0;
    for (let label = 0, i = 0; label < counts.length; label++) {
      packedCounts |= counts[label] << (8 * label);
      for (const end = i + counts[label]; i < end; i++) {
        offsets[i] = block.offsets[start + i];
        rowClasses[i] = 1 << (8 * label);
      }
    }
    this.#cells = block.columns;
    this.#targets = block.targets;
    this.#finish(node, 0, count, packedCounts, count + PADDING);
  }

  /** The node's rows are listed from `start`, and the stack is unused from `free`. */
  #split(node: number, start: number, count: number, packedCounts: number, free: number): void {
    const columns = this.#columns;
    const targets = this.#targets;
    const wanted = count === 2 ? 1 : this.#config.featuresPerSplit;
    let bestPurity = -1;
    let column = 0;
    let threshold = 0;
    let right = 0;
    for (let tried = 0; tried < columns.length && (tried < wanted || right === 0); tried++) {
      const candidate = drawColumn(columns, tried, this.#random);
      const above = tryColumn(this.#cells[candidate], start, count, this.#random);
      // A constant column leaves one side empty, and so gives NaN.
      const below = (packedCounts - above) | 0;
      const purity = targets ? targetPurityOf(above) + targetPurityOf(below) : purityOf(above) + purityOf(below);
      if (purity > bestPurity) {
        bestPurity = purity;
        column = candidate;
        threshold = thresholdSlot[0];
        right = above;
      }
    }
    if (right === 0) {
      this.#makeMixedLeaf(node, start, count, packedCounts);
      return;
    }
    const rightCount = targets ? right & MAX_ROWS : rowsIn(right);
    const leftCount = count - rightCount;
    const left = this.#builder.split(node, column, threshold, rightCount > leftCount);
    const rightStart = free + leftCount + PADDING;
    thresholdSlot[0] = threshold;
    partition(this.#cells[column], start, count, free, rightStart);
    if (targets) {
      const gap =
        sumTargets(targets, free, leftCount) / leftCount - sumTargets(targets, rightStart, rightCount) / rightCount;
      this.#gains[column] += (gap * gap * leftCount * rightCount) / count;
    } else this.#gains[column] += Math.max(0, bestPurity - purityOf(packedCounts));
    this.#finish(left, free, leftCount, packedCounts - right, rightStart + rightCount + PADDING);
    this.#finish(left + 1, rightStart, rightCount, right, rightStart + rightCount + PADDING);
  }

  #finish(node: number, start: number, count: number, packedCounts: number, free: number): void {
    const targets = this.#targets;
    const packed = targets ? packTargets(targets, start, count) : packedCounts;
    const label = lastLabelIn(packed);
    if (targets && packed === 0) {
      values[0] = targets[offsets[start]];
      this.#builder.leaf(node, values, count);
    } else if (!targets && packed === count << (label << 3)) this.#builder.pureLeaf(node, label, count);
    else {
      pad(start + count);
      this.#split(node, start, count, packed, free);
    }
  }

  #makeMixedLeaf(node: number, start: number, count: number, packedCounts: number): void {
    const sums = this.#targets
      ? [sumTargets(this.#targets, start, count)]
      : Array.from(this.#config.classWeights, (_, label) => (packedCounts >> (8 * label)) & 255);
    this.#builder.leaf(
      node,
      sums.map((sum) => sum / count),
      count,
    );
  }
}
