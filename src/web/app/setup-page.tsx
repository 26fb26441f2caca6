import { useRef, useState } from 'preact/hooks';
import { someOf } from '../../core/words.ts';
import type { CheckedRequest, Options, RecipeChoice, StudyRequest } from '../../report/api-types.ts';
import { isSame, withChangesKept, withOption } from '../../report/option-schema.ts';
import { Code } from '../blocks/blocks.tsx';
import { Fields, type FormContext } from '../forms/fields.tsx';
import { Problems } from '../forms/problems.tsx';
import { useLoaded } from '../parts/hooks.ts';
import { Button, Callout, Card, PageTitle, Toggles } from '../parts/layout.tsx';
import { pageLink, post, useAction } from './api.ts';
import { type Draft, type DraftProps, defaultRequest, pricesOf, requestOf, startJob } from './draft.ts';
import { useInspection } from './inspection.tsx';
import { Steps } from './progress.tsx';

const USES = { tradable: 'Signals from its tradable version', replicate: 'Replicate the paper' };

/** The cards of the form. The last card of a section also takes the options that none names. */
const CARDS: readonly {
  title: string;
  note: string;
  section?: string;
  names: string[];
  shown?: number;
  more?: string;
}[] = [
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
  {
    title: 'How to trade',
    note: 'How the backtest acts on the signals.',
    section: 'trading',
    names: ['strategy', 'sizing', 'stops'],
    shown: 1,
    more: 'Sizing and stops',
  },
  {
    title: 'Costs and account',
    note: 'A basis point is 0.01%.',
    section: 'trading',
    names: ['costBps', 'spreadBps', 'commission', 'cash'],
    shown: 4,
    more: 'Fills, borrowing and benchmark',
  },
  {
    title: 'How to test',
    note: 'By default each forecast comes from a model that knew only the past.',
    names: ['testFrom', 'validation', 'seed'],
    shown: 1,
    more: 'Folds and seed',
  },
];

type FormProps = DraftProps & { readonly context: FormContext };

function StudyForm({ draft: { config }, change, context }: FormProps) {
  const { root } = context;
  const named = CARDS.flatMap(({ names }) => names);
  const setConfig = (changed: Options = {}) => change({ config: changed });
  return CARDS.map(({ title, note, section, names, shown, more }) => {
    const schema = (section && root.properties?.[section]) || root;
    const isLastOfSection = section && CARDS.findLast((card) => card.section === section)?.title === title;
    const rest = isLastOfSection ? Object.keys(schema.properties ?? {}).filter((name) => !named.includes(name)) : [];
    const place = section
      ? {
          path: [section],
          value: config[section] as Options,
          onChange: (changed?: Options) => setConfig(withOption(config, section, changed)),
        }
      : { path: [], value: config, onChange: setConfig };
    return (
      <Card key={title} title={title} note={note}>
        <div class="fields">
          <Fields context={context} schema={schema} names={[...names, ...rest]} shown={shown} more={more} {...place} />
        </div>
      </Card>
    );
  });
}

