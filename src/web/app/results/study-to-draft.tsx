// Fills the set-up form from a run, or from a study.yaml that is dropped among the prices.

import { someOf } from '../../../core/words.ts';
import type { Options, StudyToEdit, Upload } from '../../../report/api-types.ts';
import { asTyped, withOption } from '../../../report/option-schema.ts';
import { READING_OPTIONS } from '../../../report/wording.ts';
import type { SweepConfig } from '../../../study/sweep-options.ts';
import { useLoaded, writeSession } from '../../parts/hooks.ts';
import { Button, Callout, Loaded } from '../../parts/layout.tsx';
import { get, pageLink, pathOf } from '../api.ts';
import { type Draft, type DraftProps, type Prices, pricesOf, useDraft } from '../draft.ts';

const isStudyFile = ({ name }: Upload) => /\.ya?ml$/i.test(name);
const NO_PRICES: Prices = { tickers: [], files: [] };

/** The rule's form has a box of text for each name that is swept. */
function sweepAsTyped(sweep: SweepConfig): Options {
  const typed = (values: SweepConfig[string]) => {
    if (typeof values !== 'object' || Array.isArray(values)) return asTyped(values);
    return `${values.from}..${values.to}${values.step ? `:${values.step}` : ''}`;
  };
  return Object.fromEntries(Object.entries(sweep).map(([name, values]) => [name.toLowerCase(), typed(values)]));
}

/** Fills in the study's form, and gives the page to go on to. `standIns` serve if none of its prices can be read. */
function fillIn(study: StudyToEdit, source: string, standIns: Prices, change: DraftProps['change']): string {
  const { form, missing } = study;
  const entries = Object.entries((study.config.data ?? {}) as Options);
  const isReading = ([name]: [string, unknown]) => name === 'files' || READING_OPTIONS.includes(name);
  const others = entries.filter((entry) => !isReading(entry));
  const config = withOption(study.config, 'data', others.length > 0 ? Object.fromEntries(others) : undefined) ?? {};
  const { tickers, files } = pricesOf(study).length > 0 ? study : standIns;
  const lacking = ` The workspace lacks its prices ${someOf(missing)}. Give them, then run it from its form.`;
  const sweep = config.sweep ? sweepAsTyped(config.sweep as SweepConfig) : undefined;
  if (form) writeSession(`form ${form}`, { values: { ...config, sweep } });
  change({
    ...{ tickers, files, data: Object.fromEntries(entries.filter(isReading)) },
    ...(!form && { config, recipe: undefined, recipeOptions: undefined }),
    origin: {
      text: `The form was filled in from "${source}".${missing.length > 0 ? lacking : ''}`,
      tone: missing.length > 0 ? 'warning' : 'muted',
      link: pageLink('setup', ...(form ? [form] : [])),
    },
  });
  return tickers.length + files.length > 0 ? pageLink('setup', ...(form ? [form] : [])) : pageLink();
}

export function useDraftFromStudies() {
  const [draft, change] = useDraft();
  const changeOrFill = async (changes: Partial<Draft>) => {
    const file = changes.files?.findLast(isStudyFile);
    if (!file) return change(changes);
    const prices = { tickers: draft.tickers, files: changes.files?.filter((one) => !isStudyFile(one)) ?? [] };
    try {
      const study = await get<StudyToEdit>(`uploads/study?path=${encodeURIComponent(file.path)}`);
      location.assign(fillIn(study, file.name, prices, change));
    } catch (error) {
      change({ ...prices, origin: { text: (error as Error).message, tone: 'bad' } });
    }
  };
  return [draft, changeOrFill] as const;
}

export function DraftOrigin({ draft: { origin }, change }: Omit<DraftProps, 'choices'>) {
  if (!origin) return null;
  return (
    <Callout tone={origin.tone}>
      {origin.text} {origin.link && origin.link !== location.hash && <a href={origin.link}>Open the form</a>}{' '}
      <Button look="link" onClick={() => change({ origin: undefined })}>
        Dismiss
      </Button>
    </Callout>
  );
}

export function RerunPage({ id }: { id: string }) {
  const [, change] = useDraft();
  const loading = useLoaded(async () => {
    const study = await get<StudyToEdit>(pathOf('runs', id, 'study'));
    location.replace(fillIn(study, id, NO_PRICES, change));
  }, [id]);
  return <Loaded from={loading}>{() => null}</Loaded>;
}
