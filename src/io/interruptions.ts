const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Puts off a Ctrl-C until `work` has stopped and cleared up, then lets it end the process. A second one does not wait,
 * and a program that listens for it decides for itself. Only for work that yields often, since a listener waits its turn.
 */
export async function stoppingTidily<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const stop = new AbortController();
  const interrupt = (name: NodeJS.Signals) => process.listenerCount(name) === 0 && stop.abort(name);
  for (const name of SIGNALS) process.prependOnceListener(name, interrupt);
  try {
    return await work(stop.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
    if (stop.signal.aborted) process.kill(process.pid, stop.signal.reason);
  }
}
