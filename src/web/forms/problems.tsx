import type { Options } from '../../report/api-types.ts';
import { numberReading, optionAt, titleOf } from '../../report/option-schema.ts';
import { Button, Callout } from '../parts/layout.tsx';
import type { FormContext } from './fields.tsx';

const OPENS_WITH_PATH = /^([a-z][\w.]*?)(?:\.kind)?: (.*)$/s;

/** Unfolds the field at a path, or the first one under it, and puts the cursor there. */
function goToField(path: string): void {
  const field = document.querySelector<HTMLElement>(`[name="${path}"], [name^="${path}."]`);
  for (let fold = field?.closest('details'); fold; fold = fold.parentElement?.closest('details')) fold.open = true;
  field?.focus({ preventScroll: true });
  field?.scrollIntoView({ block: 'center' });
}

function Problem({ text, context, config }: { text: string; context: FormContext; config: Options }) {
  const [, path, message] = OPENS_WITH_PATH.exec(text) ?? [];
  const names = path?.split('.') ?? [];
  if (!context.root.properties?.[names[0]]) return <p>{text}</p>;
  const { schema, value } = optionAt(context.root, config, names);
  const question = typeof value === 'string' && numberReading(value, schema)?.problem;
  return (
    <p>
      <Button look="link" onClick={() => goToField(path)}>
        {titleOf(names.findLast((name) => !/^\d/.test(name)) as string)}
      </Button>
      : {question || message}
    </p>
  );
}

/** What stops a form from being run, each led by a link to its field. */
export function Problems(props: { context: FormContext; config: Options }) {
  const { problems } = props.context;
  if (problems.length === 0) return null;
  return (
    <Callout tone="bad" title="Mend this first">
      {problems.map((text) => (
        <Problem key={text} text={text} {...props} />
      ))}
    </Callout>
  );
}
