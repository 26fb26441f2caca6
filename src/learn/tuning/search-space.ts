import pLimit from 'p-limit';
import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { Random } from '../../core/numeric/random.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { proportion } from '../../core/units.ts';
import { byScore, highest, leadersAfter } from './ranking.ts';
import { type Genes, gridLevels, type Settings, type Space, settingsAt } from './space.ts';

/** A child may lie this fraction of its parents' gap beyond either, or the population would only ever shrink. */
const OVERSHOOT = 0.25;
const MUTATION_SIGMA = 0.2;

interface Proposal {
  /** How many candidates came before. */
  readonly index: number;
  readonly levels: readonly number[];
  /** The best of earlier rounds, best first. */
  readonly parents: readonly Genes[];
  readonly random: Random;
}

function gridPoint({ index, levels }: Proposal): Genes {
  let rest = index;
  return levels.map((count) => {
    const level = rest % count;
    rest = Math.floor(rest / count);
    return level / Math.max(1, count - 1);
  });
}

const randomPoint = ({ levels, random }: Proposal): Genes => levels.map(() => random.next());

/** Each parent wins a tournament of two. Genes mix by intermediate recombination, and one in a child mutates on average. */
function child(proposal: Proposal): Genes {
  const { parents, random } = proposal;
  if (parents.length < 2) return randomPoint(proposal);
  const parent = () => parents[Math.min(random.below(parents.length), random.below(parents.length))];
  const [mother, father] = [parent(), parent()];
  return mother.map((gene, i) => {
    const blend = gene + (random.next() * (1 + 2 * OVERSHOOT) - OVERSHOOT) * (father[i] - gene);
    const mutation = random.below(mother.length) === 0 ? MUTATION_SIGMA * random.normal() : 0;
    return Math.max(0, Math.min(1, blend + mutation));
  });
}

export const proposers = { grid: gridPoint, random: randomPoint, genetic: child };

const DEFAULT_TRIALS = { grid: 1000, random: 24, genetic: 48 };
/** Older candidates are forgotten, so that memory stays flat. */
const MAX_SEEN = 50_000;

export const searchOptions = {
  method: z.enum(['random', 'grid', 'genetic']).default('random').describe('How candidates are drawn.'),
  trials: z
    .int()
    .min(1)
    .optional()
    .describe('The most candidates to draw. Default: 24 at random, 48 genetically, or a whole grid of up to 1,000.'),
  population: z.int().min(2).max(10_000).default(12).describe('Candidates in each round, or generation.'),
  keepShare: proportion()
    .gt(0)
    .max(1)
    .default(0.5)
    .describe('The share of each round that gets a full trial after a short one. 1 drops none.'),
};

type SearchOptions = z.output<z.ZodObject<typeof searchOptions>>;

export interface Candidate {
  /** From 1, in the order drawn. */
  readonly trial: number;
  readonly settings: Settings;
  readonly genes: Genes;
  /** Higher is better. For a dropped candidate it comes from the short trial. */
  readonly score: number;
  readonly isDropped: boolean;
}

/** Scores a candidate: cheaply if `isShort`, and otherwise in full. NaN for one that cannot be scored. */
type Objective = (settings: Settings, isShort: boolean) => Promise<number>;

interface Running extends ProgressOptions {
  readonly seed: number;
  /** How many candidates to judge at once. Default: 1. */
  readonly slots?: number;
  /** Gets each round's candidates, in the order drawn. */
  readonly onRound?: (round: readonly Candidate[]) => void;
}

function budgetOf({ method, trials = DEFAULT_TRIALS[method] }: SearchOptions, levels: readonly number[]): number {
  if (method !== 'grid') return trials;
  const size = levels.reduce((product, count) => product * count, 1);
  if (size <= trials) return size;
  throw new InputError(
    `The grid has ${size.toLocaleString('en-US')} points, more than the ${trials} trials allowed. Raise trials, shrink the space, or search at random.`,
  );
}

function isNew(seen: Set<string>, settings: Settings): boolean {
  const key = JSON.stringify(settings);
  if (seen.has(key)) return false;
  if (seen.add(key).size > MAX_SEEN) seen.delete(seen.values().next().value as string);
  return true;
}

const isUnfinished = ({ isDropped, score }: Candidate) => Number(isDropped || Number.isNaN(score));
const byStanding = (a: Candidate, b: Candidate) => isUnfinished(a) - isUnfinished(b) || byScore(a, b);

/**
 * Grid, random or genetic search. A round ends before the next is drawn, so `slots` never changes the result. The
 * leaders are the best hundred, best first; dropped ones come after all the rest.
 */
export async function searchSpace(space: Space, objective: Objective, options: SearchOptions & Running) {
  const { method, population, keepShare, seed, slots = 1, signal, onProgress } = options;
  const levels = gridLevels(space);
  const total = budgetOf(options, levels);
  const random = new Random(seed);
  const limit = pLimit(slots);
  const seen = new Set<string>();
  const found = { leaders: [] as Candidate[], tried: 0, dropped: 0 };

  for (let first = 0; first < total; first += population) {
    const size = Math.min(population, total - first);
    const parents = found.leaders.slice(0, population).map(({ genes }) => genes);
    const drawn = Array.from({ length: size }, (_, i) => {
      const genes = proposers[method]({ index: first + i, levels, parents, random });
      return { trial: first + i + 1, genes, settings: settingsAt(space, genes) };
    }).filter(({ settings }) => isNew(seen, settings));

    const promotedCount = Math.ceil(keepShare * drawn.length);
    const screened = promotedCount < drawn.length ? drawn : [];
    let finished = 0;
    const scoresOf = (candidates: typeof drawn, isShort: boolean) =>
      limit
        .map(candidates, async ({ settings }) => {
          signal?.throwIfAborted();
          const score = await objective(settings, isShort);
          onProgress?.({
            stage: 'Trying',
            done: first + (size * ++finished) / (screened.length + promotedCount),
            total,
          });
          return score;
        })
        .finally(limit.clearQueue);

    const shortScores = await scoresOf(screened, true);
    const promoted = screened.length > 0 ? highest(shortScores, promotedCount).map((i) => drawn[i]) : drawn;
    const fullScores = await scoresOf(promoted, false);
    const round = drawn.map((candidate, i) => {
      const place = promoted.indexOf(candidate);
      return { ...candidate, isDropped: place < 0, score: place < 0 ? shortScores[i] : fullScores[place] };
    });
    options.onRound?.(round);
    found.leaders = leadersAfter(found.leaders, round, byStanding, population);
    found.tried += drawn.length;
    found.dropped += drawn.length - promotedCount;
  }
  return found;
}
