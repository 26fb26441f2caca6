import type { JsonSchema, Upload } from '../../../report/api-types.ts';
import { kindOf, resolved, variantsOf } from '../../../report/option-schema.ts';
import { type FieldProps, type FormContext, Labelled } from '../../forms/fields.tsx';
import { Button, Toggles } from '../../parts/layout.tsx';
import { DropZone } from '../prices-input.tsx';
import { FeaturesBox } from './formula-box.tsx';
import { SpaceFields } from './space-fields.tsx';

/** An option that names a file, which is uploaded. */
function FileField({ value, onChange, ...field }: FieldProps) {
  const name = (value as string | undefined)?.split(/[/\\]/).at(-1);
  const take = ({ files = [] }: { files?: readonly Upload[] }) => files.length > 0 && onChange(files.at(-1)?.path);
  return (
    <Labelled {...field}>
      {(attributes) => (
        <>
          <DropZone
            attributes={{ ...attributes, multiple: false }}
            prices={{ tickers: [], files: [] }}
            onChange={take}
            words={name ?? 'Drop a file here, or choose one'}
          />
          {name && (
            <div class="row">
              <Button look="link" onClick={() => onChange(undefined)}>
                Remove {name}
              </Button>
            </div>
          )}
        </>
      )}
    </Labelled>
  );
}

/** A wrapper is no learner until it is given one. */
const standsAlone = ({ properties = {} }: JsonSchema) => !('learner' in properties || 'learners' in properties);

function LearnersField({ value, onChange, ...field }: FieldProps) {
  const { root } = field.context;
  const chosen = (value ?? []) as string[];
  const press = (kind: string) => {
    const changed = chosen.includes(kind) ? chosen.filter((other) => other !== kind) : [...chosen, kind];
    onChange(changed.length > 0 ? changed : undefined);
  };
  const kinds = variantsOf(resolved(root.properties?.learner ?? {}, root))
    .filter(standsAlone)
    .map(kindOf);
  const description =
    'Choose any number. With none, nine common ones are compared. A learner that the study names takes part too.';
  return (
    <div class="wide">
      <Labelled {...field} schema={{ description }}>
        {() => <Toggles label="Learners" names={kinds} isOn={(kind) => chosen.includes(kind)} onPress={press} />}
      </Labelled>
    </div>
  );
}

/** The options that a plain box would not serve, by their paths. */
export const OWN_FIELDS: FormContext['ownFields'] = new Map([
  ['features', FeaturesBox],
  ['signals', FileField],
  ['weights', FileField],
  ['data.sectors', FileField],
  ['learners', LearnersField],
  ['space', SpaceFields],
]);
