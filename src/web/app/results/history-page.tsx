import { useState } from 'preact/hooks';
import { capitalised } from '../../../core/words.ts';
import type { History, HistoryEntry, Job } from '../../../report/api-types.ts';
import { allowingWords, QUESTION_NAMES, QUESTION_TITLES, QUESTIONS } from '../../../report/verdict-blocks.ts';
import { StatusBadge } from '../../blocks/verdict.tsx';
import { DataTable, type TableColumn } from '../../parts/data-table.tsx';
import { Callout, Card, Empty, Loaded, PageTitle } from '../../parts/layout.tsx';
import { pageLink, pathOf, usePolled } from '../api.ts';
import { isRunning, JobProgress } from '../progress.tsx';
import { differencesInWords, nameOf } from './result-actions.tsx';

const localTime = (iso: string) =>
  iso && new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function Name(entry: HistoryEntry) {
  const { id, name, title, verdict, trials = 1, leaks, problem, isFollowed } = entry;
  return (
    <>
      <a class="symbol" href={problem ? undefined : pageLink(verdict ? 'runs' : 'documents', id)}>
        {nameOf(entry)}
      </a>{' '}
      {isFollowed && <span class="badge muted">Followed</span>}{' '}
      {leaks && <span class="badge bad">Leaks the future</span>}
      <small class="interval">{differencesInWords(entry)}</small>
      <small class="interval">{problem ?? `${name ? `${title} · ` : ''}${id}${allowingWords(trials)}`}</small>
    </>
  );
}

const COLUMNS: readonly TableColumn<HistoryEntry>[] = [
  {
    title: 'Study',
    look: 'prose',
    value: (entry) => [entry.name, entry.title, differencesInWords(entry), entry.id].filter(Boolean).join(' · '),
    draw: (entry) => <Name {...entry} />,
  },
  ...QUESTION_NAMES.map(
    (question): TableColumn<HistoryEntry> => ({
      title: QUESTION_TITLES[question],
      help: QUESTIONS[question],
      value: ({ verdict }) => verdict?.[question] ?? '',
      draw: ({ verdict }) => verdict?.[question] && <StatusBadge status={verdict[question]} />,
    }),
  ),
  { title: 'Kind', value: ({ command }) => capitalised(command) },
  { title: 'Made', value: ({ createdAt }) => createdAt, draw: ({ createdAt }) => localTime(createdAt) },
];

function Results({ entries }: Pick<History, 'entries'>) {
  const [picked, setPicked] = useState<string[]>([]);
  if (entries.length === 0) {
    return (
      <Empty>
        Nothing has been run in this workspace yet. <a href={pageLink()}>Start a study</a>.
      </Empty>
    );
  }
  const pick = (id: string) =>
    setPicked(picked.includes(id) ? picked.filter((other) => other !== id) : [...picked.slice(-1), id]);
  const picker: TableColumn<HistoryEntry> = {
    title: '',
    value: () => '',
    draw: ({ id, verdict }) =>
      verdict && (
        <input type="checkbox" aria-label={`Compare ${id}`} checked={picked.includes(id)} onChange={() => pick(id)} />
      ),
  };
  const tools =
    picked.length === 2 ? (
      <a class="button primary" href={pageLink('compare', ...picked)}>
        Compare these two
      </a>
    ) : (
      <span class="note">Tick two runs to see them side by side.</span>
    );
  return (
    <Card>
      <DataTable columns={[picker, ...COLUMNS]} rows={entries} tools={tools} />
    </Card>
  );
}

function UnfinishedJob({ job }: { job: Job }) {
  if (job.state === 'failed') {
    return (
      <Callout tone="bad" title={`${job.id} failed`}>
        {job.error}
      </Callout>
    );
  }
  return (
    <Card>
      <a class="symbol" href={pageLink('jobs', job.id)}>
        {job.id}
      </a>
      <JobProgress status={job} path={pathOf('jobs', job.id)} />
    </Card>
  );
}

export function HistoryPage() {
  const loading = usePolled<History>('history', ({ jobs }) => jobs.some(isRunning));
  return (
    <>
      <PageTitle
        title="History"
        text="Everything in the workspace, whether it was made here or from the command line."
      />
      <Loaded from={loading}>
        {({ entries, jobs }) => (
          <>
            {jobs
              .filter((job, i) => isRunning(job) || (job.state === 'failed' && i === 0))
              .map((job) => (
                <UnfinishedJob key={job.id} job={job} />
              ))}
            <Results entries={entries} />
          </>
        )}
      </Loaded>
    </>
  );
}
