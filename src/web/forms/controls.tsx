import { useState } from 'preact/hooks';
import type { JsonSchema } from '../../report/api-types.ts';
import { asTyped, isSame, readTyped, takesDate } from '../../report/option-schema.ts';
import { TextBox } from './text-box.tsx';

interface ControlProps<Value = unknown> {
  /** The `id` and ARIA attributes that tie the control to its label and help text. */
  readonly attributes: object;
  readonly schema: JsonSchema;
  readonly value: Value | undefined;
  /** Undefined stands for the default. */
  readonly onChange: (value: Value | undefined) => void;
}

interface SelectProps extends Omit<ControlProps<string>, 'schema'> {
  readonly names: readonly string[];
  readonly defaultName?: string;
}

export function Select({ attributes, names, defaultName, value, onChange }: SelectProps) {
  return (
    <select
      {...attributes}
      value={value ?? defaultName ?? ''}
      onChange={({ currentTarget: { value: name } }) => onChange(name === (defaultName ?? '') ? undefined : name)}
    >
      {defaultName === undefined && <option value="">default</option>}
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function Input({ attributes, schema, value, onChange }: ControlProps) {
  const [typed, setTyped] = useState('');
  const type = (text: string) => {
    setTyped(text);
    onChange(readTyped(text, schema));
  };
  const placeholder =
    asTyped(schema.default, schema).replace('{}', '') || (takesDate(schema) ? 'yyyy-mm-dd' : 'default');
  const text = isSame(readTyped(typed, schema), value) ? typed : asTyped(value, schema);
  return <TextBox attributes={{ ...attributes, placeholder }} schema={schema} text={text} onType={type} />;
}

export function Control(props: ControlProps) {
  const { attributes, schema, value, onChange } = props;
  if (schema.enum)
    return (
      <Select
        attributes={attributes}
        names={schema.enum}
        defaultName={schema.default as string}
        value={value as string}
        onChange={onChange}
      />
    );
  if (schema.type !== 'boolean') return <Input {...props} />;
  const asWord = (flag: unknown) => ({ true: 'yes', false: 'no' })[String(flag)];
  return (
    <Select
      attributes={attributes}
      names={['yes', 'no']}
      defaultName={asWord(schema.default)}
      value={asWord(value)}
      onChange={(word) => onChange(word && word === 'yes')}
    />
  );
}
