import type { ComponentType } from 'preact';
import type { Options } from '../../report/api-types.ts';
import { optionAt, withOption } from '../../report/option-schema.ts';
import { Card } from '../parts/layout.tsx';
import { type FieldProps, Fields } from './fields.tsx';

export interface FormCard {
  readonly title: string;
  readonly note?: string;
  /** The dotted path of the section that holds its options. */
  readonly section?: string;
  readonly names: readonly string[];
  /** It also takes the options of its section that no card of a study names. */
  readonly takesRest?: boolean;
  readonly shown?: number;
  readonly more?: string;
  /** In place of the fields that the schema gives. */
  readonly View?: ComponentType<FieldProps<Options>>;
}

export const TRADING_CARD: FormCard = {
  title: 'How to trade',
  note: 'How the backtest acts on the signals.',
  section: 'trading',
  names: ['strategy', 'sizing', 'stops'],
  shown: 1,
  more: 'Sizing and stops',
};

export const COSTS_CARD: FormCard = {
  title: 'Costs and account',
  note: 'A basis point is 0.01%.',
  section: 'trading',
  names: ['costBps', 'spreadBps', 'commission', 'cash'],
  takesRest: true,
  shown: 4,
  more: 'Fills, borrowing and benchmark',
};

export const STUDY_CARDS: readonly FormCard[] = [
  {
    title: 'What to forecast',
    note: 'A bar is one row of prices, usually a day. Write returns as -0.03 or -3%.',
    names: ['label'],
  },
  {
    title: 'How to learn',
    note: 'The default suits most prices. Every setting you try makes a lucky result likelier.',
    names: ['learner', 'features', 'signal', 'scorer'],
    shown: 1,
    more: 'Features, signal rule and scorer',
  },
  TRADING_CARD,
  COSTS_CARD,
  {
    title: 'How to test',
    note: 'By default each forecast comes from a model that knew only the past.',
    names: ['testFrom', 'validation', 'seed'],
    shown: 1,
    more: 'Folds and seed',
  },
];

const NAMED = STUDY_CARDS.flatMap(({ names }) => names);

const withSection = (
  options: Options | undefined,
  [name, ...rest]: string[],
  section?: Options,
): Options | undefined =>
  name === undefined ? section : withOption(options, name, withSection(options?.[name] as Options, rest, section));

type Props = Omit<FieldProps<Options>, 'path' | 'schema'> & { readonly cards: readonly FormCard[] };

export function Cards({ cards, context, value: config, onChange }: Props) {
  return cards.map(({ title, note, section, names, takesRest, View = Fields, ...folding }) => {
    const path = section?.split('.') ?? [];
    const { schema, value } = optionAt(context.root, config, path);
    const rest = takesRest ? Object.keys(schema.properties ?? {}).filter((name) => !NAMED.includes(name)) : [];
    const fields = { context, path, schema, names: [...names, ...rest], ...folding };
    return (
      <Card key={title} title={title} note={note}>
        <div class="fields">
          <View
            {...fields}
            value={value as Options}
            onChange={(changed) => onChange(withSection(config, path, changed))}
          />
        </div>
      </Card>
    );
  });
}
