// Downloads, against what Yahoo and Tiingo really send.
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { fetchPrices } from '../../src/commands/fetch.ts';
import { loadMarket } from '../../src/commands/inputs/load-market.ts';
import { formatTime } from '../../src/core/time.ts';
import { FREE, signalsOf } from '../backtest/support.ts';
import { dailyRows, priceService } from '../support/price-service.ts';
import { scratchFolder } from '../support/scratch.ts';

const fetchOne = async (ticker = 'A', options = {}) => (await fetchPrices(ticker, options)).downloads[0];
const datesOf = ({ time }) => Array.from(time, (at) => formatTime(at));
const columnsOf = (history, ...names) => names.map((name) => Array.from(history[name]));
const withRow = (rows, at, change) => rows.map((row, i) => (i === at ? { ...row, ...change } : row));
const rowsOf = (...changes) => dailyRows(changes.length).map((row, i) => ({ ...row, ...changes[i] }));

function setClock(moment) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(moment) });
  onTestFinished(() => vi.useRealTimers());
}

describe('splits', () => {
  // Yahoo sends the closes 200, 205, 210 and 215.
  const twoSplits = rowsOf(
    { close: 80, high: 84, dividend: 2 },
    { close: 20.5, split: 4 },
    { close: 210, split: 0.1 },
    { close: 215 },
  );
  const expectQuoted = (history) =>
    expect(columnsOf(history, 'close', 'high', 'adjClose', 'volume', 'dividend', 'split')).toEqual([
      [80, 20.5, 210, 215],
      [84, 20.5, 210, 215],
      [200, 205, 210, 215],
      [1000, 1000, 1000, 1000],
      [2, 0, 0, 0],
      [1, 4, 0.1, 1],
    ]);

  test('prices, volumes and dividends are as quoted on the day', async () => {
    await priceService({ A: twoSplits });
    expectQuoted((await fetchOne()).history);
    const { stocks, warnings } = await loadMarket('A');
    expect(columnsOf(stocks[0], 'quotedClose', 'close')).toEqual([
      [80, 20.5, 210, 215],
      [200, 205, 210, 215],
    ]);
    expect(warnings).toEqual([]);
  });

  test('whole shares are bought at the price of the day, so a loss before a reverse split is not skipped', async () => {
    // Yahoo sends the first close as 5,000. The 1,000 in cash buys 200 shares at 5, which end as 0.2 of a share at 1,200.
    const closes = [5, 5, 4.2, 3.5, 2.9, 2.4, 2, 1.7, 1.4, 1.2];
    await priceService({ A: rowsOf(...closes.map((close) => ({ close })), { close: 1200, split: 0.001 }) });
    const options = { ...FREE, wholeShares: true, maxUsualVolumeShare: 'none' };
    const { trades } = backtest(await loadMarket('A'), signalsOf(['b']), options);
    expect(trades).toMatchObject([{ quotedShares: 200, pnl: expect.closeTo(-760, 6) }]);
  });

  test('a small split on a day of a large move keeps its true return', async () => {
    await priceService({ A: rowsOf({ close: 110 }, { close: 108, split: 1.1 }, { close: 109 }) });
    const { close, suspect } = (await loadMarket('A')).stocks[0];
    expect(close[1] / close[0]).toBeCloseTo(1.08, 6);
    expect(Array.from(suspect)).toEqual([0, 0, 0]);
  });

  test('one that Yahoo lists but has not applied is not undone', async () => {
    await priceService({ A: rowsOf({ close: 80 }, { close: 20.5, split: 4, isUnapplied: true }) });
    expect(columnsOf((await fetchOne()).history, 'close')).toEqual([[80, 20.5]]);
  });

  test('updates that bring them one at a time end with the same prices', async () => {
    const service = await priceService({});
    const statuses = [];
    for (const count of [1, 2, 3, 4]) {
      service.prices.A = twoSplits.slice(0, count);
      statuses.push((await fetchOne()).status);
    }
    expect(statuses).toEqual(['new', 'rewritten', 'rewritten', 'updated']);
    expectQuoted((await fetchOne('A', { offline: true })).history);
  });

  test('a cache of version 1 has them undone once, and loses its misdated bars at the next update', async () => {
    const service = await priceService({ A: twoSplits });
    cpSync(join(import.meta.dirname, 'fixtures/cache-v1-splits'), service.cache, { recursive: true });
    expectQuoted((await fetchOne('A', { offline: true })).history);
    expect((await fetchOne()).status).toBe('rewritten');
    expectQuoted((await fetchOne('A', { offline: true })).history);
    expect((await fetchOne()).status).toBe('updated');
  });

  test.each(['GBp', 'GBP', 'USD', 'ZAc'])(
    'a saved file in %s gives the market that the ticker gives',
    async (currency) => {
      const service = await priceService({ 'A.L': twoSplits });
      service.meta['A.L'] = { currency, exchangeTimezoneName: 'Europe/London' };
      const out = scratchFolder();
      await fetchPrices('A.L', { out });
      expect((await loadMarket(out)).stocks).toEqual((await loadMarket('A.L')).stocks);
    },
  );
});

