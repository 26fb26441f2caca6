import { useEffect, useState } from 'preact/hooks';
import type { History, HistoryEntry } from '../../../report/api-types.ts';
import { useLoaded } from '../../parts/hooks.ts';
import { Button, Callout, Empty, Loaded, PageSection, PageTitle } from '../../parts/layout.tsx';
import { get, pageLink } from '../api.ts';
import { differencesInWords, nameOf } from '../results/result-actions.tsx';
import { DailyPanel } from './live-tab.tsx';
import { useDaily } from './use-daily.ts';

export const followedIn = ({ entries }: History) =>
  entries.filter(({ isFollowed, canFollow }) => isFollowed && canFollow);

function Followed({ entry, presses }: { entry: HistoryEntry; presses: number }) {
  const { id, name, title } = entry;
  const daily = useDaily(id);
  useEffect(() => {
    if (presses > 0 && !daily.isBusy) daily.start('signals');
  }, [presses]);
  const about = (
    <>
      {name && `${title}. `}
      {differencesInWords(entry)} <a href={pageLink('runs', id)}>Open its test</a>
    </>
  );
  return (
    <PageSection title={nameOf(entry)} text={about}>
      <DailyPanel id={id} daily={daily} />
    </PageSection>
  );
}

function Studies({ history }: { history: History }) {
  const [presses, setPresses] = useState(0);
  const followed = followedIn(history);
  return (
    <>
      <PageTitle title="Today" text="The studies that you follow. Refresh them after each close.">
        {followed.length > 1 && (
          <Button look="primary" onClick={() => setPresses(presses + 1)}>
            Refresh all
          </Button>
        )}
      </PageTitle>
      {history.entries
        .filter(({ problem, isFollowed }) => problem && isFollowed)
        .map(({ id, problem }) => (
          <Callout key={id} tone="bad" title={`${id} cannot be opened`}>
            {problem}
          </Callout>
        ))}
      {followed.map((entry) => (
        <Followed key={entry.id} entry={entry} presses={presses} />
      ))}
      {followed.length === 0 && (
        <Empty>
          You follow no study yet. <a href={pageLink()}>Run one</a> or open one from{' '}
          <a href={pageLink('history')}>History</a>, then press Follow.
        </Empty>
      )}
    </>
  );
}

export function TodayPage() {
  const loading = useLoaded(() => get<History>('history'), []);
  return <Loaded from={loading}>{(history) => <Studies history={history} />}</Loaded>;
}