function RecipeCard({ draft, change, choices, recipe }: DraftProps & { recipe?: RecipeChoice }) {
  const typed = useRef<Record<string, Options>>({});
  if (recipe && draft.recipeOptions) typed.current[recipe.name] = draft.recipeOptions;
  const choose = (name: string) => {
    const chosen = choices.recipes.find((one) => one.name === name);
    const config = withChangesKept(draft.config, recipe?.study ?? {}, chosen?.study ?? {}) as Options | undefined;
    change({ recipe: chosen?.name, config: config ?? {}, recipeOptions: chosen && (typed.current[name] ?? {}) });
  };
  const use = draft.recipeOptions ? USES.replicate : USES.tradable;
  return (
    <Card
      title="Start from"
      note="The default, or a recipe: a published study that can be run as its authors did and as a trader could have."
    >
      <select aria-label="Recipe" value={recipe?.name ?? ''} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">The default study</option>
        {choices.recipes.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
      {recipe && (
        <>
          <p class="note">
            Source: {recipe.source}. It needs {recipe.needs}.{' '}
            {pricesOf(draft).length === 0 && `With no prices of yours, it downloads ${recipe.tickers.join(', ')}.`}
          </p>
          {draft.recipeOptions && !isSame(draft.config, recipe.study) && (
            <p class="note">Your own settings are kept for its tradable version. A replication uses the paper's.</p>
          )}
          <div class="row">
            <Toggles
              label="What to do with the recipe"
              names={Object.values(USES)}
              isOn={(name) => name === use}
              onPress={(name) =>
                change({ recipeOptions: name === USES.replicate ? (typed.current[recipe.name] ?? {}) : undefined })
              }
            />
          </div>
        </>
      )}
    </Card>
  );
}

/** The options that may not suit the prices. A change to any other needs no second look at them. */
function dependingOnPrices({ config }: StudyRequest): StudyRequest {
  const { prices, data, features, label, testFrom, validation } = config;
  const { cash, costBps, spreadBps, commission, ...trading } = (config.trading ?? {}) as Options;
  return { config: { prices, data, features, label, testFrom, validation, trading } };
}

/** The schema's problems or, once there are none, those that show on the prices. */
function useProblems(draft: Draft, request: StudyRequest) {
  const checking = useLoaded(() => post<CheckedRequest>('check', request), [JSON.stringify(request)]);
  const inspection = useInspection(draft, request.recipe ? defaultRequest(draft) : dependingOnPrices(request));
  const { refused = [], obstacle, problems = [] } = (!inspection.isPending && inspection.value) || {};
  const ofPrices = [...refused.map(({ message }) => message), obstacle, inspection.error];
  const found = [...ofPrices, ...(request.recipe ? [] : problems)].filter((text) => text !== undefined);
  return {
    checked: checking.value,
    failure: checking.error,
    problems: checking.value?.problems.length ? checking.value.problems : found,
    isPending: checking.isPending || inspection.isPending,
  };
}

export function SetupPage(props: DraftProps) {
  const { draft, change, choices } = props;
  const request = requestOf(draft);
  const { checked, failure, problems, isPending } = useProblems(draft, request);
  const { isBusy, error = failure, act } = useAction();
  const [resets, setResets] = useState(0);
  const recipe = choices.recipes.find(({ name }) => name === draft.recipe);
  const features = {
    ...choices.schema.properties?.features,
    description: `Formulas, such as close / sma(close, 50), or any of these, with commas between: ${choices.featureSets.join(', ')}.`,
  };
  const context = { root: { ...choices.schema, properties: { ...choices.schema.properties, features } }, problems };
  const names = [...draft.tickers, ...draft.files.map(({ name }) => name)];
  const lacksPrices = !request.recipe && names.length === 0;
  const reset = () => {
    change({ config: {}, recipe: undefined, recipeOptions: undefined });
    setResets(resets + 1);
  };
  return (
    <>
      <Steps current="Set up" />
      <PageTitle title="Set up the study" text="Change only what you want to. An empty box keeps its default.">
        <a class="button" href={pageLink()}>
          Back to prices
        </a>
      </PageTitle>
      <div class="with-side">
        <div class="grid">
          <RecipeCard {...props} recipe={recipe} />
          {recipe && request.recipe ? (
            <Card key={recipe.name} title="The recipe's options">
              <div class="fields">
                <Fields
                  context={context}
                  path={[]}
                  schema={recipe.options}
                  shown={Infinity}
                  value={draft.recipeOptions}
                  onChange={(recipeOptions = {}) => change({ recipeOptions })}
                />
              </div>
            </Card>
          ) : (
            <StudyForm key={`${resets} ${draft.recipe}`} {...props} context={context} />
          )}
        </div>
        <aside class="card">
          {names.length > 0 && <p class="note">Prices: {someOf(names)}</p>}
          {lacksPrices && (
            <Callout tone="warning">
              <a href={pageLink()}>Add prices</a> first, or choose a recipe to replicate.
            </Callout>
          )}
          <Problems context={context} config={request.config} />
          {error && <Callout tone="bad">{error}</Callout>}
          <Button
            look="primary"
            disabled={isBusy || isPending || lacksPrices || problems.length > 0}
            onClick={() => act(() => startJob(request))}
          >
            Run this study
          </Button>
          <Button look="link" onClick={reset}>
            Go back to the defaults
          </Button>
          {checked?.command && (
            <>
              <h3>The same from a terminal</h3>
              {checked.yaml && <p class="note">Save this as study.yaml, then run the command under it.</p>}
              {checked.yaml && <Code code={checked.yaml} />}
              <Code code={checked.command} />
            </>
          )}
        </aside>
      </div>
    </>
  );
}
