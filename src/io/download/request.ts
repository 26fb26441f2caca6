import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/input-error.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { jsonOrNothing } from '../files.ts';
import { parsePrices } from '../prices/read-prices.ts';
import type { Service } from './services.ts';
import { spellingOf } from './tickers.ts';

/** How requests reach a service: directly, or through the proxy that the environment names. */
export interface HttpClient {
  readonly hasProxy: boolean;
  fetch(url: string, init: { headers: Record<string, string>; signal: AbortSignal }): Promise<Response>;
  close(): Promise<void>;
}

/** As curl reads it: the variable in small letters comes first, and `http://` may be left out. */
function proxyIn(variable: string): string {
  const text = process.env[variable.toLowerCase()] || process.env[variable];
  if (!text) return '';
  const url = text.includes('://') ? text : `http://${text}`;
  if (/^(https?|socks5?):/.test(url) && URL.canParse(url)) return url;
  // The value is not quoted, since it may hold a password.
  throw new InputError(
    `${variable} is not a proxy's address. Set it like http://[user:password@]host:port, or unset it.`,
  );
}

/** Node's own `fetch` ignores the proxy variables. undici is slow to load, so it is loaded only for a proxy. */
export async function openHttpClient(): Promise<HttpClient> {
  const [httpProxy, httpsProxy] = ['HTTP_PROXY', 'HTTPS_PROXY'].map(proxyIn);
  if (!httpProxy && !httpsProxy) return { hasProxy: false, fetch, close: async () => {} };
  const undici = await import('undici');
  // Many proxies open tunnels only for HTTPS.
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
  return {
    hasProxy: true,
    fetch: (url, init) => undici.fetch(url, { ...init, dispatcher }) as Promise<Response>,
    close: () => dispatcher.destroy(),
  };
}

const INITIAL_BACKOFF = 1000;
const MAX_BACKOFF = 60_000;
/** A century of daily bars takes about 8 MB. */
const MAX_BYTES = 64 * 2 ** 20;

export type FailureReason = 'unknown-ticker' | 'rate-limit' | 'refused' | 'unreachable' | 'bad-reply' | 'cache';

export class DownloadError extends Error {
  override readonly name = 'DownloadError';
  readonly reason: FailureReason;

  constructor(reason: FailureReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** One ticker's prices, with what was noticed on the way. */
export interface Received {
  readonly history: PriceHistory;
  readonly warnings: DataWarning[];
}

interface RequestOptions {
  readonly client: HttpClient;
  readonly timeout: number;
  readonly retries: number;
  readonly signal?: AbortSignal;
}

/** A status of 0 means that no answer came, and the text says why. */
interface Reply {
  readonly status: number;
  readonly text: string;
  readonly retryAfter?: string | null;
}

async function limitedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_BYTES) return 'The reply is larger than 64 MB';
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** `fetch` says only "fetch failed", and keeps the reason at the end of a chain of causes. */
function rootCause({ cause, code, message }: NodeJS.ErrnoException): string {
  if (cause instanceof Error) return rootCause(cause);
  return typeof code === 'string' && !code.startsWith('UND_') ? code : message;
}

async function ask(service: Service, url: string, { client, timeout, signal }: RequestOptions): Promise<Reply> {
  const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
  try {
    const stops = signal ? [signal, deadline] : [deadline];
    const response = await client.fetch(url, { headers: service.headers, signal: AbortSignal.any(stops) });
    return {
      status: response.status,
      text: await limitedText(response),
      retryAfter: response.headers.get('retry-after'),
    };
  } catch (error) {
    signal?.throwIfAborted();
    return { status: 0, text: deadline.aborted ? `no answer in ${timeout} s` : rootCause(error as Error) };
  }
}

/** `Retry-After` is in seconds or a date. Without it the wait doubles, with jitter so that requests spread out. */
function backoffBefore(retry: number, { retryAfter }: Reply): number {
  const asked = /^\d+$/.test(retryAfter ?? '') ? 1000 * Number(retryAfter) : Date.parse(retryAfter ?? '') - Date.now();
  return Number.isNaN(asked) ? INITIAL_BACKOFF * 2 ** retry * (1 + Math.random() / 4) : Math.max(0, asked);
}

async function askWithRetries(service: Service, url: string, options: RequestOptions): Promise<Reply> {
  for (let retry = 0; ; retry++) {
    const reply = await ask(service, url, options);
    const isTransient = reply.status === 0 || reply.status === 429 || reply.status >= 500;
    const wait = backoffBefore(retry, reply);
    if (!isTransient || retry === options.retries || wait > MAX_BACKOFF) return reply;
    await sleep(wait, undefined, { signal: options.signal });
  }
}

function failureOf(service: Service, ticker: string, { status, text }: Reply, { hasProxy }: HttpClient): DownloadError {
  const { title, secret, errorMessage, cures } = service;
  const json = jsonOrNothing(text);
  const words = String(errorMessage(json) ?? (json === undefined && !text.trimStart().startsWith('<') ? text : ''));
  const said = (secret ? words.replaceAll(secret, '(key)') : words).replace(/\s+/g, ' ').trim().slice(0, 200);
  const detail = `(${[status, said].filter(Boolean).join(': ')})`;
  // Tiingo also reports a spent allowance with the status 200.
  if (status === 429 || /run over your/i.test(said)) {
    return new DownloadError('rate-limit', `${title} is limiting requests ${detail}. ${cures.limited}`);
  }
  if (status === 0 || status === 407 || status >= 500) {
    const route = hasProxy ? 'the connection and the proxy in HTTPS_PROXY or HTTP_PROXY' : 'the connection';
    return new DownloadError('unreachable', `${title} cannot be reached ${detail}. Check ${route}, or try later.`);
  }
  if (status === 401 || status === 403) {
    return new DownloadError('refused', `${title} refused the request ${detail}. ${cures.refused}`);
  }
  if (status === 404 || json !== undefined) {
    const spelling = spellingOf(ticker);
    const cure = spelling ? `Try ${spelling}.` : 'Check its spelling.';
    return new DownloadError('unknown-ticker', `${title} has no prices for this ticker ${detail}. ${cure}`);
  }
  return new DownloadError('bad-reply', `${title} sent no usable answer ${detail}. Try again later.`);
}

/** One ticker's daily rows from the date `since`, or a `DownloadError`. */
export async function requestPrices(
  service: Service,
  ticker: string,
  since: number,
  options: RequestOptions,
): Promise<Received> {
  const reply = await askWithRetries(service, service.url(ticker, since), options);
  if (reply.status !== 200 || !service.hasPrices(jsonOrNothing(reply.text))) {
    throw failureOf(service, ticker, reply, options.client);
  }
  const reading = await parsePrices(Buffer.from(reply.text), `${ticker}.json`).catch(() => undefined);
  if (!reading?.histories[0]) throw new DownloadError('bad-reply', `${service.title} sent prices that cannot be read.`);
  return {
    history: { ...service.listing, ...reading.histories[0], symbol: ticker },
    warnings: reading.warnings.map((warning) => ({ ...warning, symbol: ticker })),
  };
}
