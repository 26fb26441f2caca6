import type { Redis } from 'ioredis';
import { channelOf } from './protocol.ts';
import { requestReceiver } from './requests.ts';
import { Store } from './store.ts';

export interface Client {
  readonly store: Store;
  readonly receive: ReturnType<typeof requestReceiver>;
  /** Stops the threads that work for it. */
  readonly cancellation: AbortController;
}

/** What a worker keeps for each client that it has served, until that client closes or dies. */
export function clientRegistry(control: Redis, data: Redis) {
  const clients = new Map<string, Client>();

  async function forgetIfGone(id: string, { store, cancellation }: Client): Promise<void> {
    const [, listeners] = await control.pubsub('NUMSUB', channelOf(id));
    if (listeners !== 0) return;
    clients.delete(id);
    cancellation.abort();
    await store.clear();
  }

  return {
    /** Undefined when it has gone. */
    async find(id: string): Promise<Client | undefined> {
      const store = new Store(data, id);
      const client = clients.get(id) ?? { store, receive: requestReceiver(store), cancellation: new AbortController() };
      clients.set(id, client);
      await forgetIfGone(id, client);
      return client.cancellation.signal.aborted ? undefined : client;
    },
    sweep: () => Promise.all([...clients].map(([id, client]) => forgetIfGone(id, client))),
    abortAll() {
      for (const { cancellation } of clients.values()) cancellation.abort();
    },
  };
}
