import { useEffect } from 'preact/hooks';
import type { Job } from '../../report/api-types.ts';
import { Callout, Loaded } from '../parts/layout.tsx';
import { pageLink, pathOf, usePolled } from './api.ts';
import { formLink } from './launch/job-links.tsx';
import { isRunning, JobProgress, Steps } from './progress.tsx';

const TITLES = {
  done: 'Done',
  failed: 'The run failed',
  cancelled: 'The run was cancelled',
};

function JobCard({ job }: { job: Job }) {
  return (
    <div class="card centred">
      <h1>{job.state === 'running' ? job.title : TITLES[job.state]}</h1>
      {isRunning(job) && <JobProgress status={job} path={pathOf('jobs', job.id)} />}
      {isRunning(job) && (
        <p class="note">You can reload or leave this page. The run goes on, and waits for you in History.</p>
      )}
      {job.error && <Callout tone="bad">{job.error}</Callout>}
      {(job.state === 'failed' || job.state === 'cancelled') && (
        <>
          <p class="note">No results were saved. Your prices and settings are as you left them.</p>
          <div class="row">
            <a class="button primary" href={formLink(job.form)}>
              Back to the settings
            </a>
            <a class="button" href={pageLink()}>
              Back to prices
            </a>
          </div>
        </>
      )}
    </div>
  );
}

export function JobPage({ id }: { id: string }) {
  const loading = usePolled<Job>(pathOf('jobs', id), isRunning);
  const { value: job } = loading;
  useEffect(() => {
    if (job?.state === 'done') location.replace(pageLink(`${job.kind}s`, id));
  }, [job?.state]);
  return (
    <>
      <Steps current="Run" />
      <Loaded from={loading}>{(loaded) => <JobCard job={loaded} />}</Loaded>
    </>
  );
}
