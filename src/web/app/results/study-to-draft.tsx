// Fills the set-up form from a run, or from a study.yaml that is dropped among the prices.

import { useEffect } from 'preact/hooks';
import { someOf } from '../../../core/words.ts';
import type { Options, StudyToEdit, Upload } from '../../../report/api-types.ts';
import { withOption } from '../../../report/option-schema.ts';
import { READING_OPTIONS } from '../../../report/wording.ts';
import { useLoaded } from '../../parts/hooks.ts';
import { Button, Callout, Loaded } from '../../parts/layout.tsx';
import { get, pageLink, pathOf } from '../api.ts';
import { type Draft, type DraftProps, type Prices, pricesOf, useDraft } from '../draft.ts';

const isStudyFile = ({ name }: Upload) => /\.ya?ml$/i.test(name);
const NO_PRICES: Prices = { tickers: [], files: [] };

/** `standIns` serve if the study names no prices that the app can read. */
function draftOf({ config, missing, ...own }: StudyToEdit, source: string, standIns: Prices): Partial<Draft> {
  const entries = Object.entries((config.data ?? {}) as Options);
  const isReading = ([name]: [string, unknown]) => name === 'files' || READING_OPTIONS.includes(name);
  const others = entries.filter((entry) => !isReading(entry));
  const { tickers, files } = pricesOf(own).length > 0 ? own : standIns;
  const lacking = ` The workspace lacks its prices ${someOf(missing)}. Give them, then run it from "Set up".`;
  return {
    ...{ tickers, files, recipe: undefined, recipeOptions: undefined },
    data: Object.fromEntries(entries.filter(isReading)),
    config: withOption(config, 'data', others.length > 0 ? Object.fromEntries(others) : undefined) ?? {},
    origin: {
      text: `The set-up was filled in from ${source}.${missing.length > 0 ? lacking : ''}`,
      tone: missing.length > 0 ? 'warning' : 'muted',
    },
  };
}

const nextPage = (filled: Partial<Draft>) =>
  pricesOf({ ...NO_PRICES, ...filled }).length > 0 ? pageLink('setup') : pageLink();

export function useDraftFromStudies() {
  const [draft, change] = useDraft();
  const changeOrFill = async (changes: Partial<Draft>) => {
    const file = changes.files?.findLast(isStudyFile);
    if (!file) return change(changes);
    const prices = { tickers: draft.tickers, files: changes.files?.filter((one) => !isStudyFile(one)) ?? [] };
    try {
      const study = await get<StudyToEdit>(`uploads/study?path=${encodeURIComponent(file.path)}`);
      const filled = draftOf(study, file.name, prices);
      change(filled);
      setTimeout(() => location.assign(nextPage(filled)));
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
      {origin.text}{' '}
      <Button look="link" onClick={() => change({ origin: undefined })}>
        Dismiss
      </Button>
    </Callout>
  );
}

export function RerunPage({ id }: { id: string }) {
  const [draft, change] = useDraft();
  const loading = useLoaded(async () => {
    change(draftOf(await get<StudyToEdit>(pathOf('runs', id, 'study')), id, NO_PRICES));
    return true;
  }, [id]);
  useEffect(() => {
    if (loading.value) location.replace(nextPage(draft));
  }, [loading.value]);
  return <Loaded from={loading}>{() => null}</Loaded>;
}
