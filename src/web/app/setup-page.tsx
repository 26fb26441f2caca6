import { useRef, useState } from 'preact/hooks';
import type { Options, RecipeChoice, StudyRequest } from '../../report/api-types.ts';
import { isSame, withChangesKept } from '../../report/option-schema.ts';
import { Cards, STUDY_CARDS } from '../forms/cards.tsx';
import { Fields } from '../forms/fields.tsx';
import { Card, PageTitle, Toggles } from '../parts/layout.tsx';
import { pageLink } from './api.ts';
import { type DraftProps, defaultRequest, pricesOf, requestOf } from './draft.ts';
import { useInspection } from './inspection.tsx';
import { JobTabs } from './launch/job-links.tsx';
import { OWN_FIELDS } from './launch/own-fields.tsx';
import { RunPanel, useProblems } from './launch/run-panel.tsx';
import { Steps } from './progress.tsx';

const USES = { tradable: 'Signals from its tradable version', replicate: 'Replicate the paper' };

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
  const { prices, data, features, label, learner, testFrom, validation } = config;
  const { cash, costBps, spreadBps, commission, ...trading } = (config.trading ?? {}) as Options;
  return { config: { prices, data, features, label, learner, testFrom, validation, trading } };
}

export function SetupPage(props: DraftProps) {
  const { draft, change, choices } = props;
  const request = requestOf(draft);
  const inspection = useInspection(draft, request.recipe ? defaultRequest(draft) : dependingOnPrices(request));
  const { problems, ...checking } = useProblems(request, inspection);
  const [resets, setResets] = useState(0);
  const recipe = choices.recipes.find(({ name }) => name === draft.recipe);
  const { schema: root, featureSets } = choices;
  const context = { root, problems, featureSets, columns: inspection.value?.columns, ownFields: OWN_FIELDS };
  const lacksPrices = !request.recipe && pricesOf(draft).length === 0;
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
      <JobTabs />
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
            <Cards
              key={`${resets} ${draft.recipe}`}
              cards={STUDY_CARDS}
              context={context}
              value={draft.config}
              onChange={(config = {}) => change({ config })}
            />
          )}
        </div>
        <RunPanel
          {...checking}
          prices={draft}
          request={request}
          context={context}
          values={request.config}
          action="Run this study"
          onReset={reset}
          lacks={
            lacksPrices && (
              <p>
                <a href={pageLink()}>Add prices</a> first, or choose a recipe to replicate.
              </p>
            )
          }
        />
      </div>
    </>
  );
}
