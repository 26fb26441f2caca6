import type { Random } from '../../../core/numeric/random.ts';
import type { TreeConfig } from './splitter.ts';

/** Draws the rows of one tree after another, in time that hardly depends on how many rows are left out. */
export class RowSampler {
  /** By row, for the rows last drawn: its own weight times how often it came up. Undefined when all count once. */
  readonly weights?: Float64Array;
  /** Whether every draw is the same. */
  readonly takesAll: boolean;
  readonly #config: TreeConfig;
  readonly #population: number;
  /** A bit for each usable row. */
  readonly #marks: Int32Array;
  readonly #rows: Int32Array;

  constructor(config: TreeConfig) {
    this.#config = config;
    this.#population = config.usableRows?.length ?? config.y.length;
    this.takesAll = !config.bootstrap && config.drawCount === this.#population;
    this.#marks = new Int32Array(Math.ceil(this.#population / 32));
    this.#rows = new Int32Array(config.drawCount);
    this.weights = config.bootstrap ? new Float64Array(config.y.length) : config.weights;
  }

  /** The different rows drawn, ascending. They are valid until the next draw. */
  next(random: Random): Int32Array {
    this.#marks.fill(0);
    if (this.#config.bootstrap) this.#drawWithRepeats(random, this.weights as Float64Array);
    else this.#drawDistinct(random);
    let count = 0;
    for (let word = 0; word < this.#marks.length; word++) {
      for (let bits = this.#marks[word]; bits !== 0; bits &= bits - 1) {
        this.#rows[count++] = this.#rowAt(32 * word + 31 - Math.clz32(bits & -bits));
      }
    }
    return this.#rows.subarray(0, count);
  }

  #drawWithRepeats(random: Random, weights: Float64Array): void {
    for (let i = 0; i < this.#config.drawCount; i++) {
      const position = random.below(this.#population);
      const row = this.#rowAt(position);
      weights[row] = this.#mark(position) * weights[row] + (this.#config.weights?.[row] ?? 1);
    }
  }

  /** Floyd's algorithm. */
  #drawDistinct(random: Random): void {
    const first = this.#population - this.#config.drawCount;
    for (let last = first; last < this.#population; last++) {
      if (this.takesAll || this.#mark(random.below(last + 1))) this.#mark(last);
    }
  }

  /** Returns 1 if it was marked before. */
  #mark(position: number): number {
    const before = this.#marks[position >> 5];
    this.#marks[position >> 5] = before | (1 << position);
    return (before >> position) & 1;
  }

  #rowAt(position: number): number {
    return this.#config.usableRows?.[position] ?? position;
  }
}

function countClasses(rows: Int32Array, y: Float64Array, counts: Int32Array): void {
  counts.fill(0);
  for (let i = 0; i < rows.length; i++) counts[y[rows[i]] | 0]++;
}

/** The rows in order of class, written to `space`. Sets how many each class has. */
export function groupByClass(rows: Int32Array, config: TreeConfig, counts: Int32Array, space: Int32Array): Int32Array {
  if (config.classCount === 0) {
    counts[0] = rows.length;
    return rows;
  }
  countClasses(rows, config.y, counts);
  const grouped = space.subarray(0, rows.length);
  const next = new Int32Array(counts.length);
  for (let label = 1; label < next.length; label++) next[label] = next[label - 1] + counts[label - 1];
  for (let i = 0; i < rows.length; i++) grouped[next[config.y[rows[i]] | 0]++] = rows[i];
  return grouped;
}
