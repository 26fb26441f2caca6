import { joinInto, sharedArray } from '../../core/numeric/arrays.ts';
import { missingGoesRight, splitColumn, splitThreshold, type Tree } from './tree.ts';

/** A smaller array is cheaper to copy to a thread than to share. */
const BYTES_WORTH_SHARING = 2 ** 14;
const UNPACKED_WORDS = 3;

const bitsToCount = (count: number) => 32 - Math.clz32(Math.max(0, count - 1));

function allocate<Values>(type: Parameters<typeof sharedArray<Values>>[0], length: number): Values {
  const bytes = length * type.BYTES_PER_ELEMENT;
  return bytes < BYTES_WORTH_SHARING ? new type(new ArrayBuffer(bytes)) : sharedArray(type, length);
}

/** Writes trees, one after another. Start at ROOT and make every node a split or a leaf, in any order. */
export class TreeBuilder {
  readonly #columnBits: number;
  readonly #width: number;
  #words = new Int32Array(64 * UNPACKED_WORDS);
  #floats = new Float32Array(this.#words.buffer);
  #values: Float64Array;
  #nodeCount = 1;
  #valueCount: number;

  /** `width` is the number of values in a leaf. */
  constructor(columnCount: number, width = 1) {
    this.#columnBits = bitsToCount(columnCount);
    this.#width = width;
    this.#values = new Float64Array(64 * width);
    this.#values[width - 1] = 1;
    this.#valueCount = 2 * width - 1;
  }

  /** Returns the left child; the right one is the next node. The threshold is rounded down to 32 bits, which moves no cell of a matrix to the other side. */
  split(node: number, column: number, threshold: number, missingGoesRight: boolean): number {
    const left = this.#nodeCount;
    this.#nodeCount += 2;
    if (this.#nodeCount * UNPACKED_WORDS > this.#words.length) this.#growNodes();
    this.#floats[node * UNPACKED_WORDS] = threshold;
    if (this.#floats[node * UNPACKED_WORDS] > threshold) this.#words[node * UNPACKED_WORDS] -= Math.sign(threshold);
    this.#words[node * UNPACKED_WORDS + 1] = (column << 1) | +missingGoesRight;
    this.#words[node * UNPACKED_WORDS + 2] = left >> 1;
    return left;
  }

  /** Gives `node` the split that `source` has in another tree. Returns the left child. */
  copySplit(node: number, tree: Tree, source: number): number {
    return this.split(node, splitColumn(tree, source), splitThreshold(tree, source), missingGoesRight(tree, source));
  }

  /** `cover` is the training weight that reached the leaf. */
  leaf(node: number, values: ArrayLike<number>, cover: number): void {
    if (this.#valueCount + this.#width > this.#values.length) this.#growValues();
    this.#markLeaf(node, this.#valueCount, cover);
    for (let i = 0; i < this.#width; i++) this.#values[this.#valueCount++] = values[i];
  }

  /** A leaf whose rows are all of one class. It stores no values. */
  pureLeaf(node: number, label: number, cover: number): void {
    this.#markLeaf(node, this.#width - 1 - label, cover);
  }

  /** Returns the tree, and starts the next one. */
  finish(): Tree {
    const unpacked = this.#words;
    const count = this.#nodeCount;
    const isPacked = 1 + this.#columnBits + bitsToCount(count >> 1) < 32;
    const wordsPerNode = isPacked ? 2 : 3;
    const pairShift = isPacked ? 1 + this.#columnBits : 0;
    const nodes = allocate<Int32Array>(Int32Array, count * wordsPerNode);
    for (let node = 0; node < count; node++) {
      nodes[node * wordsPerNode] = unpacked[node * UNPACKED_WORDS];
      nodes[node * wordsPerNode + 1] = unpacked[node * UNPACKED_WORDS + 1];
      nodes[(node + 1) * wordsPerNode - 1] |= unpacked[node * UNPACKED_WORDS + 2] << pairShift;
    }
    const values = allocate<Float64Array>(Float64Array, this.#valueCount);
    values.set(this.#values.subarray(0, this.#valueCount));
    this.#nodeCount = 1;
    this.#valueCount = 2 * this.#width - 1;
    return { nodes, wordsPerNode, pairShift, width: this.#width, values };
  }

  #markLeaf(node: number, offset: number, cover: number): void {
    this.#words[node * UNPACKED_WORDS] = offset;
    this.#floats[node * UNPACKED_WORDS + 1] = -Math.abs(cover);
    this.#words[node * UNPACKED_WORDS + 2] = 0;
  }

  #growNodes(): void {
    this.#words = joinInto(new Int32Array(2 * this.#words.length), [this.#words]);
    this.#floats = new Float32Array(this.#words.buffer);
  }

  #growValues(): void {
    this.#values = joinInto(new Float64Array(2 * this.#values.length), [this.#values]);
  }
}
