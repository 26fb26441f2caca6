const PAGE_BITS = 10;
const PAGE_RECORDS = 2 ** PAGE_BITS;

/** A growing list of records, each of `width` numbers. It grows by pages, so that millions are never copied. */
export class Records {
  count = 0;
  private readonly pages: Float64Array[] = [];
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
  }

  /** Adds a record of zeros, and returns its number. */
  add(): number {
    if (this.count % PAGE_RECORDS === 0) this.pages.push(new Float64Array(PAGE_RECORDS * this.width));
    return this.count++;
  }

  get(record: number, field: number): number {
    return this.pages[record >> PAGE_BITS][(record & (PAGE_RECORDS - 1)) * this.width + field];
  }

  set(record: number, field: number, value: number): void {
    this.pages[record >> PAGE_BITS][(record & (PAGE_RECORDS - 1)) * this.width + field] = value;
  }
}
