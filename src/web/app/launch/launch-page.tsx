import { useEffect, useState } from 'preact/hooks';
import type { Choices, JsonSchema, Options } from '../../../report/api-types.ts';
import { titleOf } from '../../../report/option-schema.ts';
import { Cards, type FormCard } from '../../forms/cards.tsx';
import { useSessionState } from '../../parts/hooks.ts';
import { Empty, PageTitle } from '../../parts/layout.tsx';
import { pageLink } from '../api.ts';
import { type DraftProps, defaultRequest, pricesOf, requestOf } from '../draft.ts';
import { useInspection } from '../inspection.tsx';
import { Steps } from '../progress.tsx';
import { JOB_FORMS, type JobForm } from './job-forms.ts';
import { JobTabs } from './job-links.tsx';
import { OWN_FIELDS } from './own-fields.tsx';
import { RunPanel, useProblems } from './run-panel.tsx';

/** One schema for all that a form shows: the study's options, its command's, and its own. */
function rootOf({ schema, commands }: Choices, form: JobForm): JsonSchema {
  const root = { ...schema, properties: { ...schema.properties, ...commands[form.command]?.properties } };
  return { ...root, properties: { ...root.properties, ...form.fields?.(root) } };
}

function studyInWords(config: Options): string {
  const changed = Object.keys(config).map((name) => titleOf(name).toLowerCase());
  return changed.length > 0 ? `The study, with your own ${changed.join(', ')}` : 'The study, with its defaults';
}

/** So that a change is never hidden, a fold opens if one of its cards holds any. */
const holdAny = (cards: readonly FormCard[], values: Options) =>
  cards.some(({ section, names }) => {
    const options = (section ? values[section] : values) as Options | undefined;
    return names.some((name) => options?.[name] !== undefined);
  });

function Launch({ draft, change, choices, name, form }: DraftProps & { name: string; form: JobForm }) {
  const [{ values }, save] = useSessionState(`form ${name}`, { values: {} as Options });
  const [resets, setResets] = useState(0);
  const root = rootOf(choices, form);
  const prices = defaultRequest(draft).config;
  const study = requestOf({ ...draft, recipeOptions: undefined }).config;

  // Which names are columns comes from the prices, and decides what is asked of them next.
  const [columns, setColumns] = useState<readonly string[]>();
  const { problems: known = [], lacks, ...read } = form.read(values, { root, prices, study, columns });
  const request = { command: form.command, form: name, ...read };
  const isWhole = !lacks && known.length === 0;
  const bare = { command: 'backtest', config: { prices: prices.prices, data: read.config.data } } as const;
  const inspection = useInspection(draft, isWhole ? request : bare);
  useEffect(() => setColumns((before) => inspection.value?.columns ?? before), [inspection.value]);

  const { problems: found, ...checking } = useProblems(request, inspection);
  const problems = isWhole ? found : known;
  const context = { root, problems, study, columns, featureSets: choices.featureSets, ownFields: OWN_FIELDS };
  const [cards = [], moreCards = [], studyCards = []] = [form.cards, form.moreCards, form.studyCards].map((of) =>
    of?.(values),
  );
  const [startsOpen] = useState(holdAny(moreCards, values));
  const setValues = (changed: Options = {}) =>
    save({ values: (form.settle ? form.settle(changed, values) : changed) ?? {} });
  const reset = () => {
    save({ values: {} });
    setResets(resets + 1);
  };
  const studyForm = (
    <Cards cards={studyCards} context={context} value={draft.config} onChange={(config = {}) => change({ config })} />
  );
  const lacksPrices = pricesOf(draft).length === 0 && (
    <p>
      <a href={pageLink()}>Add prices</a> first.
    </p>
  );
  return (
    <>
      <Steps current="Set up" />
      <PageTitle title={form.title} text={form.text}>
        <a class="button" href={pageLink()}>
          Back to prices
        </a>
      </PageTitle>
      <JobTabs current={name} />
      <div class="with-side">
        <div class="grid" key={resets}>
          <Cards cards={cards} context={context} value={values} onChange={setValues} />
          {moreCards.length > 0 && (
            <details open={startsOpen}>
              <summary>Costs and other options</summary>
              <div class="grid">
                <Cards cards={moreCards} context={context} value={values} onChange={setValues} />
              </div>
            </details>
          )}
          {studyCards.length > 0 && (
            <details>
              <summary>{studyInWords(draft.config)}</summary>
              <div class="grid">{studyForm}</div>
            </details>
          )}
        </div>
        <RunPanel
          {...checking}
          prices={draft}
          request={request}
          context={context}
          values={{ ...draft.config, ...values }}
          lacks={lacksPrices || lacks}
          action={form.action}
          onReset={Object.keys(values).length > 0 ? reset : undefined}
        />
      </div>
    </>
  );
}

export function LaunchPage({ name = '', ...props }: DraftProps & { name?: string }) {
  const form = JOB_FORMS.get(name);
  return form ? <Launch key={name} name={name} form={form} {...props} /> : <Empty>There is no such page.</Empty>;
}
