import type { Random } from '../../numeric/random.ts';
import type { Genes } from './space.ts';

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
