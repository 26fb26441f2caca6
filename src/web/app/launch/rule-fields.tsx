import { whole } from '../../../core/format.ts';
import { counted, someOf } from '../../../core/words.ts';
import type { Options } from '../../../report/api-types.ts';
import { withOption } from '../../../report/option-schema.ts';
import { MAX_CANDIDATES } from '../../../search/sweep/grid.ts';
import { type FieldProps, Fields, Labelled } from '../../forms/fields.tsx';
import { Button } from '../../parts/layout.tsx';
import { FormulaBox } from './formula-box.tsx';
import { readRule, type SweepTexts, sweepValues } from './formula-faults.ts';

interface RuleValues {
  readonly rule?: string;
  readonly exit?: string;
  readonly sweep?: SweepTexts;
}

const EXAMPLES: Readonly<Record<string, RuleValues>> = {
  'A crossover': { rule: 'sma(close, 50) > sma(close, 200)' },
  'A dip, with an exit': { rule: 'rsi(close, 14) < 30', exit: 'rsi(close, 14) > 60' },
  'A sweep': { rule: 'sma(close, fast) > sma(close, slow)', sweep: { fast: '10, 20, 50', slow: '100..200:50' } },
};

const BOXES = {
  rule: {
    placeholder: 'A formula',
    description:
      'Buy at each close where it is true, and sell where it is false. It may read open, high, low, close and volume. Write a name in place of a number to try many values.',
  },
  exit: { placeholder: 'None', description: 'Optional. Sell where this is true, in place of where the rule is false.' },
};
const BOX_NAMES = ['rule', 'exit'] as const;

/** All that can be told of a rule, its exit and its sweep with no prices. */
export function examineRule(values: RuleValues, columns?: readonly string[]) {
  const { sweep = {} } = values;
  const [rule, exit] = BOX_NAMES.map((name) => readRule(values[name] ?? '', sweep, columns));
  const faults = { rule: rule.fault, exit: exit.fault };
  const swept = [...new Set([...rule.names, ...exit.names])].map((name) => {
    const typed = Object.hasOwn(sweep, name) ? sweep[name] : '';
    return { name, typed, ...sweepValues(name, typed) };
  });
  const count = swept.reduce((product, { values }) => product * values.length, 1);
  const problems = [
    ...BOX_NAMES.map((name) => faults[name] && `${name}: ${faults[name].reason}`),
    ...swept.map(
      ({ name, values, problem = `"${name}" is no column of your prices, so give the numbers to try for it.` }) =>
        values.length === 0 && `sweep.${name}: ${problem}`,
    ),
    count > MAX_CANDIDATES &&
      `sweep: ${whole(count)} combinations are past the limit of ${whole(MAX_CANDIDATES)}. Use fewer values or a larger step.`,
  ];
  return { faults, swept, count, problems: problems.filter((text) => typeof text === 'string') };
}

export function RuleFields({ context, value = {}, onChange }: FieldProps<Options>) {
  const values = value as RuleValues;
  const { faults, swept, count } = examineRule(values, context.columns);
  const setSweep = (name: string, typed: string) => onChange({ ...value, sweep: { ...values.sweep, [name]: typed } });
  return (
    <>
      {BOX_NAMES.map((name) => (
        <FormulaBox
          key={name}
          context={context}
          path={[name]}
          schema={BOXES[name]}
          placeholder={BOXES[name].placeholder}
          text={values[name] ?? ''}
          fault={faults[name]}
          onType={(text) => onChange(withOption(value, name, text || undefined))}
          onSweep={(free) => setSweep(free, '')}
        />
      ))}
      {!values.rule && (
        <div class="row wide">
          <span class="muted">Or start from</span>
          {Object.entries(EXAMPLES).map(([title, example]) => (
            <Button key={title} onClick={() => onChange({ ...value, exit: undefined, ...example })}>
              {title}
            </Button>
          ))}
        </div>
      )}
      {swept.length > 0 && (
        <fieldset>
          <legend>
            <b>Sweep</b> {count > 0 && `${counted(count, 'combination')}. `}
            The best on the earlier prices is judged on the later ones.
          </legend>
          <div class="fields">
            {swept.map(({ name, typed, values: numbers }) => (
              <Labelled
                key={name}
                context={context}
                path={['sweep', name]}
                label={`Values of ${name}`}
                schema={{
                  description:
                    numbers.length > 0
                      ? `${counted(numbers.length, 'value')}: ${someOf(numbers.map(String))}.`
                      : 'A list, as in 5, 10, 20, or a range and its step, as in 50..200:10.',
                }}
              >
                {(attributes) => (
                  <input
                    {...attributes}
                    autocomplete="off"
                    value={typed}
                    onInput={(event) => setSweep(name, event.currentTarget.value)}
                  />
                )}
              </Labelled>
            ))}
            <Fields context={context} path={[]} schema={context.root} names={['finalShare']} {...{ value, onChange }} />
          </div>
        </fieldset>
      )}
    </>
  );
}
