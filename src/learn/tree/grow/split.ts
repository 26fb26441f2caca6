import type { OpenNode } from './open-node.ts';

/** Fewer items are copied quicker one by one than through a view. */
const MIN_BULK_COPY = 64;

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** A candidate split of a node. One pass over the cells marks each row's side in a bitset; all else reads the marks. */
export class NodeSplit {
  column = 0;
  threshold = NaN;
  /** Whether any of the node's rows lacks a value in the column. */
  hasMissing = false;
  missingGoesRight = false;
  /** The impurity that it removes. */
  gain = NaN;
  /** 0 for left, 1 for right. */
  smallerSide = 0;
  smallerCount = 0;
  smallerWeight = NaN;
  readonly smallerCounts: Int32Array;
  readonly smallerSums: Float64Array;
  /** For each 32 positions of the node: a bit for each that goes right, then how many did before them. */
  readonly #marks: Int32Array;

  constructor(capacity: number, width: number) {
    this.smallerCounts = new Int32Array(width);
    this.smallerSums = new Float64Array(width);
    this.#marks = new Int32Array(2 * Math.ceil(capacity / 32) + 2);
  }

  /** Finds each row's side. */
  mark({ block, start, count }: OpenNode): void {
    const { offsets } = block;
    const { threshold } = this;
    const marks = this.#marks;
    const cells = block.columns[this.column];
    const marksMissing = this.hasMissing && this.missingGoesRight;
    let rightCount = 0;
    for (let done = 0; done <= count; done += 32) {
      const first = start + done;
      const size = Math.min(32, count - done);
      let word = 0;
      // Branchless, and unrolled so that four rows share the checks that V8 makes on each iteration.
      for (let i = first + ((size - 1) & ~3); i >= first; i = (i - 4) | 0) {
        word =
          (word << 4) |
          (+(cells[offsets[(i + 3) | 0]] > threshold) << 3) |
          (+(cells[offsets[(i + 2) | 0]] > threshold) << 2) |
          (+(cells[offsets[(i + 1) | 0]] > threshold) << 1) |
          +(cells[offsets[i]] > threshold);
      }
      if (marksMissing) for (let i = 0; i < size; i++) word |= +Number.isNaN(cells[offsets[first + i]]) << i;
      word &= -1 >>> (32 - size);
      marks[done >> 4] = word;
      marks[(done >> 4) + 1] = rightCount;
      rightCount += countBits(word);
    }
    this.smallerSide = +(2 * rightCount <= count);
    this.smallerCount = count - rightCount + this.smallerSide * (2 * rightCount - count);
  }

  /** Sets the smaller side's counts, weight and sums. Each class's rows lie together, so marks alone count them. */
  sumWeights({ block, counts, start }: OpenNode, classWeights: Float64Array): void {
    const marks = this.#marks;
    const flip = this.smallerSide - 1;
    const countsSuffice = block.weights === undefined && block.targets === undefined;
    let total = 0;
    for (let label = 0, from = 0, rightBefore = 0; label < counts.length; label++) {
      const to = from + counts[label];
      const at = (to >> 5) << 1;
      const right = marks[at + 1] + countBits(marks[at] & ~(-1 << to)) - rightBefore;
      const count = right + (flip & (to - from - 2 * right));
      let weight = countsSuffice ? count : 0;
      let sum = weight;
      let unweighed = countsSuffice ? 0 : count;
      for (let done = from & ~31, ownBits = -1 << from; unweighed > 0; done += 32, ownBits = -1) {
        for (let bits = (marks[done >> 4] ^ flip) & ownBits; bits !== 0 && unweighed > 0; unweighed--) {
          const lowest = bits & (0 - bits);
          const row = block.rows[start + done + 31 - Math.clz32(lowest)];
          weight += block.weightOf(row);
          sum += block.weightOf(row) * block.targetOf(row);
          bits ^= lowest;
        }
      }
      this.smallerCounts[label] = count;
      this.smallerSums[label] = sum * classWeights[label];
      total += weight * classWeights[label];
      rightBefore += right;
      from = to;
    }
    this.smallerWeight = total;
  }

  /** Moves the smaller side's rows to the end of the node and gives them to `smaller`. The node keeps the rest. */
  partition(open: OpenNode, smaller: OpenNode, spare: Int32Array): void {
    const { block, counts, sums } = open;
    this.#partitionItems(block.rows, open, spare);
    if (block.offsets !== block.rows) this.#partitionItems(block.offsets, open, spare);
    smaller.block = block;
    smaller.count = this.smallerCount;
    smaller.weight = this.smallerWeight;
    open.count -= smaller.count;
    open.weight -= smaller.weight;
    smaller.start = open.start + open.count;
    for (let label = 0; label < sums.length; label++) {
      smaller.counts[label] = this.smallerCounts[label];
      smaller.sums[label] = this.smallerSums[label];
      counts[label] -= this.smallerCounts[label];
      sums[label] -= this.smallerSums[label];
    }
  }

  /** Both sides keep their order, which keeps classes together and memory read in one direction. */
  #partitionItems(items: Int32Array, { start, count }: OpenNode, spare: Int32Array): void {
    const flip = this.smallerSide - 1;
    let stayed = start | 0;
    let moved = 0;
    // Following the set bits of each side in turn writes each item once, where a pass in order would write it twice.
    for (let done = 0; done < count; done += 32) {
      const moving = this.#marks[done >> 4] ^ flip;
      const present = -1 >>> Math.max(0, done + 32 - count);
      const last = (start + done + 31) | 0;
      for (let bits = moving & present; bits !== 0; bits &= bits - 1, moved = (moved + 1) | 0)
        spare[moved] = items[(last - Math.clz32(bits & (0 - bits))) | 0];
      for (let bits = ~moving & present; bits !== 0; bits &= bits - 1, stayed = (stayed + 1) | 0)
        items[stayed] = items[(last - Math.clz32(bits & (0 - bits))) | 0];
    }
    if (moved > MIN_BULK_COPY) items.set(spare.subarray(0, moved), stayed);
    else for (let i = 0; i < moved; i++) items[stayed + i] = spare[i];
  }
}