describe('a bar that comes back null', () => {
  test.each([29, 30, 35, 39])('at row %i keeps its cached prices', async (row) => {
    const service = await priceService({ A: dailyRows(40) });
    await fetchOne();
    service.prices.A = withRow(dailyRows(42), row, { close: null });
    const { status, history } = await fetchOne();
    expect([status, Array.from(history.close)]).toEqual(['updated', dailyRows(42).map(({ close }) => close)]);
  });

  test('is named in a warning, whether the cache has it or not', async () => {
    const service = await priceService({ A: withRow(dailyRows(20), 3, { close: null }) });
    expect((await fetchPrices('A')).warnings).toMatchObject([{ symbol: 'A', date: '2020-01-04' }]);
    service.prices.A = withRow(dailyRows(20), 15, { close: null });
    expect((await fetchPrices('A')).warnings).toContainEqual({
      symbol: 'A',
      date: '2020-01-16',
      code: 'cached-bars-kept',
      severity: 'low',
      message: 'The reply lacks this bar; the cached prices are kept',
    });
  });

  test('is put on the new scale when a split rewrites the history, and its dividend counts once', async () => {
    const rows = withRow(dailyRows(30), 5, { dividend: 1 });
    const service = await priceService({ A: rows });
    await fetchOne();
    service.prices.A = [...withRow(rows, 5, { close: null }), { date: '2020-01-31', close: 65, split: 2 }];
    const { status, history } = await fetchOne();
    expect(status).toBe('rewritten');
    expect(columnsOf(history, 'close', 'adjClose', 'dividend').map((column) => column.slice(4, 7))).toEqual([
      [104, 105, 106],
      [52, 52.5, 53],
      [0, 1, 0],
    ]);
  });

  test('is dropped when the prices around it were restated', async () => {
    const service = await priceService({ A: dailyRows(30) });
    await fetchOne();
    service.prices.A = dailyRows(30).map((row, i) => ({ ...row, close: i === 5 ? null : row.close / 100 }));
    expect(Array.from((await fetchOne()).history.close.subarray(4, 6))).toEqual([1.04, 1.06]);
  });

  test('in part keeps the cells that it had', async () => {
    const service = await priceService({ A: withRow(dailyRows(20), 18, { open: 117, volume: 77 }) });
    await fetchOne();
    service.prices.A = withRow(dailyRows(20), 18, { open: null, volume: null });
    const { open, volume } = (await fetchOne()).history;
    expect([open[18], volume[18]]).toEqual([117, 77]);
  });
});

test('daily stamps at 23:00 belong to the next day, with their events, but the latest trade does not', async () => {
  const stamps = [
    '2022-01-02T23:00-03:00',
    '2022-01-03T23:00-03:00',
    '2022-01-05T10:00-03:00',
    '2022-01-06T22:00-03:00',
  ];
  const service = await priceService({
    A: rowsOf(...stamps.map((stamp, i) => ({ stamp, dividend: i === 1 ? 2 : 0 }))),
  });
  service.meta.A = { exchangeTimezoneName: 'America/Sao_Paulo', regularMarketTime: Date.parse(stamps[3]) / 1000 };
  const { history } = await fetchOne();
  expect(datesOf(history)).toEqual(['2022-01-03', '2022-01-04', '2022-01-05', '2022-01-06']);
  expect(Array.from(history.dividend)).toEqual([0, 2, 0, 0]);
});

test('a first download asks for 99 years, since Yahoo may refuse over 100', async () => {
  setClock('2025-01-01');
  await priceService({ A: [{ date: '1927-12-30', close: 17.66 }, ...dailyRows(2)] });
  expect(datesOf((await fetchOne()).history)).toEqual(['1927-12-30', '2020-01-01', '2020-01-02']);
});

describe('tickers', () => {
  test('may hold underscores, but a name such as MY_PRICES is a path', async () => {
    const { requests } = await priceService({ 'NIFTY_FIN_SERVICE.NS': dailyRows(3) });
    expect((await loadMarket('NIFTY_FIN_SERVICE.NS')).stocks).toHaveLength(1);
    await expect(loadMarket('MY_PRICES')).rejects.toThrow('no such file');
    expect(requests).toHaveLength(1);
  });

  test.each([
    ['BRK/B', 'BRK-B'],
    ['brk b', 'BRK-B'],
    ['0700', '0700.HK'],
    ['7203', '7203.T'],
    ['600519', '600519.SS'],
    ['EUR/USD', 'EURUSD=X'],
    ['BTC/USD', 'BTC-USD'],
    ['NASDAQ:AAPL', 'AAPL'],
  ])('%s is to be written %s', async (text, spelling) => {
    const { requests } = await priceService({});
    await expect(loadMarket(text)).rejects.toThrow(`write ${spelling}`);
    await expect(fetchPrices(text)).rejects.toThrow(`Write ${spelling}`);
    expect(requests).toEqual([]);
  });

  test.each([
    ['BRK.B', 'BRK-B'],
    ['700.HK', '0700.HK'],
  ])('%s, which Yahoo does not know, suggests %s', async (text, spelling) => {
    await priceService({});
    expect((await fetchPrices(text)).failures[0].message).toContain(`Try ${spelling}.`);
  });
});

