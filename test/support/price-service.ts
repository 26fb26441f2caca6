import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { scratchFolder } from './scratch.ts';

export const KEY = 'made-up-key-0123';
const NEW_YORK_OPEN = 14.5 * 3600;

/** Rows are as quoted. Like Yahoo, this restates them in the shares of today. A row whose close is null is all null. */
function yahooReply(meta, rows) {
  const stamp = ({ date, stamp }) => (stamp ? Date.parse(stamp) / 1000 : Date.parse(date) / 1000 + NEW_YORK_OPEN);
  const later = (i) =>
    rows.slice(i + 1).reduce((factor, { split = 1, isUnapplied }) => factor * (isUnapplied ? 1 : split), 1);
  const factors = rows.map((_, i) => later(i));
  const column = (name, cellOf) =>
    rows.map((row, i) => (row.close === null || row[name] === null ? null : cellOf(row, i)));
  const prices = (name) => column(name, (row, i) => (row[name] ?? row.close) / factors[i]);
  const eventsOf = (name, describe) =>
    Object.fromEntries(
      rows.flatMap((row, i) => (row[name] ? [[stamp(row), { ...describe(row, i), date: stamp(row) }]] : [])),
    );
  const events = {
    dividends: eventsOf('dividend', (row, i) => ({ amount: row.dividend / factors[i] })),
    splits: eventsOf('split', (row) => ({ numerator: row.split, denominator: 1 })),
  };
  const quote = Object.fromEntries(['open', 'high', 'low', 'close'].map((name) => [name, prices(name)]));
  const volume = column('volume', (row, i) => (row.volume ?? 1000) * factors[i]);
  const adjclose = column('adjClose', (row, i) => row.adjClose ?? row.close / factors[i]);
  const result = {
    meta: { currency: 'USD', exchangeTimezoneName: 'America/New_York', ...meta },
    ...(rows.length > 0 && { timestamp: rows.map(stamp) }),
    ...(rows.some(({ dividend, split }) => dividend || split) && { events }),
    indicators: { quote: [{ ...quote, volume }], adjclose: [{ adjclose }] },
  };
  return { chart: { result: [result], error: null } };
}

function answer(url, headers, { prices, meta }) {
  const [, service, ticker] = /^\/(v8|tiingo)\/\w+\/(?:chart\/)?([^/]+)/.exec(url.pathname);
  const rows = prices[decodeURIComponent(ticker)];
  if (service === 'v8') {
    const error = { code: 'Not Found', description: 'No data found, symbol may be delisted' };
    if (!rows) return [404, { chart: { result: null, error } }];
    const [since, until] = ['period1', 'period2'].map((name) => 1000 * Number(url.searchParams.get(name)));
    if (until - since > 100 * 365 * 86_400_000) {
      const description = 'Only 100 years worth of day granularity data are allowed to be fetched per request.';
      return [422, { chart: { result: null, error: { code: 'Unprocessable Entity', description } } }];
    }
    return [
      200,
      yahooReply(
        { symbol: ticker, ...meta[ticker] },
        rows.filter(({ date }) => Date.parse(date) >= since),
      ),
    ];
  }
  if (headers.authorization !== `Token ${KEY}`) return [403, { detail: `Invalid token: ${headers.authorization}` }];
  if (!rows) return [404, { detail: `Error: Ticker '${ticker}' not found` }];
  const record = ({ date, close, adjClose = close, split = 1 }) => {
    const bar = { open: close, high: close, low: close, close, adjClose };
    return { date: `${date}T00:00:00.000Z`, ...bar, volume: 1000, divCash: 0, splitFactor: split };
  };
  return [200, rows.filter(({ date }) => date >= url.searchParams.get('startDate')).map(record)];
}

/**
 * Stands in for Yahoo and Tiingo on loopback until the test ends, with an empty cache. `prices` holds rows by ticker,
 * and `meta` what Yahoo says of each.
 * `intercept(response, count)` may answer a request itself, and then returns true.
 */
export async function priceService(prices) {
  const service = { prices, meta: {}, requests: [], intercept: () => false, cache: scratchFolder() };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    service.requests.push({ url, headers: request.headers });
    if (await service.intercept(response, service.requests.length)) return;
    const [status, body] = answer(url, request.headers, service);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  const address = `http://127.0.0.1:${server.address().port}`;
  const env = {
    TREECAST_YAHOO_URL: address,
    TREECAST_TIINGO_URL: address,
    TREECAST_CACHE: service.cache,
    TIINGO_API_KEY: KEY,
    ...Object.fromEntries(
      ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [
        [name, undefined],
        [name.toUpperCase(), undefined],
      ]),
    ),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return service;
}

/** A row a day from 1 January 2020, closing at 100, 101 and so on. */
export const dailyRows = (count) =>
  Array.from({ length: count }, (_, i) => ({
    date: new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10),
    close: 100 + i,
  }));
