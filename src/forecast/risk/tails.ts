import { countBelow } from '../../core/numeric/arrays.ts';

/** The latest outcomes that are kept: ten years of daily bars. */
const MAX_OUTCOMES = 2500;
/** How many independent outcomes the prior is worth. */
const PRIOR_STRENGTH = 100;

/** The prior: a logistic distribution of variance 1, whose tails are fatter than the normal's. */
const priorQuantile = (probability: number) => (Math.sqrt(3) / Math.PI) * Math.log(probability / (1 - probability));

/** The distribution of past returns over their forecast volatility, as in filtered historical simulation. */
export class StandardisedReturns {
  readonly #sorted = new Float64Array(MAX_OUTCOMES);
  readonly #inOrder: number[] = [];
  readonly #horizon: number;
  #count = 0;

  /** Outcomes are added bar by bar, so `horizon` of them overlap and count as one. */
  constructor(horizon: number) {
    this.#horizon = horizon;
  }

  add(value: number): void {
    const sorted = this.#sorted;
    if (this.#count === MAX_OUTCOMES) {
      const oldest = countBelow(sorted, this.#inOrder[this.#inOrder.length - MAX_OUTCOMES]);
      sorted.copyWithin(oldest, oldest + 1);
      this.#count--;
    }
    const place = countBelow(sorted.subarray(0, this.#count), value);
    sorted.copyWithin(place + 1, place, this.#count++);
    sorted[place] = value;
    this.#inOrder.push(value);
  }

  /** The value of rank probability × (count + 1), which a new outcome falls below with that probability, shrunk to the prior. */
  quantile(probability: number): number {
    const prior = priorQuantile(probability);
    if (this.#count === 0) return prior;
    const position = Math.max(0, Math.min(this.#count - 1, probability * (this.#count + 1) - 1));
    const below = this.#sorted[Math.floor(position)];
    const observed = below + (this.#sorted[Math.ceil(position)] - below) * (position % 1);
    return prior + ((observed - prior) * this.#count) / (this.#count + PRIOR_STRENGTH * this.#horizon);
  }
}
