import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fetchPrices } from '../../src/commands/fetch.ts';
import { readPrices } from '../../src/io/prices/read-prices.ts';
import { dailyRows, KEY, priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';

const closes = (rows) => Float64Array.from(rows, ({ close }) => close);
const fetchOne = async (options) => (await fetchPrices('A', options)).downloads[0];
const cacheFile = ({ cache }, source = 'yahoo') => join(cache, source, 'daily-A.prices');
const reply =
  (status, text, wait = '0') =>
  (response) =>
    response.writeHead(status, { 'Retry-After': wait }).end(text);

describe.each(['yahoo', 'tiingo'])('%s', (source) => {
  test('an update asks only for recent bars and adds the new ones', async () => {
    const service = await priceService({ A: dailyRows(40) });
    expect((await fetchOne({ source })).status).toBe('new');
    service.prices.A = dailyRows(43);
    expect(await fetchOne({ source })).toMatchObject({ status: 'updated', history: { close: closes(dailyRows(43)) } });
    expect(service.requests).toHaveLength(2);
    expect(service.requests[1].url.search).toMatch(/period1=1580342400|startDate=2020-01-30/);
  });

  test('a dividend that rewrites adjusted history brings all of it again', async () => {
    const service = await priceService({ A: dailyRows(40) });
    await fetchOne({ source });
    service.prices.A = dailyRows(43).map((row, i) => ({ ...row, adjClose: row.close * (i < 41 ? 0.99 : 1) }));
    const { status, history } = await fetchOne({ source });
    expect([status, history.adjClose[0], history.time.length]).toEqual(['rewritten', 99, 43]);
  });

  test('one bad ticker does not stop the rest', async () => {
    await priceService({ A: dailyRows(3), EMPTY: [] });
    const { downloads, failures } = await fetchPrices(['nope', 'a', 'EMPTY'], { source });
    expect(downloads.map(({ history }) => history.symbol)).toEqual(['A']);
    expect(failures.map(({ symbol, reason }) => `${symbol} ${reason}`)).toEqual([
      'NOPE unknown-ticker',
      'EMPTY unknown-ticker',
    ]);
  });

  test('saved files read back as they were downloaded', async () => {
    await priceService({ A: dailyRows(5) });
    const out = scratchFolder();
    const { time, close, adjClose } = (await fetchOne({ source, out })).history;
    expect((await readPrices(out)).histories).toMatchObject([{ symbol: 'A', time, close, adjClose }]);
  });
});

describe('failures', () => {
  test('a rate limit in plain text gets bounded retries and a clear message, and leaves the cache untouched', async () => {
    const service = await priceService({ A: dailyRows(20) });
    await fetchOne();
    const before = readFileSync(cacheFile(service));
    service.intercept = reply(429, 'Too Many Requests');
    const { downloads, failures, warnings } = await fetchPrices('A');
    expect(service.requests).toHaveLength(1 + 4);
    expect(failures).toMatchObject([{ reason: 'rate-limit', isCached: true }]);
    expect(warnings[0].message).toMatch(
      /^Yahoo is limiting requests \(429: Too Many Requests\).*cached prices to 2020-01-20/,
    );
    expect(downloads[0].status).toBe('cached');
    expect(readFileSync(cacheFile(service))).toEqual(before);
  });

  test('a fault that passes is retried after a wait', async () => {
    const service = await priceService({ A: dailyRows(3) });
    service.intercept = (response, count) => count === 1 && response.writeHead(503).end();
    const start = Date.now();
    expect((await fetchOne()).status).toBe('new');
    expect(Date.now() - start).toBeGreaterThanOrEqual(990);
  });

  test('a service that keeps refusing is left alone, and an hour is not waited for', async () => {
    const service = await priceService({});
    service.intercept = reply(429, '', '3600');
    const { failures } = await fetchPrices(Array.from({ length: 50 }, (_, i) => `T${i}`));
    expect(failures).toHaveLength(50);
    expect(service.requests.length).toBeLessThan(9);
  });

  test.each([
    ['silence', () => true, 'unreachable'],
    ['a web page', reply(200, '<html>Sign in</html>'), 'bad-reply'],
    ['half a reply', reply(200, '{"chart":{"result":[{"time'), 'bad-reply'],
    [
      'a spent allowance with the status 200',
      reply(200, 'Error: You have run over your daily allocation.'),
      'rate-limit',
    ],
  ])('%s stores nothing', async (_, intercept, reason) => {
    const service = Object.assign(await priceService({}), { intercept });
    const timeout = reason === 'unreachable' ? 0.05 : 30;
    expect((await fetchPrices('A', { retries: 0, timeout })).failures).toMatchObject([{ reason }]);
    expect(readdirSync(service.cache)).toEqual([]);
  });

  test('a much shorter history or a damaged file is replaced only when asked', async () => {
    const service = await priceService({ A: dailyRows(40) });
    await fetchOne();
    service.prices.A = dailyRows(60).slice(50);
    expect((await fetchPrices('A')).failures[0].message).toContain('10 bars where the cache has 40');
    writeFileSync(cacheFile(service), 'damaged');
    expect((await fetchPrices('A')).failures[0].message).toContain("fetchPrices('A', { full: true })");
    expect((await fetchOne({ full: true })).history.time).toHaveLength(10);
  });

  test('stopping rejects at once', async () => {
    const stop = new AbortController();
    (await priceService({})).intercept = () => stop.abort() ?? true;
    await expect(fetchPrices('A', { signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' });
  });
});

test('at most four requests are open at once, and progress counts tickers', async () => {
  const tickers = [...'ABCDEFGHIJ'];
  const service = await priceService(Object.fromEntries(tickers.map((ticker) => [ticker, dailyRows(3)])));
  let [open, most] = [0, 0];
  service.intercept = async () => {
    most = Math.max(most, ++open);
    await sleep(20);
    open--;
  };
  const onProgress = vi.fn();
  await fetchPrices(tickers, { onProgress });
  expect(most).toBeLessThanOrEqual(4);
  expect(onProgress).toHaveBeenLastCalledWith({ stage: 'Downloading prices', done: 10, total: 10 });
});

function setClock(moment) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(moment) });
  onTestFinished(() => vi.useRealTimers());
}

test('a bar that is still trading is not stored, and offline the cache serves with its age', async () => {
  const { requests } = await priceService({ A: dailyRows(3) });
  setClock('2020-01-03T18:00:00Z');
  expect((await fetchPrices('A')).warnings).toMatchObject([{ date: '2020-01-03' }]);
  setClock('2020-01-08T18:00:00Z');
  const { warnings, failures } = await fetchPrices(['A', 'B'], { offline: true });
  expect(warnings[0].message).toBe('Using cached prices to 2020-01-02, downloaded 5 days ago');
  expect(failures).toMatchObject([{ symbol: 'B', reason: 'cache' }]);
  expect(requests).toHaveLength(1);
});

test("Tiingo's key travels in a header alone, and is neither stored nor repeated", async () => {
  const service = await priceService({ A: dailyRows(3) });
  await fetchOne({ source: 'tiingo' });
  expect(service.requests[0].url.href + readFileSync(cacheFile(service, 'tiingo'), 'latin1')).not.toContain(KEY);
  vi.stubEnv('TIINGO_API_KEY', 'wrong-key');
  const { failures } = await fetchPrices('A', { source: 'tiingo' });
  expect(failures[0].message).toBe(
    'Tiingo refused the request (403: Invalid token: Token (key)). Check TIINGO_API_KEY.',
  );
  vi.stubEnv('TIINGO_API_KEY', '');
  await expect(fetchPrices('A', { source: 'tiingo' })).rejects.toThrow('Tiingo needs a key');
});

test('tickers stay text in addresses, and paths are not tickers', async () => {
  await priceService({ 'M&M.NS': dailyRows(3), '^GSPC': dailyRows(3), 'EURUSD=X': dailyRows(3) });
  expect((await fetchPrices('M&M.NS,^GSPC,EURUSD=X')).downloads).toHaveLength(3);
  await expect(fetchPrices('../A')).rejects.toThrow('is not a ticker');
});

test('a cache of version 1 opens whole', async () => {
  await priceService({});
  vi.stubEnv('TREECAST_CACHE', join(import.meta.dirname, 'fixtures/cache-v1'));
  expect(await fetchOne({ offline: true })).toMatchObject({
    downloadedAt: Date.UTC(2020, 0, 4),
    history: { symbol: 'A', currency: 'USD', close: closes(dailyRows(3)), volume: Float64Array.of(1000, 1000, 1000) },
  });
});
