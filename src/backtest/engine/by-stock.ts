/** At most one item for each stock. Unlike a Map, it costs nothing to fill and empty all day. */
export class ByStock<Item extends { readonly stock: number }> {
  size = 0;
  private readonly items: (Item | undefined)[];
  /** A bit for each stock that has an item. */
  private readonly bits: Int32Array;
  /** What `all` last gave, until something changes. */
  private listed: readonly Item[] | undefined;

  constructor(stockCount: number) {
    this.items = new Array(stockCount).fill(undefined);
    this.bits = new Int32Array((stockCount >> 5) + 1);
  }

  get(stock: number): Item | undefined {
    return this.items[stock];
  }

  set(item: Item): void {
    const { stock } = item;
    if (this.items[stock] === undefined) this.size++;
    this.items[stock] = item;
    this.bits[stock >> 5] |= 1 << stock;
    this.listed = undefined;
  }

  delete(stock: number): void {
    if (this.items[stock] === undefined) return;
    this.size--;
    this.items[stock] = undefined;
    this.bits[stock >> 5] &= ~(1 << stock);
    this.listed = undefined;
  }

  /** In order of symbol, whatever happened before. Later changes leave the list as it is. */
  all(): readonly Item[] {
    this.listed ??= this.list();
    return this.listed;
  }

  private list(): Item[] {
    const { bits, items } = this;
    const list = new Array(this.size);
    for (let word = 0, count = 0; word < bits.length; word++) {
      for (let rest = bits[word]; rest !== 0; rest ^= rest & -rest) {
        list[count++] = items[32 * word + 31 - Math.clz32(rest & -rest)];
      }
    }
    return list;
  }
}