test.each([
  ['BTC-GBP', 'UTC', '2020-01-03T23:59Z', '2020-01-04T00:01Z'],
  ['ETH-JPY', 'UTC', '2020-01-03T23:59Z', '2020-01-04T00:01Z'],
  ['SAP.F', 'Europe/Berlin', '2020-01-03T21:29Z', '2020-01-03T21:31Z'],
  ['SAP.SG', 'Europe/Berlin', '2020-01-03T21:29Z', '2020-01-03T21:31Z'],
  ['SAP.DE', 'Europe/Berlin', '2020-01-03T16:59Z', '2020-01-03T17:01Z'],
  ['VOD.L', 'Europe/London', '2020-01-03T16:59Z', '2020-01-03T17:01Z'],
  ['BRK-B', 'America/New_York', '2020-01-03T21:29Z', '2020-01-03T21:31Z'],
])("%s's bar (%s) is unfinished at %s, and final at %s", async (ticker, exchangeTimezoneName, before, after) => {
  const service = await priceService({ [ticker]: dailyRows(3) });
  service.meta[ticker] = { exchangeTimezoneName };
  setClock(before);
  expect(datesOf((await fetchOne(ticker)).history).at(-1)).toBe('2020-01-02');
  vi.setSystemTime(new Date(after));
  expect(datesOf((await fetchOne(ticker)).history).at(-1)).toBe('2020-01-03');
});

test.each([false, true])('runs with an allowance of five get through twelve tickers (full: %s)', async (full) => {
  const tickers = [...'ABCDEFGHIJKL'];
  const service = await priceService(Object.fromEntries(tickers.map((ticker) => [ticker, dailyRows(3)])));
  setClock('2021-01-01');
  const served = [];
  for (let hour = 1; hour <= 5; hour++) {
    vi.setSystemTime(Date.UTC(2021, 0, 1, hour));
    service.requests.length = 0;
    service.intercept = (response, count) => count > 5 && response.writeHead(429).end();
    const { downloads } = await fetchPrices(tickers, { source: 'tiingo', retries: 0, full });
    const symbols = downloads.map(({ history }) => history.symbol);
    expect(symbols).toEqual(symbols.toSorted());
    served.push(...downloads.filter(({ status }) => status !== 'cached').map(({ history }) => history.symbol));
  }
  expect(new Set(served.slice(0, 15)).size).toBe(12);
  expect(served).toHaveLength(25);
});

test('a lasting 429 from Yahoo names the other source', async () => {
  const service = await priceService({});
  service.intercept = (response) => response.writeHead(429, { 'Retry-After': '0' }).end('Too Many Requests');
  expect((await fetchPrices('A')).failures[0].message).toContain('`data.source: tiingo`');
});

describe('a proxy', () => {
  /** It passes plain requests on, and refuses tunnels. */
  async function startProxy() {
    const seen = [];
    const server = createServer(({ url, headers }, response) => {
      seen.push(headers['proxy-authorization']);
      request(url, { headers }, (reply) => reply.pipe(response.writeHead(reply.statusCode))).end();
    }).on('connect', ({ url }, socket) => {
      seen.push(url);
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { seen, address: `127.0.0.1:${server.address().port}` };
  }

  test.each([
    ['HTTP_PROXY', 'http://'],
    ['http_proxy', ''],
  ])('in %s carries the requests, unless NO_PROXY names the host', async (variable, scheme) => {
    await priceService({ A: dailyRows(3) });
    const { seen, address } = await startProxy();
    vi.stubEnv(variable, `${scheme}me:secret@${address}`);
    expect((await fetchOne()).status).toBe('new');
    vi.stubEnv('NO_PROXY', 'localhost,127.0.0.1');
    expect((await fetchOne()).status).toBe('updated');
    expect(seen).toEqual([`Basic ${btoa('me:secret')}`]);
  });

  test('in HTTPS_PROXY is asked for a tunnel, and its refusal is explained without its password', async () => {
    await priceService({});
    const { seen, address } = await startProxy();
    const service = new URL(process.env.TREECAST_YAHOO_URL).host;
    vi.stubEnv('TREECAST_YAHOO_URL', `https://${service}`);
    vi.stubEnv('HTTPS_PROXY', `http://me:secret@${address}`);
    const [{ message }] = (await fetchPrices('A', { retries: 0 })).failures;
    expect(seen).toEqual([service]);
    expect(message).toMatch(/407.*the proxy in HTTPS_PROXY/);
    expect(message).not.toContain('secret');
  });

  test('that is no address is refused without being quoted', async () => {
    await priceService({});
    vi.stubEnv('HTTPS_PROXY', 'http://me:secret@');
    await expect(fetchPrices('A')).rejects.toThrow(/^HTTPS_PROXY is not a proxy's address\.(?!.*secret)/);
  });
});
