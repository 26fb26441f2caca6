import { isIP } from 'node:net';
import type { Redis, RedisOptions } from 'ioredis';
import { InputError } from '../../core/input-error.ts';

const DEFAULT_PORT = 6379;
const CONNECT_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = 1000;

export interface QueueAddress {
  /** The URL without its user and password: the only form that is ever shown. */
  readonly safeUrl: string;
  readonly options: RedisOptions;
}

/** The libraries are optional peers, so that those who use no cluster need not install them. */
export async function loadQueueLibraries() {
  try {
    const [{ Queue, Worker }, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]);
    return { Queue, Worker, Redis };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError('A queue needs two more packages. Install them beside treecast: npm install bullmq ioredis');
  }
}

function readUrl(text: string): QueueAddress | undefined {
  const { protocol, username, password, hostname, port, pathname, search, hash } = new URL(text);
  if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname + search + hash)) return undefined;
  const host = hostname.replace(/^\[|\]$/g, '');
  const options = {
    host,
    port: Number(port || DEFAULT_PORT),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username),
    password: decodeURIComponent(password),
    tls: protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
  };
  return { safeUrl: `${protocol}//${hostname}:${options.port}${pathname}`, options };
}

export function parseQueueUrl(text: string): QueueAddress {
  try {
    const address = readUrl(text);
    if (address) return address;
  } catch {
    // The parser's own error would quote the password.
  }
  throw new InputError(
    'The queue URL must look like redis://[[user]:password@]host[:port][/database], or rediss:// for TLS. ' +
      'In a password, write / as %2F, # as %23, ? as %3F and % as %25.',
  );
}

/** It has no `cause`, because the library's errors carry the command that failed, password and all. */
function connectionError({ safeUrl }: QueueAddress, { message }: Error): Error {
  if (/^(WRONGPASS|NOAUTH)/.test(message)) {
    return new InputError(`The queue at ${safeUrl} needs another password. Give it as redis://:PASSWORD@host.`);
  }
  const cure = /certificate/i.test(message)
    ? "To trust a private authority, set NODE_EXTRA_CA_CERTS to its certificate's file."
    : 'Check the address, that Redis runs there, and that the URL starts with rediss:// only if it uses TLS.';
  return new Error(`Cannot reach the queue at ${safeUrl} (${message || 'no connection'}). ${cure}`);
}

/** An open connection, or a prompt error. Once it has opened, it reopens itself only if it `reconnects`. */
export async function connect(address: QueueAddress, { reconnects }: { reconnects: boolean }): Promise<Redis> {
  const { Redis } = await loadQueueLibraries();
  const redis = new Redis({
    ...address.options,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    // The first attempt is immediate, since the server may only have closed an idle connection.
    retryStrategy: (attempt) => (reconnects ? Math.min(attempt - 1, 1) * RETRY_MILLISECONDS : null),
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, CONNECT_MILLISECONDS, new Error('no answer'));
      redis.on('error', reject).connect().then(resolve, reject);
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    throw connectionError(address, error as Error);
  } finally {
    clearTimeout(timer);
  }
}
