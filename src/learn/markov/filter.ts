import type { Chain } from './hierarchy.ts';

/** A step at which nothing was observed. */
export const UNSEEN = -1;

export const emissionOf = ({ emissions }: Chain, state: number, symbol: number) =>
  symbol === UNSEEN ? 1 : emissions[state][symbol];

/** The forward filter's results, each from earlier symbols alone. */
type Filtered = ReturnType<typeof emptyFilter>;

export const emptyFilter = ({ start }: Chain, steps: number) => ({
  /** By step, then state: its probability before that step's symbol is seen. The last step is the one after the sequence. */
  ahead: new Float64Array((steps + 1) * start.length),
  /** By step: the probability that was given to its symbol. Their product is the sequence's likelihood. */
  evidence: new Float64Array(steps),
});

/** Pass `into` to reuse its arrays for many sequences of one length. */
export function forwardFilter(chain: Chain, symbols: ArrayLike<number>, into = emptyFilter(chain, symbols.length)) {
  const { ahead, evidence } = into;
  const size = chain.start.length;
  ahead.fill(0).set(chain.start);
  for (let step = 0, now = 0; step < symbols.length; step++, now += size) {
    let total = 0;
    for (let from = 0; from < size; from++) {
      const joint = ahead[now + from] * emissionOf(chain, from, symbols[step]);
      const transitions = chain.transitions[from];
      total += joint;
      for (let to = 0; to < size; to++) ahead[now + size + to] += joint * transitions[to];
    }
    evidence[step] = total;
    for (let to = 0; to < size; to++) ahead[now + size + to] /= total;
  }
  return into;
}

export const logLikelihoodOf = ({ evidence }: Filtered) =>
  evidence.reduce((total, probability) => total + Math.log(probability), 0);

/** The probability of `symbol` at the step after the filtered sequence. */
export function probabilityOfNext({ emissions }: Chain, { ahead }: Filtered, symbol: number): number {
  const last = ahead.length - emissions.length;
  let probability = 0;
  for (let state = 0; state < emissions.length; state++) probability += ahead[last + state] * emissions[state][symbol];
  return probability;
}
