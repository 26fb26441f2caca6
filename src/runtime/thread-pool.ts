import type { Piscina } from 'piscina';

const LESS = 'Use fewer stocks, years, trees or threads';

/** In place of V8's words for running out of memory. Undefined for any other error. */
export function memoryError(cause: NodeJS.ErrnoException): Error | undefined {
  if (cause.code === 'ERR_WORKER_OUT_OF_MEMORY')
    return new Error(`A worker thread ran out of memory. ${LESS}, or raise Node's --max-old-space-size.`, { cause });
  if (/buffer allocation failed/i.test(cause.message))
    return new Error(`There is not enough memory. ${LESS}.`, { cause });
  return undefined;
}

const IDLE_MILLISECONDS = 10_000;

function lostThread(cause: Error): Error {
  const advice = 'Try again; if it recurs, use fewer threads.';
  return memoryError(cause) ?? new Error(`A worker thread died (${cause.message}). ${advice}`, { cause });
}

const isLoss = ({ code, message }: NodeJS.ErrnoException) =>
  code?.startsWith('ERR_WORKER_') || message?.startsWith('worker exited');

/** Threads that start on first use, never keep the process alive, and are replaced when they die. */
export class ThreadPool {
  readonly #size: number;
  #piscina?: Promise<Piscina>;
  #started?: Piscina;
  /** Why a pool was given up. */
  readonly #faults = new WeakMap<Piscina, Error>();

  constructor(size: number) {
    this.#size = size;
  }

  get isRunning(): boolean {
    return Boolean(this.#started?.threads.length);
  }

  /** `signal` ends the thread that has the request. */
  async run<Reply>(request: unknown, signal?: AbortSignal): Promise<Reply> {
    this.#piscina ??= this.#start();
    const piscina = await this.#piscina;
    // A signal of its own for each task keeps the caller's from collecting listeners.
    return piscina.run(request, { signal: signal && AbortSignal.any([signal]) }).catch((error) => {
      const fault = this.#faults.get(piscina);
      if (fault) throw lostThread(fault);
      // Piscina replaces a thread only when given a task, so those that already wait would wait for ever.
      if (piscina.queueSize > 0) piscina.run(null, { name: 'wake' }).catch(() => {});
      signal?.throwIfAborted();
      throw isLoss(error) ? lostThread(error) : (memoryError(error) ?? error);
    });
  }

  async #start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const piscina = new Piscina({
      filename: new URL('./worker.js', import.meta.url).href,
      minThreads: 0,
      maxThreads: this.#size,
      idleTimeout: IDLE_MILLISECONDS,
      // Flags such as --input-type belong to the user's script and would stop a worker from starting.
      execArgv: [],
    });
    this.#started = piscina;
    // A thread that fails with no task, as one that cannot start does, has nobody else to tell.
    return piscina.on('error', (error) => {
      if (this.#faults.has(piscina)) return;
      this.#faults.set(piscina, error);
      this.#piscina = undefined;
      piscina.destroy();
    });
  }
}
