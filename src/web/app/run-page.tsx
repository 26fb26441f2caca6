import type { FolderFile, OpenedRun } from '../../report/api-types.ts';
import type { DocumentRecord } from '../../report/document.ts';
import { isIdea } from '../../report/run-words.ts';
import { DocumentView } from '../blocks/blocks.tsx';
import { useLoaded } from '../parts/hooks.ts';
import { Links, Loaded } from '../parts/layout.tsx';
import { RunTitle, sectionsOf } from '../run/sections.tsx';
import type { StockSource } from '../run/stocks.tsx';
import { get, pageLink, pathOf } from './api.ts';
import { Downloads, SaveReport } from './downloads.tsx';
import { LiveTab } from './live-tab.tsx';

interface Place {
  readonly id: string;
  readonly tab?: string;
  readonly symbol?: string;
}

function Run({ id, tab, symbol, run }: Place & { run: OpenedRun }) {
  const { record } = run;
  const symbols = record.stocks.map((stock) => stock.symbol);
  const source: StockSource = {
    symbols,
    chosen: symbol,
    load: (wanted) => get(`${pathOf('runs', id, 'chart')}?symbol=${encodeURIComponent(wanted)}`),
    linkTo: (wanted) => (symbols.includes(wanted) ? pageLink('runs', id, 'stocks', wanted) : undefined),
    dataLink: pageLink('runs', id, 'data'),
    liveLink: (isIdea(record) ? record.signals : record.folds).length > 0 ? pageLink('runs', id, 'live') : undefined,
  };
  const tabs = [
    ...sectionsOf(record).map(({ View, ...section }) => ({ ...section, content: <View view={run} source={source} /> })),
    ...(source.liveLink ? [{ id: 'live', title: 'Live', content: <LiveTab id={id} source={source} /> }] : []),
    { id: 'downloads', title: 'Downloads', content: <Downloads id={id} files={run.files} /> },
  ];
  const current = tabs.find((one) => one.id === tab) ?? tabs[0];
  return (
    <>
      <RunTitle record={record}>
        <SaveReport id={id} />
      </RunTitle>
      <Links
        look="tabs"
        label="Results"
        links={tabs.map((one) => ({
          href: pageLink('runs', id, one.id),
          title: one.title,
          isCurrent: one === current,
        }))}
      />
      {current.content}
    </>
  );
}

export function RunPage(place: Place) {
  const loading = useLoaded(() => get<OpenedRun>(pathOf('runs', place.id)), [place.id]);
  return <Loaded from={loading}>{(run) => <Run {...place} run={run} />}</Loaded>;
}

export function DocumentPage({ id }: { id: string }) {
  const loading = useLoaded(() => get<DocumentRecord & { files: FolderFile[] }>(pathOf('documents', id)), [id]);
  return (
    <Loaded from={loading}>
      {({ document, files }) => (
        <>
          <DocumentView document={document}>
            <SaveReport id={id} />
          </DocumentView>
          <Downloads id={id} files={files} />
        </>
      )}
    </Loaded>
  );
}
