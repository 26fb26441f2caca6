import type { ComponentChildren, ComponentType } from 'preact';
import { useId, useRef } from 'preact/hooks';
import type { JsonSchema, Options } from '../../report/api-types.ts';
import {
  defaultKind,
  kindOf,
  numberReading,
  optionIn,
  resolved,
  titleOf,
  variantsOf,
  withTypedOption,
} from '../../report/option-schema.ts';
import { Control, Select } from './controls.tsx';

/** Options that the study fills in, and the form leaves out. */
const HIDDEN = ['kind', 'task'];
/** A section with more options than this folds the rest away. */
const MAX_SHOWN = 3;

export interface FormContext {
  /** Holds the definitions that schemas refer to. */
  readonly root: JsonSchema;
  /** Each opens with its option's path, as in "label.horizon: ...". */
  readonly problems: readonly string[];
  /** Fields that take the place of the schema's, by path. They may need what follows. */
  readonly ownFields?: ReadonlyMap<string, ComponentType<FieldProps>>;
  readonly study?: Options;
  readonly featureSets?: readonly string[];
  /** What a formula may name besides the bars. */
  readonly columns?: readonly string[];
}

export interface FieldProps<Value = unknown> {
  readonly context: FormContext;
  readonly path: readonly string[];
  readonly schema: JsonSchema;
  readonly value: Value | undefined;
  readonly onChange: (value: Value | undefined) => void;
}

/** A description that names another option does so by its label. */
const helpOf = ({ description }: JsonSchema) =>
  description?.replace(/`([a-z]+[A-Z]\w*)`/g, (_, name) => `"${titleOf(name)}"`).replaceAll('`', '');

export function Labelled({
  context,
  path,
  schema,
  label,
  children,
}: Omit<FieldProps, 'value' | 'onChange'> & { label?: string; children: (attributes: object) => ComponentChildren }) {
  const id = useId();
  const opening = `${path.join('.')}: `;
  const problem = context.problems
    .map((text) => text.replace('.kind: ', ': '))
    .find((text) => text.startsWith(opening))
    ?.slice(opening.length);
  const name = path[path.length - 1];
  return (
    <div class="field">
      <label for={id}>{label ?? (name === 'learner' && path.length > 1 ? 'Inner learner' : titleOf(name))}</label>
      {children({ id, name: path.join('.'), 'aria-describedby': `${id}-help`, 'aria-invalid': problem !== undefined })}
      <small id={`${id}-help`}>
        {problem && <b class="bad">{problem} </b>}
        {helpOf(schema)}
      </small>
    </div>
  );
}

/** One of several kinds, then the options of that kind. */
function Choice(props: FieldProps<Options | string>) {
  const { context, path, schema, onChange } = props;
  const value = typeof props.value === 'string' ? { kind: props.value } : props.value;
  const defaultName = defaultKind(schema);
  const kind = (value?.kind as string | undefined) ?? defaultName;
  const variants = variantsOf(schema);
  const variantOf = (name?: string) => variants.find((one) => kindOf(one) === name);
  const variant = variantOf(kind);
  // What was typed goes to each kind that has such an option, and waits for those that come later.
  const setAside = useRef<Options>({});
  const choose = (name = defaultName) => {
    const isIn = (one?: JsonSchema) => (option: string) => option in (one?.properties ?? {});
    const earlier = Object.entries(setAside.current).filter(([option]) => !isIn(variant)(option));
    setAside.current = { ...Object.fromEntries(earlier), ...value, kind: name };
    const kept = Object.entries(setAside.current).filter(([option]) => isIn(variantOf(name))(option));
    onChange(kept.length > (name === defaultName ? 1 : 0) ? Object.fromEntries(kept) : undefined);
  };
  const description = variant?.description ?? variant?.properties?.kind.description ?? schema.description;
  return (
    <>
      <Labelled context={context} path={path} schema={{ description }}>
        {(attributes) => (
          <Select
            attributes={attributes}
            names={variants.map(kindOf)}
            defaultName={defaultName}
            value={kind}
            onChange={choose}
          />
        )}
      </Labelled>
      {variant && (
        <Fields
          key={kind}
          {...props}
          schema={variant}
          value={value}
          onChange={(changed) => onChange({ kind, ...changed })}
        />
      )}
    </>
  );
}

/** A group of options gets a heading, unless it comes first and so stands under its card's. */
function Field(props: FieldProps & { isFirst: boolean }) {
  const schema = resolved(props.schema, props.context.root);
  const Own = props.context.ownFields?.get(props.path.join('.'));
  if (Own) return <Own {...props} schema={schema} />;
  const nested = { ...props, schema } as FieldProps<Options>;
  const isChoice = variantsOf(schema).length > 0;
  if (isChoice || schema.properties) {
    const fields = isChoice ? <Choice {...(nested as FieldProps<Options | string>)} /> : <Fields {...nested} />;
    return props.isFirst ? (
      fields
    ) : (
      <fieldset>
        <legend>
          <b>{titleOf(props.path[props.path.length - 1])}</b> {!isChoice && helpOf(schema)}
        </legend>
        <div class="fields">{fields}</div>
      </fieldset>
    );
  }
  // A box words its own question about a number.
  const isAsking = typeof props.value === 'string' && numberReading(props.value, schema)?.problem;
  return (
    <Labelled {...props} schema={schema} {...(isAsking && { context: { ...props.context, problems: [] } })}>
      {(attributes) => <Control {...props} schema={schema} attributes={attributes} />}
    </Labelled>
  );
}

interface FieldsProps extends FieldProps<Options> {
  /** Default: all. */
  readonly names?: readonly string[];
  /** How many show before the rest are folded. */
  readonly shown?: number;
  /** What the folded ones are called. */
  readonly more?: string;
}

/** A form for an object's options. It holds only what the user changed; the defaults show as placeholders. */
export function Fields({
  context,
  path,
  schema,
  value,
  onChange,
  names = Object.keys(schema.properties ?? {}),
  shown = MAX_SHOWN,
  more = `More ${titleOf(path.at(-1) ?? '').toLowerCase()} options`,
}: FieldsProps) {
  const fields = names
    .filter((name) => !HIDDEN.includes(name) && !(name === 'seed' && path.length > 0))
    .map((name, i) => (
      <Field
        key={name}
        isFirst={i === 0}
        context={context}
        path={[...path, name]}
        schema={optionIn(schema, value, name)}
        value={value?.[name]}
        onChange={(changed) => onChange(withTypedOption(schema, value, name, changed))}
      />
    ));
  if (fields.length <= shown + 1) return <>{fields}</>;
  return (
    <>
      {fields.slice(0, shown)}
      <details>
        <summary>{more}</summary>
        <div class="fields">{fields.slice(shown)}</div>
      </details>
    </>
  );
}
