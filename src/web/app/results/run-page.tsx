import { useEffect } from 'preact/hooks';
import type { FolderFile, OpenedRun } from '../../../report/api-types.ts';
import type { DailyState } from '../../../report/app/daily-types.ts';
import type { DocumentRecord } from '../../../report/document.ts';
import { readableTimes, stocksInWords } from '../../../report/run-words.ts';
import { DocumentView } from '../../blocks/blocks.tsx';
import { useLoaded } from '../../parts/hooks.ts';
import { Callout, Leaks, Links, Loaded, PageTitle, Waiting } from '../../parts/layout.tsx';
import { runSubtitle, sectionsOf } from '../../run/sections.tsx';
import type { StockSource } from '../../run/stocks.tsx';
import { get, pageLink, pathOf } from '../api.ts';
import { LiveTab } from '../daily/live-tab.tsx';
import { stockLinks, useDaily } from '../daily/use-daily.ts';
import { Downloads, SaveReport } from './downloads.tsx';
import { differencesInWords, type Result, ResultActions, useResult } from './result-actions.tsx';

interface Place {
  readonly id: string;
  readonly tab?: string;
  readonly symbol?: string;
}

/** Says that the signals on a tab are newer than its test. */
function RefreshedNote({ id, state: { refresh, isExpired }, run }: { id: string; state: DailyState; run: OpenedRun }) {
  if (!refresh) return null;
  const { asOf, isCurrent } = refresh.daily;
  const isOld = isExpired || !isCurrent;
  const end = readableTimes(run.record.stocks.map(({ last }) => last).sort()[run.record.stocks.length - 1]);
  return (
    <Callout tone={isOld ? 'warning' : 'muted'}>
      The latest signals here are those refreshed as of {readableTimes(asOf)}
      {isOld && ', and are not current'}. The test and its charts end on {end}.{' '}
      <a href={pageLink('runs', id, 'live')}>{isOld ? 'See why, or refresh them' : 'Refresh them'}</a>
    </Callout>
  );
}

function Run({ id, tab, symbol, run, result }: Place & { run: OpenedRun; result: Result }) {
  const daily = useDaily(id);
  const { state } = daily;
  const { entry } = result;
  const signals = state?.refresh?.daily.signals ?? run.record.signals;
  const record = { ...run.record, signals };
  const symbols = record.stocks.map((stock) => stock.symbol);
  const source: StockSource = {
    symbols,
    chosen: symbol,
    load: (wanted) => get(`${pathOf('runs', id, 'chart')}?symbol=${encodeURIComponent(wanted)}`),
    linkTo: stockLinks(id, symbols),
    dataLink: pageLink('runs', id, 'data'),
    liveLink: entry.canFollow ? pageLink('runs', id, 'live') : undefined,
  };
  const tabs = [
    ...sectionsOf(record).map(({ View, ...section }) => ({
      ...section,
      content: <View view={{ ...run, record }} source={source} />,
    })),
    ...(source.liveLink ? [{ id: 'live', title: 'Live', content: <LiveTab id={id} daily={daily} /> }] : []),
    { id: 'downloads', title: 'Downloads', content: <Downloads id={id} files={run.files} /> },
  ];
  const current = tabs.find((one) => one.id === tab) ?? tabs[0];
  // A first refresh follows the run.
  useEffect(() => void (state?.job?.state === 'done' && result.reload()), [state?.job?.state]);
  // Otherwise the run's own signals would show first, as if they were the latest.
  if (!state && !daily.error) return <Waiting>Loading…</Waiting>;
  return (
    <>
      <PageTitle
        title={entry.name || stocksInWords(record.stocks)}
        text={`${entry.name ? `${stocksInWords(record.stocks)}. ` : ''}${runSubtitle(record)} ${differencesInWords(entry)}`}
      />
      <ResultActions {...result}>
        <SaveReport id={id} />
      </ResultActions>
      <Leaks leaks={record.leaks} />
      <Links
        look="tabs"
        label="Results"
        links={tabs.map((one) => ({
          href: pageLink('runs', id, one.id),
          title: one.title,
          isCurrent: one === current,
        }))}
      />
      {state && ['verdict', 'stocks'].includes(current.id) && <RefreshedNote id={id} state={state} run={run} />}
      {current.content}
    </>
  );
}

export function RunPage(place: Place) {
  const loading = useLoaded(() => get<OpenedRun>(pathOf('runs', place.id)), [place.id]);
  const result = useResult(place.id);
  return (
    <Loaded from={loading}>
      {(run) => <Loaded from={result}>{(loaded) => <Run {...place} run={run} result={loaded} />}</Loaded>}
    </Loaded>
  );
}

export function DocumentPage({ id }: { id: string }) {
  const loading = useLoaded(() => get<DocumentRecord & { files: FolderFile[] }>(pathOf('documents', id)), [id]);
  const { value: result } = useResult(id);
  return (
    <Loaded from={loading}>
      {({ document, files }) => (
        <>
          <DocumentView document={{ ...document, title: result?.entry.name || document.title }}>
            <SaveReport id={id} />
          </DocumentView>
          <Downloads id={id} files={files} />
          {result && <ResultActions {...result} />}
        </>
      )}
    </Loaded>
  );
}
