import { LRUCache } from 'lru-cache';
import { InputError } from '../core/input-error.ts';
import type { Cache } from '../core/lazy.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { Output } from '../indicators/columns.ts';
import { checkMarket, type Market, type Stock } from '../market/market.ts';
import { COLUMN_WORDS, extraColumnsOf } from './columns.ts';
import { CrossSection } from './cross-section.ts';
import { evaluate } from './evaluate.ts';
import type { Formula } from './parse.ts';

const DEFAULT_CACHE_BYTES = 512 * 2 ** 20;
/** About what an entry takes besides its numbers and its key. */
const ENTRY_BYTES = 300;

export interface EvaluatorOptions {
  /** The most memory to keep shared parts in. Past it, the least recently used go. Default: 512 MB. */
  readonly maxCacheBytes?: number;
}

function sizeOf(value: Output | CrossSection, key: string): number {
  const parts = value instanceof Float64Array || value instanceof CrossSection ? [value] : Object.values(value);
  return ENTRY_BYTES + key.length + sum(parts.map(({ byteLength }) => byteLength));
}

/** Evaluates formulas on one market. A part that several share, such as `sma(close, 200)`, is computed once. */
export class FormulaEvaluator {
  readonly #market: Market;
  readonly #scratch: readonly Float64Array[][];
  readonly #cache: LRUCache<string, Output | CrossSection>;

  constructor(market: Market, { maxCacheBytes = DEFAULT_CACHE_BYTES }: EvaluatorOptions = {}) {
    checkMarket(market);
    if (!Number.isSafeInteger(maxCacheBytes) || maxCacheBytes < 1) {
      throw new InputError(`maxCacheBytes must be a whole number above 0, not ${maxCacheBytes}.`);
    }
    this.#market = market;
    this.#scratch = market.stocks.map(() => []);
    this.#cache = new LRUCache({ maxSize: maxCacheBytes, sizeCalculation: sizeOf });
  }

  /** The memory that the cache holds now. */
  get cacheBytes(): number {
    return this.#cache.calculatedSize;
  }

  /**
   * An array for each of the market's stocks, with a value for each of its bars. A condition is 1 or 0. Unknown is NaN,
   * as every bar of the warm-up is. `into` takes an earlier result to overwrite, which spares a sweep most of its time.
   */
  evaluate(formula: Formula, into?: readonly Float64Array[]): Float64Array[] {
    this.#checkColumns(formula);
    const market = this.#market;
    if (into && market.stocks.some(({ time }, i) => into[i]?.length !== time.length)) {
      throw new InputError('"into" must be an earlier result for the same market.');
    }
    const ofMarket = this.#crossSections();
    return market.stocks.map((stock, i) => {
      const scope = { market, stock, ofStock: this.#columnsOf(stock), ofMarket, scratch: this.#scratch[i] };
      const values = evaluate(formula.expression, scope, into?.[i] ?? new Float64Array(stock.time.length));
      return values.fill(NaN, 0, formula.warmUp);
    });
  }

  #checkColumns({ text, needs, columns }: Formula): void {
    const lacking = [
      ...needs.filter((need) => !this.#market.stocks.some(({ has }) => has[need])).map((need) => COLUMN_WORDS[need]),
      ...columns.filter((name) => !extraColumnsOf(this.#market).includes(name)).map((name) => `column "${name}"`),
    ];
    if (lacking.length === 0) return;
    throw new InputError(
      `The prices have no ${lacking[0]}, which "${text}" reads. Supply that, or change the formula.`,
    );
  }

  #columnsOf({ symbol }: Stock): Cache<Output> {
    return {
      get: (key) => this.#cache.get(`${symbol}\n${key}`) as Output | undefined,
      set: (key, value) => this.#cache.set(`${symbol}\n${key}`, value),
    };
  }

  /** Held until the formula is done whatever the cache drops, or each stock might compute all the others again. */
  #crossSections(): Cache<CrossSection> {
    const held = new Map<string, CrossSection>();
    return {
      get: (key) => (this.#cache.get(key) as CrossSection | undefined) ?? held.get(key),
      set: (key, value) => this.#cache.set(key, value) && held.set(key, value),
    };
  }
}
