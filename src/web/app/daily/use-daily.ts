import { useEffect, useState } from 'preact/hooks';
import { isSameSetting } from '../../../report/app/account.ts';
import type { DailySettings, DailyState, RefreshKind } from '../../../report/app/daily-types.ts';
import { useEvent } from '../../parts/hooks.ts';
import { pageLink, pathOf, post, useAction, usePolled } from '../api.ts';
import { useSaving } from './use-saving.ts';

/** A page that is left open must notice a market close. */
const RECHECK_MS = 60_000;

export const stockLinks = (id: string, symbols: readonly string[]) => (symbol: string) =>
  symbols.includes(symbol) ? pageLink('runs', id, 'stocks', symbol) : undefined;

/** What the server remembers of a run's daily use, under any changes that it has yet to confirm. */
export function useDaily(id: string) {
  const polled = usePolled<DailyState>(pathOf('runs', id, 'daily'), ({ job }) => job?.state === 'running');
  const { value, askAgain } = polled;
  const [edits, setEdits] = useState<Partial<DailySettings>>({});
  const { save, saveError } = useSaving<DailySettings>(pathOf('results', id, 'settings'));
  const action = useAction();

  useEvent(window, 'focus', askAgain);
  useEvent(document, 'visibilitychange', askAgain);
  useEffect(() => {
    const timer = setInterval(askAgain, RECHECK_MS);
    return () => clearInterval(timer);
  }, []);

  const change = async (changes: Partial<DailySettings>) => {
    setEdits((before) => ({ ...before, ...changes }));
    if (await save(changes)) askAgain();
  };
  useEffect(() => {
    const isUnconfirmed = ([name, edit]: [string, unknown]) =>
      !isSameSetting(edit, value?.settings[name as keyof DailySettings]);
    setEdits((before) => Object.fromEntries(Object.entries(before).filter(isUnconfirmed)));
  }, [value]);

  const start = (kind: RefreshKind) =>
    action.act(async () => (await save()) && post(pathOf('runs', id, kind)).finally(askAgain));
  return {
    state: value && { ...value, settings: { ...value.settings, ...edits } },
    error: saveError ?? action.error ?? polled.error,
    isBusy: action.isBusy || value?.job?.state === 'running',
    ...{ change, start, askAgain },
  };
}

export type Daily = ReturnType<typeof useDaily>;
