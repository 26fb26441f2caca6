const MIN_IDLE_BYTES = 2 ** 27;

interface Entry<Value> {
  readonly value: Promise<Value>;
  readonly size: number;
  references: number;
}

/**
 * Large things that jobs share, by name. Each is made once and kept while a job uses it. Unused ones stay for later
 * jobs, up to twice the size of the largest, so that a search's matrix outlasts the gap between its rounds.
 */
export class RefCountedCache<Value> {
  readonly #all = new Map<string, Entry<Value>>();
  /** Longest unused first. */
  readonly #idle = new Map<string, Entry<Value>>();
  readonly #discard?: (value: Value) => unknown;
  #idleBytes = 0;
  #maxIdleBytes = MIN_IDLE_BYTES;

  constructor(discard?: (value: Value) => unknown) {
    this.#discard = discard;
  }

  /** Each call needs its `release`, even if the promise rejects. */
  acquire(name: string, size: number, make: () => Promise<Value>): Promise<Value> {
    const entry = this.#all.get(name) ?? { value: make(), size, references: 0 };
    this.#all.set(name, entry);
    if (this.#idle.delete(name)) this.#idleBytes -= entry.size;
    this.#maxIdleBytes = Math.max(this.#maxIdleBytes, 2 * size);
    entry.references++;
    return entry.value;
  }

  release(name: string): void {
    const entry = this.#all.get(name);
    if (!entry || --entry.references > 0) return;
    this.#idle.set(name, entry);
    this.#idleBytes += entry.size;
    this.#trim();
  }

  #trim(): void {
    for (const [name, { value, size }] of this.#idle) {
      if (this.#idleBytes <= this.#maxIdleBytes) return;
      this.#all.delete(name);
      this.#idle.delete(name);
      this.#idleBytes -= size;
      // A failure to make it has already reached the job that held it.
      value.then(this.#discard).catch(() => {});
    }
  }
}
