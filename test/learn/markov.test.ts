import { describe, expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { mean, normalised, sum } from '../../src/core/numeric/statistics.ts';
import { forwardFilter, logLikelihoodOf, UNSEEN } from '../../src/learn/markov/filter.ts';
import { expectedCounts, fitHierarchy } from '../../src/learn/markov/fit-hierarchy.ts';
import { flattened, randomHierarchy } from '../../src/learn/markov/hierarchy.ts';
import { hiddenMarkov } from '../../src/learn/public.ts';
import oracle from './fixtures/markov.json';

const close = (values) => (Array.isArray(values) ? values.map(close) : expect.closeTo(values, 9));
const likelihoodOf = (model, symbols) => Math.exp(logLikelihoodOf(forwardFilter(flattened(model), symbols)));

describe.each(oracle)('beside hmmlearn on flattened model %#', ({ hierarchy, sequences: texts, ...expected }) => {
  const chain = flattened(hierarchy);
  const sequences = texts.map((text) => [...text].map(Number));
  const filtered = sequences.map((symbols) => forwardFilter(chain, symbols));

  test('the likelihoods are the same', () => {
    expect(filtered.map(logLikelihoodOf)).toEqual(close(expected.logLikelihoods));
  });

  test('the filter expects the same states next', () => {
    expect(filtered.map(({ ahead }) => [...ahead.slice(-chain.start.length)])).toEqual(close(expected.nextStates));
  });

  test('a round of EM counts the same', () => {
    const { start, transitions, emissions } = expectedCounts(chain, sequences);
    expect(normalised(start)).toEqual(close(expected.afterOneRound.start));
    expect(transitions.map(normalised)).toEqual(close(expected.afterOneRound.transitions));
    expect(emissions.map(normalised)).toEqual(close(expected.afterOneRound.emissions));
  });

  test('no round of EM on the two levels lowers the likelihood', () => {
    const { logLikelihoods } = fitHierarchy(hierarchy, sequences, {
      rounds: 25,
      tolerance: -Infinity,
      smoothing: 1e-12,
    });
    for (let round = 1; round < 25; round++)
      expect(logLikelihoods[round]).toBeGreaterThan(logLikelihoods[round - 1] - 1e-8);
    expect(logLikelihoods[24]).toBeGreaterThan(logLikelihoods[0] + 0.5);
  });
});

describe('the two levels', () => {
  const model = randomHierarchy({ regimes: 3, states: 2, symbols: 3 }, new Random(4));
  const overAll = (chances, rest) => sum(chances.map((chance, choice) => chance * rest(choice)));

  /** Follows every path through regimes and states, as the model is defined. */
  function byEveryPath(symbols) {
    const entering = (regime, step) => overAll(model.entries[regime], (state) => emitting(regime, state, step));
    function emitting(regime, state, step) {
      const chance = model.emissions[2 * regime + state][symbols[step]];
      if (step === symbols.length - 1) return chance;
      const ending = () => overAll(model.switches[regime], (next) => entering(next, step + 1));
      return (
        chance *
        overAll(model.moves[2 * regime + state], (next) => (next < 2 ? emitting(regime, next, step + 1) : ending()))
      );
    }
    return overAll(model.start, (regime) => entering(regime, 0));
  }

  test('flatten to a chain with the likelihood of all their paths', () => {
    expect(likelihoodOf(model, [2, 0, 0, 1, 2])).toBeCloseTo(byEveryPath([2, 0, 0, 1, 2]), 14);
  });

  test('take a step that was not seen as any symbol', () => {
    const total = sum([0, 1, 2].map((symbol) => byEveryPath([1, symbol, 2])));
    expect(likelihoodOf(model, [1, UNSEEN, 2])).toBeCloseTo(total, 14);
  });

  test('filter without reading later symbols', () => {
    const ahead = (symbols) => forwardFilter(flattened(model), symbols).ahead.slice(0, 4 * 6);
    expect(ahead([0, 2, 1, 1, 1])).toEqual(ahead([0, 2, 1, 0, 2]));
  });
});

describe('the hidden-markov learner', () => {
  const STEPS = 6;
  const learner = { kind: 'vote-count' };

  /** A hint that is right nine times in ten, or as often wrong, in spells of about 50 steps. */
  function spells(length, seed) {
    const random = new Random(seed);
    let isHonest = true;
    const days = Array.from({ length }, () => {
      if (random.next() < 0.02) isHonest = !isHonest;
      const hint = random.below(2);
      return [hint, random.next() < 0.9 === isHonest ? hint : 1 - hint];
    });
    const rows = days.slice(STEPS).map(([hint], i) => [
      hint,
      ...days
        .slice(i, i + STEPS)
        .reverse()
        .flat(),
    ]);
    return { x: Matrix.fromRows(rows), y: days.slice(STEPS).map(([, outcome]) => outcome) };
  }

  test.each([1, 2, 3, 4])('finds the spells in which its learner is wrong, from seed %i', async (seed) => {
    const [training, fresh] = [spells(2000, 1), spells(2000, 2)];
    const model = await hiddenMarkov({ learner, steps: STEPS, seed }).fit(training.x, training.y);
    const calls = await model.predict(fresh.x);
    const hints = Matrix.column(fresh.x, 0);
    expect(mean(fresh.y.map((outcome, row) => +(outcome === hints[row])))).toBeLessThan(0.62);
    expect(mean(fresh.y.map((outcome, row) => +(outcome === calls[row])))).toBeGreaterThan(0.8);
  });

  test('refuses columns that are not laid out in steps', async () => {
    const fit = (rows) => hiddenMarkov({ learner, steps: 1 }).fit(Matrix.fromRows([rows, rows]), [0, 1]);
    await expect(fit([1, 0, 1, 0])).rejects.toThrow('4 columns are not a day and 1 earlier steps');
    await expect(fit([1, 0, 0.5])).rejects.toThrow('column 2 holds 0.5, which is no class');
  });
});
