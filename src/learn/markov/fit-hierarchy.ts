import { normalised, sum } from '../../core/numeric/statistics.ts';
import { emissionOf, forwardFilter, logLikelihoodOf, UNSEEN } from './filter.ts';
import { type Chain, flattened, type Hierarchy, routes, tableOf } from './hierarchy.ts';

type Sequences = readonly ArrayLike<number>[];

/** How often each thing is expected to have happened, given the sequences. */
interface Counts {
  readonly start: number[];
  readonly transitions: number[][];
  readonly emissions: number[][];
  logLikelihood: number;
}

/** The backward pass. It reads later symbols, so it serves fitting and never a forecast. */
function addCounts(chain: Chain, symbols: ArrayLike<number>, counts: Counts): void {
  const filtered = forwardFilter(chain, symbols);
  const { ahead, evidence } = filtered;
  const size = chain.start.length;
  // The scaled backward variable of Baum-Welch, times the emission, for each state at the next step.
  let later = new Float64Array(size);
  let now = new Float64Array(size);
  for (let step = symbols.length - 1; step >= 0; step--) {
    const isLast = step === symbols.length - 1;
    for (let from = 0; from < size; from++) {
      const scaledEmission = emissionOf(chain, from, symbols[step]) / evidence[step];
      const before = ahead[step * size + from];
      let rest = isLast ? 1 : 0;
      for (let to = 0; to < size; to++) {
        const onward = chain.transitions[from][to] * later[to];
        counts.transitions[from][to] += before * scaledEmission * onward;
        rest += onward;
      }
      now[from] = scaledEmission * rest;
      if (symbols[step] !== UNSEEN) counts.emissions[from][symbols[step]] += before * now[from];
      if (step === 0) counts.start[from] += before * now[from];
    }
    [later, now] = [now, later];
  }
  counts.logLikelihood += logLikelihoodOf(filtered);
}

const zerosLike = (rows: Hierarchy['moves']) => tableOf(rows.length, rows[0].length, () => 0);

export function expectedCounts(chain: Chain, sequences: Sequences): Counts {
  const counts = {
    start: chain.start.map(() => 0),
    transitions: zerosLike(chain.transitions),
    emissions: zerosLike(chain.emissions),
    logLikelihood: 0,
  };
  for (const symbols of sequences) addCounts(chain, symbols, counts);
  return counts;
}

/** Each transition's count is shared between its two routes, in proportion to their probabilities. */
function maximised(model: Hierarchy, counts: Counts, smoothing: number): Hierarchy {
  const states = model.entries[0].length;
  const firsts = tableOf(model.start.length, states, (regime, state) => counts.start[regime * states + state]);
  const entries = firsts.map((row) => [...row]);
  const [switches, moves] = [zerosLike(model.switches), zerosLike(model.moves)];
  for (const [from, row] of counts.transitions.entries()) {
    for (const [to, count] of row.entries()) {
      const { within, across } = routes(model, from, to);
      const crossings = (count * across) / (within + across);
      const entered = Math.floor(to / states);
      moves[from][to % states] += count - crossings;
      moves[from][states] += crossings;
      switches[Math.floor(from / states)][entered] += crossings;
      entries[entered][to % states] += crossings;
    }
  }
  const smoothed = (row: readonly number[]) => normalised(row.map((count) => count + smoothing / row.length));
  return {
    start: smoothed(firsts.map(sum)),
    switches: switches.map(smoothed),
    entries: entries.map(smoothed),
    moves: moves.map(smoothed),
    emissions: counts.emissions.map(smoothed),
  };
}

interface EmOptions {
  readonly rounds: number;
  /** Stop once a round adds less than this to the log-likelihood of a sequence. */
  readonly tolerance: number;
  /** Pseudo-counts, spread over each row of probabilities, so that none is 0. Above 0. */
  readonly smoothing: number;
}

/** Expectation-maximisation. `logLikelihoods` holds that of the model at the start of each round. */
export function fitHierarchy(first: Hierarchy, sequences: Sequences, { rounds, tolerance, smoothing }: EmOptions) {
  let hierarchy = first;
  const logLikelihoods: number[] = [];
  while (logLikelihoods.length < rounds) {
    const counts = expectedCounts(flattened(hierarchy), sequences);
    const gain = counts.logLikelihood - (logLikelihoods.at(-1) ?? -Infinity);
    logLikelihoods.push(counts.logLikelihood);
    if (gain < tolerance * sequences.length) break;
    hierarchy = maximised(hierarchy, counts, smoothing);
  }
  return { hierarchy, logLikelihoods };
}
