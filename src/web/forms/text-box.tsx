import { useId } from 'preact/hooks';
import { inWords } from '../../core/read-number.ts';
import type { JsonSchema } from '../../report/api-types.ts';
import { numberReading, quantityOf } from '../../report/option-schema.ts';
import { Button } from '../parts/layout.tsx';

interface Props {
  readonly schema: JsonSchema;
  readonly text: string;
  readonly onType: (text: string) => void;
}

/** A box that says how it read a number, or asks. Its form cannot be submitted until that is answered. */
export function TextBox({ attributes, schema, text, onType }: Props & { attributes: object }) {
  const { value, problem, choices = [] } = numberReading(text, schema) ?? {};
  const meaning = value !== undefined && inWords(value, quantityOf(schema) ?? {});
  const isSurprising = meaning && meaning !== text.trim() && meaning.replaceAll(',', '') !== text.trim();
  return (
    <>
      <input
        {...attributes}
        {...(problem && { 'aria-invalid': true })}
        ref={(input) => input?.setCustomValidity(problem ?? '')}
        autocomplete="off"
        value={text}
        onInput={(event) => onType(event.currentTarget.value)}
      />
      <small class="reading" aria-live="polite">
        {problem && <b class="bad">{problem}</b>}
        {choices.map((choice) => (
          <Button key={choice} onClick={() => onType(choice)}>
            {choice}
          </Button>
        ))}
        {isSurprising && `Read as ${meaning}.`}
      </small>
    </>
  );
}

/** A labelled box for a number that is kept as it was typed. `readTyped` gives its value. */
export function NumberField({ label, required, ...box }: Props & { label: string; required?: boolean }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <TextBox {...box} attributes={{ id, required }} />
    </div>
  );
}
