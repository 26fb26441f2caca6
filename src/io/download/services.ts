import { InputError } from '../../core/input-error.ts';
import { DAY, formatTime } from '../../core/time.ts';
import { chartIn } from '../prices/yahoo-chart.ts';

/** How to ask one vendor for daily prices. The price reader understands the replies. */
export interface Service {
  readonly title: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Removed from anything that the server or the network says. */
  readonly secret?: string;
  /** What its replies leave unsaid about every ticker. */
  readonly listing?: { readonly timeZone: string; readonly currency: string };
  /** What to do when it limits requests, and when it refuses them. */
  readonly cures: { readonly limited: string; readonly refused: string };
  url(ticker: string, since: number): string;
  /** The error message in a JSON reply, if it has one. */
  errorMessage(reply: unknown): string | undefined;
  hasPrices(reply: unknown): boolean;
}

/** For some tickers, Yahoo refuses a span of over 100 years. */
const MAX_YAHOO_SPAN = 99 * 365 * DAY;

function baseUrl(variable: string, standard: string): string {
  const url = process.env[variable] || standard;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError(`${variable} is not a web address. Set it to one like ${standard}, or unset it.`);
  }
  return url.replace(/\/+$/, '');
}

function yahoo(): Service {
  const base = baseUrl('TREECAST_YAHOO_URL', 'https://query2.finance.yahoo.com');
  const cure = 'Try again later or, for US stocks, use `data.source: tiingo`.';
  return {
    title: 'Yahoo',
    cures: { limited: cure, refused: cure },
    // Yahoo answers 429 to a request that does not name a browser's family.
    headers: { 'User-Agent': 'Mozilla/5.0 (compatible; treecast)', Accept: 'application/json' },
    url(ticker, since) {
      const end = Date.now() + DAY;
      const start = Math.max(since, end - MAX_YAHOO_SPAN);
      // Dates, because `range=max` quietly returns coarser bars.
      const [period1, period2] = [start, end].map((time) => String(Math.floor(time / 1000)));
      const query = new URLSearchParams({ period1, period2, interval: '1d', events: 'div|split' });
      return `${base}/v8/finance/chart/${encodeURIComponent(ticker)}?${query}`;
    },
    errorMessage: (reply) => chartIn(reply)?.error?.description,
    hasPrices: (reply) => Boolean(chartIn(reply)?.result?.[0]?.timestamp?.length),
  };
}

function tiingo(): Service {
  const base = baseUrl('TREECAST_TIINGO_URL', 'https://api.tiingo.com');
  const key = process.env.TIINGO_API_KEY?.trim() ?? '';
  if (!/^[!-~]+$/.test(key)) {
    throw new InputError(
      'Tiingo needs a key. Put the token of your tiingo.com account in the variable TIINGO_API_KEY.',
    );
  }
  return {
    title: 'Tiingo',
    cures: {
      limited: 'Run this again when the allowance is renewed; the tickers that were missed go first.',
      refused: 'Check TIINGO_API_KEY.',
    },
    headers: { Authorization: `Token ${key}`, Accept: 'application/json' },
    secret: key,
    listing: { timeZone: 'America/New_York', currency: 'USD' },
    // Tiingo writes a share class with a hyphen, and with no start date sends only the latest bar.
    url: (ticker, since) =>
      `${base}/tiingo/daily/${encodeURIComponent(ticker.replaceAll('.', '-'))}/prices?startDate=${formatTime(since)}`,
    errorMessage: (reply) => (reply as { detail?: string })?.detail,
    hasPrices: (reply) => Array.isArray(reply) && reply.length > 0,
  };
}

export const services = { yahoo, tiingo };
export type Source = keyof typeof services;
