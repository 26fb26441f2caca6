import { useRef, useState } from 'preact/hooks';
import { type FeatureEntry, featureEntries } from '../../../dataset/features/feature-entries.ts';
import type { Span } from '../../../formula/error.ts';
import { isSame } from '../../../report/option-schema.ts';
import { type FieldProps, Labelled } from '../../forms/fields.tsx';
import { Button } from '../../parts/layout.tsx';
import { entriesIn, type Fault, faultInFeatures, replaced } from './formula-faults.ts';
import { FunctionList } from './function-list.tsx';

interface Props extends Omit<FieldProps, 'value' | 'onChange'> {
  readonly text: string;
  readonly onType: (text: string) => void;
  readonly fault?: Fault;
  readonly placeholder: string;
  /** Goes before a function that is inserted right after a word or a call. */
  readonly separator?: string;
  /** Offered for a name that looks like a slip. */
  readonly onSweep?: (name: string) => void;
}

/** A copy of the text that lies under the box, gives it its height and carries the mark. */
function Marked({ text, fault }: Pick<Props, 'text' | 'fault'>) {
  const { start = text.length, end = start } = fault ?? {};
  return (
    <div aria-hidden="true">
      {text.slice(0, start)}
      {fault && <mark>{text.slice(start, end) || ' '}</mark>}
      {`${text.slice(end)}\n`}
    </div>
  );
}

export function FormulaBox({ text, onType, fault, placeholder, separator = ' ', onSweep, context, ...field }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const write = (part: string, span?: Span) => {
    const area = box.current as HTMLTextAreaElement;
    const place = span ?? { start: area.selectionStart, end: area.selectionEnd };
    area.value = replaced(text, place, part);
    area.focus();
    area.setSelectionRange(place.start + part.length, place.start + part.length);
    onType(area.value);
  };
  const insert = (call: string) =>
    write(/[\w)]$/.test(text.slice(0, box.current?.selectionStart)) ? separator + call : call);
  const { fix, freeName } = fault ?? {};
  return (
    <div class="formula">
      <Labelled {...field} context={fault ? { ...context, problems: [] } : context}>
        {(attributes) => (
          <>
            <div class="formula-text">
              <Marked text={text} fault={fault} />
              <textarea
                {...attributes}
                {...(fault && { 'aria-invalid': true })}
                ref={box}
                rows={1}
                spellcheck={false}
                autocapitalize="off"
                autocorrect="off"
                placeholder={placeholder}
                value={text}
                onInput={(event) => onType(event.currentTarget.value)}
              />
            </div>
            <small class="reading" aria-live="polite">
              {fault && <b class="bad">{fault.reason}</b>}
              {fix && <Button onClick={() => write(fix, fault)}>Write {fix}</Button>}
              {freeName && onSweep && <Button onClick={() => onSweep(freeName)}>Try values for {freeName}</Button>}
            </small>
          </>
        )}
      </Labelled>
      <FunctionList onPick={insert} />
    </div>
  );
}

/** A study's features: sets, names and formulas. */
export function FeaturesBox({ value, onChange, ...field }: FieldProps) {
  const { columns, featureSets = [] } = field.context;
  const [typed, setTyped] = useState('');
  const entriesOf = (text: string) => entriesIn(text).map(({ entry }) => entry);
  const type = (text: string) => {
    setTyped(text);
    onChange(entriesOf(text).length > 0 ? entriesOf(text) : undefined);
  };
  const text = isSame(entriesOf(typed), value ?? [])
    ? typed
    : featureEntries((value ?? []) as FeatureEntry[]).join('\n');
  const description = `One to a line, or with commas between. Each is a formula, such as stretch: close / sma(close, 50), or one of these sets: ${featureSets.join(', ')}. List default too, to keep the usual features.`;
  return (
    <FormulaBox
      {...field}
      schema={{ description }}
      text={text}
      onType={type}
      fault={faultInFeatures(text, columns)}
      placeholder="default"
      separator={'\n'}
    />
  );
}
