import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { argMax } from '../../core/numeric/arrays.ts';

const SIGNIFICANT_DIGITS = 4;

const rangeSchema = z
  .strictObject({
    from: z.number().describe('The lowest value.'),
    to: z.number().describe('The highest value.'),
    log: z.boolean().default(false).describe('Space the values evenly in their logarithm.'),
    whole: z.boolean().default(false).describe('Round to whole numbers.'),
    steps: z.int().min(2).default(4).describe('How many values a grid takes.'),
  })
  .refine(({ from, to }) => from < to, '"from" must be less than "to".')
  .refine(({ from, log }) => !log || from > 0, 'a log range must start above 0.');

const maskSchema = z.strictObject({
  someOf: z.array(z.string()).min(1).describe('A list of any of these, such as features. It is never empty.'),
});

/** For each dotted path into a config: a list of choices, a range of numbers, or a mask. */
export const spaceSchema = z.record(
  z.string().min(1),
  z.union([z.array(z.unknown()).min(1), maskSchema, rangeSchema], {
    error: 'expected a list of choices, { from, to } or { someOf }.',
  }),
);

export type SpaceConfig = z.input<typeof spaceSchema>;
export type Space = z.output<typeof spaceSchema>;
type Dimension = Space[string];

export const logRange = (from: number, to: number) => ({ from, to, log: true });
export const logCounts = (from: number, to: number) => ({ from, to, log: true, whole: true });

/** A point of a space: a value for each path. */
export type Settings = Readonly<Record<string, unknown>>;

/** A point as numbers from 0 to 1: one for each choice or range, and one for each item of a mask. */
export type Genes = readonly number[];

function levelsIn(dimension: Dimension): number[] {
  if (Array.isArray(dimension)) return [dimension.length];
  return 'someOf' in dimension ? dimension.someOf.map(() => 2) : [dimension.steps];
}

/** For each gene, how many values a grid gives it. */
export const gridLevels = (space: Space) => Object.values(space).flatMap(levelsIn);

function expressed(dimension: Dimension, genes: Genes): unknown {
  const [gene] = genes;
  if (Array.isArray(dimension)) return dimension[Math.min(dimension.length - 1, Math.floor(gene * dimension.length))];
  if ('someOf' in dimension) {
    const strongest = argMax(genes);
    return dimension.someOf.filter((_, i) => genes[i] >= 0.5 || i === strongest);
  }
  const { from, to, log, whole } = dimension;
  const value = log ? from * (to / from) ** gene : from + gene * (to - from);
  return whole ? Math.round(value) : Math.max(from, Math.min(to, Number(value.toPrecision(SIGNIFICANT_DIGITS))));
}

export function settingsAt(space: Space, genes: Genes): Settings {
  const unread = [...genes];
  return Object.fromEntries(
    Object.entries(space).map(([path, dimension]) => [
      path,
      expressed(dimension, unread.splice(0, levelsIn(dimension).length)),
    ]),
  );
}

function withValue(holder: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value ?? undefined;
  if (Array.isArray(holder)) {
    if (!/^\d+$/.test(key) || Number(key) >= holder.length)
      throw new InputError(`A path names item "${key}" of a list. Use a number from 0 to ${holder.length - 1}.`);
    return holder.with(Number(key), withValue(holder[Number(key)], rest, value));
  }
  const section = (typeof holder === 'string' ? { kind: holder } : { ...(holder as object) }) as Settings;
  // A study puts `scaled` around the learners that need it, which must not move their options.
  if (section.kind === 'scaled' && key !== 'learner' && key !== 'clip')
    return withValue(section, ['learner', key, ...rest], value);
  // The options of one kind mean nothing to another.
  if (key === 'kind' && section.kind !== value) return { kind: value };
  return { ...section, [key]: withValue(section[key], rest, value) };
}

/** A copy of a config with each setting at its path, unchecked. A null setting removes the option. */
export function withSettings<Config>(config: Config, settings: Settings): Config {
  // Whole sections go first, then their kinds, then their other options.
  const depthOf = (path: string) => path.split('.').length - (/(^|\.)kind$/.test(path) ? 0.5 : 0);
  return Object.keys(settings)
    .sort((a, b) => depthOf(a) - depthOf(b))
    .reduce((changed, path) => withValue(changed, path.split('.'), settings[path]) as Config, config);
}
