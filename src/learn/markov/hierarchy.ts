import type { Random } from '../../core/numeric/random.ts';
import { normalised } from '../../core/numeric/statistics.ts';

type Rows = readonly (readonly number[])[];

/**
 * A two-level hidden Markov model (Fine, Singer and Tishby, 1998). Each regime is a chain of states that emit symbols.
 * After each symbol the state moves within its regime or ends it, and then the next regime is drawn and entered.
 * States are numbered across regimes: state `s` of regime `r` is `r * states + s`.
 */
export interface Hierarchy {
  /** The probability of each regime at the first step. */
  readonly start: readonly number[];
  /** By the regime that ended, then the next. */
  readonly switches: Rows;
  /** By regime, then the state in which it begins. */
  readonly entries: Rows;
  /** By state, then the next state of its regime; the last column is the probability that the regime ends. */
  readonly moves: Rows;
  /** By state, then symbol. */
  readonly emissions: Rows;
}

interface Shape {
  readonly regimes: number;
  readonly states: number;
  readonly symbols: number;
}

/** An ordinary hidden Markov model. */
export interface Chain {
  readonly start: readonly number[];
  /** By state, then the next. */
  readonly transitions: Rows;
  readonly emissions: Rows;
}

export function tableOf(rows: number, columns: number, cell: (row: number, column: number) => number): number[][] {
  return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => cell(row, column)));
}

/** The two ways from one state to another: within its regime, or by ending the regime and entering one. */
export function routes({ switches, entries, moves }: Hierarchy, from: number, to: number) {
  const states = entries[0].length;
  const [left, entered] = [Math.floor(from / states), Math.floor(to / states)];
  return {
    within: left === entered ? moves[from][to % states] : 0,
    across: moves[from][states] * switches[left][entered] * entries[entered][to % states],
  };
}

/** The ordinary model that gives every sequence the same likelihood. */
export function flattened(model: Hierarchy): Chain {
  const { start, entries, emissions } = model;
  const transitions = tableOf(emissions.length, emissions.length, (from, to) => {
    const { within, across } = routes(model, from, to);
    return within + across;
  });
  return {
    start: entries.flatMap((entry, regime) => entry.map((probability) => probability * start[regime])),
    transitions,
    emissions,
  };
}

/** A regime starts out lasting about ten steps, so that the upper level takes the slow changes. */
const INITIAL_EXIT_PROBABILITY = 0.1;

/** EM's starting point: Dirichlet(1) draws, since states that start alike take many rounds to separate. */
export function randomHierarchy({ regimes, states, symbols }: Shape, random: Random): Hierarchy {
  const drawn = (rows: number, columns: number) =>
    tableOf(rows, columns, () => -Math.log(1 - random.next())).map(normalised);
  return {
    start: drawn(1, regimes)[0],
    switches: drawn(regimes, regimes),
    entries: drawn(regimes, states),
    moves: drawn(regimes * states, states).map((row) => [
      ...row.map((probability) => probability * (1 - INITIAL_EXIT_PROBABILITY)),
      INITIAL_EXIT_PROBABILITY,
    ]),
    emissions: drawn(regimes * states, symbols),
  };
}
