import type { ProgressOptions } from '../core/progress.ts';
import type { WorkStatus } from '../report/api-types.ts';

/** Work that goes on whether or not a page is watching. */
export class Background<Status extends WorkStatus> {
  status: Status;
  readonly ended: Promise<void>;
  readonly #stop = new AbortController();

  constructor(about: Omit<Status, keyof WorkStatus>, work: (options: ProgressOptions) => Promise<unknown>) {
    this.status = { ...about, state: 'running', startedAt: Date.now() } as Status;
    this.ended = work({ signal: this.#stop.signal, onProgress: (progress) => this.#update({ progress }) }).then(
      (result) => this.#update({ state: 'done', result }),
      ({ message }: Error) => this.#update({ state: 'failed', error: message }),
    );
  }

  get isRunning(): boolean {
    return this.status.state === 'running';
  }

  #update(changes: Partial<WorkStatus>): void {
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
