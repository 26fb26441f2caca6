import type { Options } from '../../../report/api-types.ts';
import { withOption } from '../../../report/option-schema.ts';
import { type FieldProps, Labelled } from '../../forms/fields.tsx';
import { Button } from '../../parts/layout.tsx';
import { nameOf, readSpace, tunablePaths } from './typed-space.ts';

function helpFor({ schema, text, problem }: ReturnType<typeof readSpace>[number]): string {
  const reading = problem
    ? schema.enum && `Any of ${schema.enum.join(', ')}.`
    : `Read as ${text.replaceAll(',', ', ')}.`;
  return [reading, schema.description].filter(Boolean).join(' ');
}

export function SpaceFields({ context, value, onChange }: FieldProps) {
  const { root, study = {} } = context;
  const set = (path: string, typed?: string) => onChange(withOption(value as Options, path, typed));
  const dimensions = readSpace(value, root, study);
  const unused = tunablePaths(root, study).filter((path) => !dimensions.some((one) => one.path === path));
  return (
    <>
      {dimensions.map((one) => (
        <div key={one.path} class="wide">
          <Labelled
            context={context}
            path={['space', one.path]}
            label={nameOf(one.path)}
            schema={{ description: helpFor(one) }}
          >
            {(attributes) => (
              <div class="row">
                <input
                  {...attributes}
                  autocomplete="off"
                  value={one.typed}
                  onInput={(event) => set(one.path, event.currentTarget.value)}
                />
                <Button look="link" label={`Remove ${nameOf(one.path)}`} onClick={() => set(one.path)}>
                  Remove
                </Button>
              </div>
            )}
          </Labelled>
        </div>
      ))}
      <div class="wide">
        <Labelled
          context={context}
          path={['space']}
          label="Add an option to try"
          schema={{
            description:
              'Give it a list, as in 5, 10, 20, or a range, as in 2%..20% or 5..500:log. With none, the usual options are tried. To tune a learner of your choice, first choose it in the study.',
          }}
        >
          {(attributes) => (
            <select {...attributes} value="" onChange={(event) => set(event.currentTarget.value, '')}>
              <option value="">Choose…</option>
              {unused.map((path) => (
                <option key={path} value={path}>
                  {nameOf(path)}
                </option>
              ))}
            </select>
          )}
        </Labelled>
      </div>
    </>
  );
}
