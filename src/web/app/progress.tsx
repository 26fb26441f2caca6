import { wholePercent } from '../../core/format.ts';
import type { JobStatus } from '../../report/api-types.ts';
import { Button } from '../parts/layout.tsx';
import { post, useAction } from './api.ts';

const STEPS = ['Prices', 'Set up', 'Run', 'Results'] as const;

export function Steps({ current }: { current: (typeof STEPS)[number] }) {
  return (
    <ol class="steps" aria-label="Steps">
      {STEPS.map((step) => (
        <li key={step} aria-current={step === current ? 'step' : undefined}>
          {step}
        </li>
      ))}
    </ol>
  );
}

function elapsed(startedAt: number): string {
  const seconds = Math.max(0, Math.floor((Date.now() - startedAt) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export const isRunning = ({ state }: Partial<JobStatus>) => state === 'running';

/** `path` is where the server keeps the work. */
export function JobProgress({ status: { progress, startedAt }, path }: { status: JobStatus; path: string }) {
  const { error, act } = useAction();
  const { stage = 'Working', done = 0, total = 1 } = progress ?? {};
  return (
    <div class="job">
      <div>
        <div class="row toolbar">
          <b role="status">{stage}</b>
          <span class="muted">
            {done > 0 && `${wholePercent(done / total)} · `}
            {elapsed(startedAt)}
          </span>
        </div>
        <progress aria-label={stage} max={total} value={done} />
        {error && <p class="bad">{error}</p>}
      </div>
      <Button onClick={() => act(() => post(`${path}/cancel`))}>Cancel</Button>
    </div>
  );
}
