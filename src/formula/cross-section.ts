import { countBelow } from '../core/numeric/arrays.ts';
import type { Stock } from '../market/market.ts';

/** The known values of the universe's members on each day: those of day d are from `starts[d]` up to `starts[d + 1]`. */
export class CrossSection {
  readonly #symbols: ReadonlySet<string>;
  readonly #starts: Int32Array;
  readonly #sorted: Float64Array;
  readonly #means: Float64Array;

  constructor(stocks: readonly Stock[], columns: readonly Float64Array[], dayCount: number) {
    const forEachValue = (visit: (day: number, value: number) => void) => {
      stocks.forEach(({ day, member }, stock) => {
        const values = columns[stock];
        for (let bar = 0; bar < day.length; bar++) {
          if (member[bar] === 1 && !Number.isNaN(values[bar])) visit(day[bar], values[bar]);
        }
      });
    };
    const starts = new Int32Array(dayCount + 1);
    forEachValue((day) => starts[day + 1]++);
    for (let day = 0; day < dayCount; day++) starts[day + 1] += starts[day];
    const sorted = new Float64Array(starts[dayCount]);
    const totals = new Float64Array(dayCount);
    const next = starts.slice();
    forEachValue((day, value) => {
      sorted[next[day]++] = value;
      totals[day] += value;
    });
    for (let day = 0; day < dayCount; day++) sorted.subarray(starts[day], starts[day + 1]).sort();
    this.#symbols = new Set(stocks.map(({ symbol }) => symbol));
    this.#starts = starts;
    this.#sorted = sorted;
    this.#means = totals.map((total, day) => total / (starts[day + 1] - starts[day]));
  }

  get byteLength(): number {
    return this.#starts.byteLength + this.#sorted.byteLength + this.#means.byteLength;
  }

  /** The mean on each of the stock's bars. */
  mean({ day }: Stock): Float64Array {
    return new Float64Array(day.length).map((_, bar) => this.#means[day[bar]]);
  }

  /** (values below + half of those equal) / count. A stock outside the universe is ranked as if it alone had joined. */
  rank({ symbol, day, member }: Stock, values: Float64Array): Float64Array {
    const isCounted = this.#symbols.has(symbol);
    return values.map((value, bar) => {
      if (Number.isNaN(value)) return NaN;
      const peers = this.#sorted.subarray(this.#starts[day[bar]], this.#starts[day[bar] + 1]);
      const below = countBelow(peers, value);
      let notAbove = below;
      while (peers[notAbove] === value) notAbove++;
      const joining = isCounted && member[bar] === 1 ? 0 : 1;
      return (below + notAbove + joining) / (2 * (peers.length + joining));
    });
  }
}
