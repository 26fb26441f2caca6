import type { Executor, Task } from '../../core/executor.ts';
import { chunks } from '../../core/numeric/arrays.ts';
import { deriveSeed } from '../../core/numeric/random.ts';
import { normalised } from '../../core/numeric/statistics.ts';
import type { Ensemble } from '../tree/ensemble.ts';
import { type GrownTree, TreeGrower } from '../tree/grow/grower.ts';
import type { TreeConfig } from '../tree/grow/splitter.ts';

export const growTreesTask: Task<{ config: TreeConfig; seeds: number[] }, GrownTree[]> = {
  name: 'grow-trees',
  run({ config, seeds }) {
    const grower = new TreeGrower(config);
    return seeds.map((seed) => grower.grow(seed));
  },
};

export const treeSeeds = (seed: number, count: number): number[] =>
  Array.from({ length: count }, (_, tree) => deriveSeed(seed, tree));

/** A tree for each seed, the same however many threads grow them. */
export async function growTrees(config: TreeConfig, seeds: number[], executor: Executor): Promise<GrownTree[]> {
  const parts = chunks(seeds.length, executor.slots).map(({ start, end }) =>
    executor.run(growTreesTask, { config, seeds: seeds.slice(start, end) }),
  );
  return (await Promise.all(parts)).flat();
}

/** The mean of the trees. Importances are normalised in each tree, then averaged. */
export function averageOf(grown: readonly GrownTree[]): Ensemble {
  const importances = new Float64Array(grown[0].gains.length);
  for (const { gains } of grown) {
    for (const [column, fraction] of normalised(gains).entries()) importances[column] += fraction;
  }
  return {
    trees: grown.map(({ tree }) => tree),
    treeOutputs: new Int32Array(grown.length),
    scale: 1 / grown.length,
    base: new Float64Array(grown[0].tree.width),
    link: 'identity',
    importances: normalised(importances),
  };
}
