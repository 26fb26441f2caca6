import { basename } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import pLimit from 'p-limit';
import type { ProgressOptions } from '../core/progress.ts';
import { datedFolder } from '../io/output-folder.ts';
import type { Job, JobStatus } from '../report/api-types.ts';
import type { RefreshJob, RefreshKind } from '../report/app/daily-types.ts';
import { runInChildProcess } from './child-process.ts';
import { JOB_KINDS, type Plan } from './job-kinds.ts';

/** Work that goes on whether or not a page is watching. */
export class BackgroundJob<Status extends JobStatus> {
  status: Status;
  readonly ended: Promise<void>;
  readonly #stop = new AbortController();

  constructor(about: Omit<Status, keyof JobStatus>, work: (options: ProgressOptions) => Promise<unknown>) {
    this.status = { ...about, state: 'running', startedAt: Date.now() } as Status;
    this.ended = work({ signal: this.#stop.signal, onProgress: (progress) => this.#update({ progress }) }).then(
      (result) => this.#update({ state: 'done', result }),
      ({ message }: Error) => this.#update({ state: 'failed', error: message }),
    );
  }

  get isRunning(): boolean {
    return this.status.state === 'running';
  }

  #update(changes: Partial<JobStatus>): void {
    if (this.isRunning) this.status = { ...this.status, ...changes };
  }

  /** Resolves once the work has stopped. */
  async cancel(): Promise<Status> {
    this.#update({ state: 'cancelled' });
    this.#stop.abort();
    await this.ended;
    return this.status;
  }
}

/** Of studies, and as many again of refreshes. */
const MAX_RUNNING = 2;
const MAX_LISTED_JOBS = 50;

/** The studies started since the server was, and each run's latest refresh. Both go by the name of their folder. */
export class Jobs {
  readonly #workspace: string;
  readonly #studies = new Map<string, BackgroundJob<Job>>();
  readonly #refreshes = new Map<string, BackgroundJob<RefreshJob>>();
  readonly #inTurn = pLimit(MAX_RUNNING);

  constructor(workspace: string) {
    this.#workspace = workspace;
  }

  /** Newest first. */
  studies(): Job[] {
    return [...this.#studies.values()].map(({ status }) => status).reverse();
  }

  study(id: string): BackgroundJob<Job> {
    const job = this.#studies.get(id);
    if (job) return job;
    throw new HTTPException(404, {
      message: 'The server was restarted since this run began. If it finished, it is in History.',
    });
  }

  startStudy(plan: Plan): Job {
    if (this.studies().filter(({ state }) => state === 'running').length >= MAX_RUNNING) {
      const message = `${MAX_RUNNING} runs are under way already. Wait for one, or cancel it in History.`;
      throw new HTTPException(429, { message });
    }
    for (const old of this.studies().slice(MAX_LISTED_JOBS)) if (old.state !== 'running') this.#studies.delete(old.id);
    const { command, recipe, form } = plan;
    const { title, opens } = JOB_KINDS[command];
    const out = datedFolder(this.#workspace, command === 'run' ? '' : `${recipe?.name ?? command}-`);
    const id = basename(out);
    const work = (options: ProgressOptions) => runInChildProcess(this.#workspace, 'study', { plan, out }, options);
    const job = new BackgroundJob<Job>({ id, kind: opens, title, form }, work);
    this.#studies.set(id, job);
    return job.status;
  }

  refresh(id: string): BackgroundJob<RefreshJob> | undefined {
    return this.#refreshes.get(id);
  }

  /** Refreshes wait their turn, since one press may start many. */
  startRefresh(id: string, kind: RefreshKind, work: (options: ProgressOptions) => Promise<void>): RefreshJob {
    if (this.refresh(id)?.isRunning)
      throw new HTTPException(409, { message: 'This run is being refreshed already. Wait for that, or cancel it.' });
    const job = new BackgroundJob<RefreshJob>({ kind }, (options) =>
      this.#inTurn(() => (options.signal?.aborted ? undefined : work(options))),
    );
    this.#refreshes.set(id, job);
    return job.status;
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#studies.values(), ...this.#refreshes.values()].map((job) => job.cancel()));
  }
}
