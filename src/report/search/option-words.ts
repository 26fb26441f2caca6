import { capitalised } from '../../core/words.ts';
import { type Study, studyJsonSchema } from '../../study/schema.ts';
import type { JsonSchema, Options } from '../api-types.ts';
import { kindOf, resolved, titleOf } from '../option-schema.ts';

export interface OptionWords {
  readonly title: string;
  /** Such as "Scorer, extra trees". */
  readonly partOf: string;
  readonly meaning: string;
  /** A whole learner or label goes by its kind. */
  readonly value: unknown;
}

/** The option at a path such as `scorer.learners.0.minLeaf`, as this study has it and as the set-up form words it. */
export function optionWords(study: Study, path: string): OptionWords {
  const root: JsonSchema = studyJsonSchema();
  const keys = path.split('.');
  let place = { schema: root, value: study as unknown, kind: undefined as unknown };

  function enter(key: string): void {
    const holder = (place.value ?? {}) as Options;
    const { properties, items } = place.schema.oneOf?.find((one) => kindOf(one) === holder.kind) ?? place.schema;
    const schema = resolved(properties?.[key] ?? items ?? {}, root);
    place = { schema, value: holder[key], kind: holder.kind };
    // A path may pass over the `scaled` that a study puts around a learner.
    if (holder.kind !== 'scaled' || properties?.[key]) return;
    place = { schema: resolved(properties?.learner ?? {}, root), value: holder.learner, kind: undefined };
    enter(key);
  }

  keys.forEach(enter);
  const names = keys.filter((key) => key !== 'kind' && !/^\d+$/.test(key));
  const owners = [titleOf(keys[0]), ...(place.kind && keys.at(-1) !== 'kind' ? [place.kind] : [])];
  return {
    title: titleOf(names[names.length - 1]),
    partOf: capitalised(owners.join(', ').replaceAll('-', ' ')),
    meaning: place.schema.description?.replaceAll('`', '') ?? '',
    value: (place.value as Options | undefined)?.kind ?? place.value,
  };
}
