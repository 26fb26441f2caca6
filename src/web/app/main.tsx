import { type ComponentChildren, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Choices, History } from '../../report/api-types.ts';
import { useEvent, useLoaded } from '../parts/hooks.ts';
import { Empty, Loaded, Page } from '../parts/layout.tsx';
import { get, pageLink } from './api.ts';
import { followedIn, TodayPage } from './daily/today-page.tsx';
import { JobPage } from './job-page.tsx';
import { LaunchPage } from './launch/launch-page.tsx';
import { ComparePage } from './results/compare-page.tsx';
import { HistoryPage } from './results/history-page.tsx';
import { DocumentPage, RunPage } from './results/run-page.tsx';
import { DraftOrigin, RerunPage, useDraftFromStudies } from './results/study-to-draft.tsx';
import { RiskPage } from './risk-page.tsx';
import { SetupPage } from './setup-page.tsx';
import { StartPage } from './start-page.tsx';

function NewStudy({ View, name }: { View: typeof LaunchPage; name?: string }) {
  const [draft, change] = useDraftFromStudies();
  const loading = useLoaded(() => get<Choices>('choices'), []);
  return (
    <>
      <DraftOrigin draft={draft} change={change} />
      <Loaded from={loading}>
        {(choices) => <View draft={draft} change={change} choices={choices} name={name} />}
      </Loaded>
    </>
  );
}

const PAGES = new Map<string, (parts: string[]) => ComponentChildren>([
  ['', () => <NewStudy View={StartPage} />],
  ['setup', ([name]) => <NewStudy View={name ? LaunchPage : SetupPage} name={name} />],
  ['jobs', ([id]) => <JobPage key={id} id={id} />],
  ['runs', ([id, tab, symbol]) => <RunPage key={id} id={id} tab={tab} symbol={symbol} />],
  ['documents', ([id]) => <DocumentPage key={id} id={id} />],
  ['risk', () => <NewStudy View={RiskPage} />],
  ['today', () => <TodayPage />],
  ['rerun', ([id]) => <RerunPage key={id} id={id} />],
  ['history', () => <HistoryPage />],
  ['compare', ([a, b]) => <ComparePage ids={[a, b]} />],
]);

/** The address after "#/". One that was mistyped beyond reading leads to no page. */
function currentPlace(): string[] {
  try {
    return location.hash.slice(2).split('/').map(decodeURIComponent);
  } catch {
    return [location.hash];
  }
}

function App() {
  const [[name, ...parts], setPlace] = useState(currentPlace);
  useEvent(window, 'hashchange', () => setPlace(currentPlace()));
  useEffect(() => void scrollTo(0, 0), [name, parts[0], parts[1]]);
  // Otherwise the keyboard would be left on a link that is gone.
  useEffect(() => document.querySelector('main')?.focus({ preventScroll: true }), [name, parts[0]]);
  const isNew = ['', 'setup', 'jobs'].includes(name);
  const links = [
    { href: pageLink('today'), title: 'Today', isCurrent: name === 'today' },
    { href: pageLink(), title: 'New study', isCurrent: isNew },
    { href: pageLink('risk'), title: 'My risk', isCurrent: name === 'risk' },
    { href: pageLink('history'), title: 'History', isCurrent: !isNew && !['risk', 'today'].includes(name) },
  ];
  return <Page links={links}>{PAGES.get(name)?.(parts) ?? <Empty>There is no such page.</Empty>}</Page>;
}

// A file dropped beside the drop zone would otherwise take the place of the app.
for (const name of ['dragover', 'drop']) addEventListener(name, (event) => event.preventDefault());

/** The bare address opens on Today, once any study is followed. */
async function start(): Promise<void> {
  const history = location.hash === '' && (await get<History>('history').catch(() => undefined));
  if (history && followedIn(history).length > 0) location.replace(pageLink('today'));
  render(<App />, document.getElementById('page') as HTMLElement);
}

void start();
