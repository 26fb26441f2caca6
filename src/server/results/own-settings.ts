import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/input-error.ts';
import { withLearners } from '../../study/prepare.ts';
import type { Study } from '../../study/schema.ts';

type Config = Readonly<Record<string, unknown>>;

const isSection = (value: unknown): value is Config => value?.constructor === Object;
const plain = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** Leaves out each option in turn, for as long as `holds`. A section that stays keeps its kind. */
function pruned(section: Config, holds: (section: Config) => boolean): Config {
  let kept = section;
  for (const [name, value] of Object.entries(section)) {
    const { [name]: _, ...rest } = kept;
    if (name !== 'kind' && holds(rest)) kept = rest;
    else if (isSection(value)) kept = { ...kept, [name]: pruned(value, (part) => holds({ ...rest, [name]: part })) };
  }
  return kept;
}

/** The shortest config that `parse` turns into this study: what its user chose, without defaults or prices. */
export function ownSettings(study: Study, parse: (config: Config) => Study): Config {
  // A saved study has the default learner written out, whether that has classes or not.
  const settled = (one: Study) => [0, 1].map((classCount) => plain(withLearners(one, classCount)));
  const { format, ...config } = plain({ ...study, prices: [] });
  const wanted = settled(parse(config));
  const holds = (shorter: Config) => {
    try {
      return settled(parse(shorter)).some((one, i) => isDeepStrictEqual(one, wanted[i]));
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  // Some options are defaults only once the default learner has gone.
  return pruned(pruned(config, holds), holds);
}
