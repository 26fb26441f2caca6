import { RadixSorter } from '../radix-sorter.ts';
import { purity } from './impurity.ts';
import type { OpenNode } from './open-node.ts';
import { Presort } from './presort.ts';
import type { TreeConfig } from './splitter.ts';

/** An entry's fields: its class, what it adds to that class's sum, its weight, and how many rows it stands for. */
export const LABEL = 0;
export const AMOUNT = 1;
export const WEIGHT = 2;
export const ROWS = 3;
/** A power of two, so that a bitwise or adds a field to its entry's start with no check for overflow. */
export const ENTRY_SIZE = 4;

/** A node's rows as entries, sorted by one column. Entries from the node's count on stand for many rows each. */
export class SortedFeature {
  /** Its ids are entries. */
  readonly sorter: RadixSorter;
  readonly presort: Presort;
  readonly entries: Float64Array;
  /** The node's sums and purity. Targets are centred first, or large ones would drown the gains in rounding errors. */
  readonly sums: Float64Array;
  purity = NaN;
  /** The sorted entries are `length` of these, from `first`: the sorter's, or the presort's. */
  ids: Int32Array;
  first = 0;
  length = 0;
  readonly isEntropy: boolean;
  readonly #config: TreeConfig;
  #cells: Float32Array = new Float32Array(0);

  constructor(config: TreeConfig) {
    const width = config.classWeights.length;
    const capacity = Math.ceil(1.25 * config.drawCount) + width;
    this.sorter = new RadixSorter(capacity);
    this.presort = new Presort(config, this.sorter);
    this.ids = this.sorter.ids;
    this.entries = new Float64Array(ENTRY_SIZE * capacity);
    this.sums = new Float64Array(width);
    this.isEntropy = config.criterion === 'entropy';
    this.#config = config;
  }

  /** A presorted node's rows are entries already. Only a regression's need rewriting, about its new centre. */
  begin(open: OpenNode): void {
    const { presort, sums } = this;
    const hasEntries = open.isPresorted && this.#config.classCount > 0;
    if (!open.isPresorted && presort.isWorthwhile(open)) presort.sort(open);
    if (hasEntries) for (let label = 0; label < sums.length; label++) sums[label] = open.sums[label];
    else this.#writeEntries(open);
    this.purity = purity(sums, open.weight, this.isEntropy);
    this.ids = open.isPresorted ? presort.orders : this.sorter.ids;
    this.first = 0;
  }

  /** Makes an entry of each row. */
  #writeEntries({ block, start, counts, sums, weight, isPresorted }: OpenNode): void {
    const { entries } = this;
    const { entryOf } = this.presort;
    const centre = this.#config.classCount === 0 ? sums[0] / weight : 0;
    for (let label = 0, i = 0; label < counts.length; label++) {
      const classWeight = this.#config.classWeights[label];
      let sum = 0;
      for (const end = i + counts[label]; i < end; i++) {
        const row = block.rows[start + i];
        const rowWeight = block.weightOf(row) * classWeight;
        const amount = rowWeight * (block.targetOf(row) - centre);
        const at = Math.imul(ENTRY_SIZE, isPresorted ? entryOf[row] : i);
        entries[at + LABEL] = label;
        entries[at + AMOUNT] = amount;
        entries[at + WEIGHT] = rowWeight;
        entries[at + ROWS] = 1;
        sum += amount;
      }
      this.sums[label] = sum;
    }
  }

  /** Sorts every row, with the missing values last, as infinities. Returns how many are missing. */
  sortAll(open: OpenNode, column: number): number {
    this.length = open.count;
    if (!open.isPresorted) return this.#sort(open, column);
    this.first = this.presort.startOf(open, column);
    this.#cells = open.block.columns[column];
    return 0;
  }

  valueAt(rank: number): number {
    if (this.ids === this.sorter.ids) return this.sorter.values[rank];
    return this.#cells[this.presort.rowOf[this.ids[this.first + rank]]];
  }

  #sort({ block, start, count }: OpenNode, column: number): number {
    const { values, ids } = this.sorter;
    const { offsets } = block;
    const cells = block.columns[column];
    let presentCount = 0;
    for (let i = 0, last = count; i < count; i++) {
      const value = cells[offsets[start + i]];
      const to = Number.isNaN(value) ? --last : presentCount++;
      values[to] = Number.isNaN(value) ? Infinity : value;
      ids[to] = i;
    }
    this.sorter.sort(0, presentCount);
    return count - presentCount;
  }

  /** Moves the missing values to the front, where they tie with the lowest value. */
  putMissingFirst(missingCount: number): void {
    const { values, ids } = this.sorter;
    const presentCount = this.length - missingCount;
    const missingIds = ids.slice(presentCount, this.length);
    ids.copyWithin(missingCount, 0, presentCount).set(missingIds);
    values.copyWithin(missingCount, 0, presentCount).fill(values[missingCount], 0, missingCount);
  }
}
