import { useLayoutEffect } from 'preact/hooks';
import type { DailyState, LiveUse } from '../../../report/app/daily-types.ts';
import { textBlocks } from '../../../report/cells.ts';
import { Blocks, Code } from '../../blocks/blocks.tsx';
import { useLoaded, usePageState } from '../../parts/hooks.ts';
import { Button, Callout, Card, Empty, Loaded, PageSection, Toggles, Waiting } from '../../parts/layout.tsx';
import { get, pathOf } from '../api.ts';
import { isRunning, JobProgress } from '../progress.tsx';
import { AccountForm, NewerFiles, Switches } from './daily-inputs.tsx';
import { Refreshed, Tracked } from './live-results.tsx';
import { type Daily, stockLinks } from './use-daily.ts';

const VIEWS = ['Signals and orders', 'Track record'] as const;

interface Props {
  readonly id: string;
  readonly daily: Daily;
}

function FromTerminal({ note, commands }: { note: string; commands: readonly string[] }) {
  return (
    <Card title="Only a terminal can refresh this run" note={note}>
      {commands.map((command) => (
        <Code key={command} code={command} />
      ))}
    </Card>
  );
}

function Panel({ id, daily, use, state }: Props & { use: LiveUse; state: DailyState }) {
  const { settings, job, refresh, tracking } = state;
  const [{ view }, changeView] = usePageState<{ view: (typeof VIEWS)[number] }>(`view of ${id}`, { view: VIEWS[0] });
  const isTracking = view === 'Track record';
  // Whichever button refreshed the signals, they are what the user wants to see.
  useLayoutEffect(() => void (job?.kind === 'signals' && changeView({ view: VIEWS[0] })), [job?.startedAt]);
  const show = (name: typeof view) => {
    changeView({ view: name });
    if (name === 'Track record' && !daily.isBusy) daily.start('track');
  };
  const inputs = { id, use, daily, settings };
  const failure = job?.kind === (isTracking ? 'track' : 'signals') ? job.error : undefined;
  const answer = isTracking
    ? tracking && <Tracked record={tracking} />
    : refresh && (
        <Refreshed state={state} refresh={refresh} change={daily.change} linkTo={stockLinks(id, use.symbols)} />
      );
  return (
    <>
      <Card>
        {(use.hasFiles || settings.newerFiles.length > 0) && <NewerFiles {...inputs} />}
        <AccountForm {...inputs} />
        {!use.hasFiles && settings.newerFiles.length === 0 && (
          <details>
            <summary>Price files, for a holding outside the study or if a download fails</summary>
            <NewerFiles {...inputs} />
          </details>
        )}
        <div class="row toolbar">
          <div class="row">
            <Button look="primary" disabled={daily.isBusy} onClick={() => daily.start('signals')}>
              Refresh the signals
            </Button>
            <Switches {...inputs} />
          </div>
          <Toggles label="What to show" names={VIEWS} isOn={(name) => name === view} onPress={show} />
        </div>
        {job && isRunning(job) && <JobProgress status={job} path={pathOf('runs', id, 'refresh')} />}
      </Card>
      {daily.error && <Callout tone="bad">{daily.error}</Callout>}
      {failure && (
        <Blocks
          blocks={textBlocks(failure.split('\n'), {
            tone: 'bad',
            title: isTracking ? undefined : 'The refresh failed',
          })}
        />
      )}
      {!daily.isBusy &&
        (answer ||
          (!failure && (
            <Empty>
              {isTracking ? 'Press "Track record" to score the logged signals.' : 'It has not been refreshed yet.'}
            </Empty>
          )))}
    </>
  );
}

/** A run's inputs for the day, and its latest answers. */
export function DailyPanel({ id, daily }: Props) {
  const loading = useLoaded(() => get<LiveUse>(pathOf('runs', id, 'live')), [id]);
  const { state, error } = daily;
  if (!state) return error ? <Callout tone="bad">{error}</Callout> : <Waiting>Loading…</Waiting>;
  return (
    <Loaded from={loading}>
      {(use) =>
        use.obstacle ? (
          <FromTerminal note={use.obstacle} commands={use.commands} />
        ) : (
          <Panel id={id} daily={daily} use={use} state={state} />
        )
      }
    </Loaded>
  );
}

export function LiveTab(props: Props) {
  return (
    <PageSection
      title="Live"
      text="Refresh after each close. Signals that are logged in time to act on make the track record. Your account and files are remembered."
    >
      <DailyPanel {...props} />
    </PageSection>
  );
}
