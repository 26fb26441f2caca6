import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openRun, readModels } from '../../src/commands/daily/model.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { Uploads } from '../../src/server/uploads.ts';
import { treecast } from '../support/cli.ts';
import { upTo } from '../support/market.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWebApp } from '../support/web-app.ts';

const workspace = scratchFolder();
const histories = simulatePrices({ stocks: 2, bars: 800 });
const outside = priceFolder(histories);
const outsideFile = join(outside, readdirSync(outside)[0]);
const slow = { config: { prices: 'prices', learner: { kind: 'extra-trees', trees: 50_000 } } };
let app = null;

beforeAll(async () => {
  for (const name of ['prices', 'linked', 'old']) mkdirSync(join(workspace, name));
  priceFolder(histories, join(workspace, 'prices'));
  symlinkSync(outside, join(workspace, 'shortcut'));
  symlinkSync(outsideFile, join(workspace, 'linked/A.csv'));
  app = await startWebApp(workspace);
}, 60_000);
afterAll(() => app.stop());

/** By node:http, since fetch will not send another Host. */
function call(path, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const options = { path, headers, method: body === undefined ? 'GET' : 'POST', agent: false };
    request(app.url, options, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, ...(text.startsWith('{') && JSON.parse(text)) });
    })
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
}

const outcomeAt = (path) =>
  vi.waitUntil(
    async () => {
      const answer = await call(path);
      return (answer.job ?? answer).state !== 'running' && answer;
    },
    { timeout: 30_000, interval: 100 },
  );
const ended = (id) => outcomeAt(`/api/jobs/${id}`);

async function refreshed(run, settings = {}) {
  await call(`/api/results/${run}/settings`, settings);
  const started = await call(`/api/runs/${run}/signals`, '');
  return started.refusal ? started : outcomeAt(`/api/runs/${run}/daily`);
}

test.each([
  ['a page', '', {}],
  ['a failure', 'api/runs/none', {}],
  ['a refusal', 'api/history', { origin: 'http://example.test' }],
])('%s carries the security headers', async (_, path, headers) => {
  const response = await fetch(new URL(path, app.url), { headers });
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-security-policy': expect.stringMatching(/script-src 'self';.*default-src 'none';.*frame-ancestors 'none'/),
    'cross-origin-resource-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  });
});

test.each([
  { host: 'example.test' },
  { host: 'localhost.example.test' },
  { origin: 'http://example.test' },
  { origin: 'null' },
  { origin: 'http://127.0.0.1:1' },
  { 'sec-fetch-site': 'cross-site' },
])('a request with %j is refused', async (headers) => {
  expect((await call('/api/history', undefined, headers)).status).toBe(403);
  expect((await call('/api/jobs', slow, headers)).status).toBe(403);
});

test.each([
  { prices: outside },
  { prices: `../${basename(outside)}` },
  { prices: 'shortcut' },
  { prices: 'linked' },
  { data: { series: [outsideFile] } },
  { data: { sectors: outsideFile } },
  { data: { ownColumns: [outsideFile] } },
  { data: { membership: outsideFile } },
  { trading: { benchmark: outsideFile } },
])('a study that reads outside the workspace is refused (%#)', async (config) => {
  for (const path of ['/api/jobs', '/api/inspect'])
    expect(await call(path, { config: { prices: 'prices', ...config } })).toEqual({
      status: 400,
      refusal: expect.stringContaining('outside the workspace'),
    });
});

test('plugins, unknown keys and what is not JSON are refused', async () => {
  const refusalOf = async (body) => (await call('/api/jobs', body)).refusal;
  expect(await refusalOf({ config: { customStrategy: 'mine' } })).toContain('runs no code of yours');
  expect(await refusalOf({ config: { plugin: 'mine.js' } })).toContain('unknown option "plugin"');
  expect(await refusalOf({ config: {}, out: outside })).toContain('unknown option "out"');
  expect(await refusalOf('{')).toContain('not JSON');
});

test('no download leaves the workspace', async () => {
  const name = basename(outsideFile);
  for (const path of [
    `..%2F${basename(outside)}/${name}`,
    `prices/..%2F..%2F${basename(outside)}%2F${name}`,
    `shortcut/${name}`,
    'linked/A.csv',
  ])
    expect((await call(`/api/files/${path}`)).status).toBe(404);
  expect((await call(`/api/files/prices/${name}`)).status).toBe(200);
});

test('an upload stays in its folder, keeps its date, and never replaces an earlier one', async () => {
  const send = (text) => call('/api/uploads?name=../../x.csv&savedAt=1000000', text);
  const [first, second] = [await send('one'), await send('two')];
  expect(first.path).toMatch(/^uploads\/\w{16}\/_\._\.\._x\.csv$/);
  expect([first, second].map(({ path }) => readFileSync(join(workspace, path), 'utf8'))).toEqual(['one', 'two']);
  expect(statSync(join(workspace, first.path)).mtimeMs).toBe(1_000_000);
});

test('a page can ask whether a file will fit before sending it', async () => {
  expect((await call('/api/room?name=a.csv&bytes=500000001')).refusal).toContain('a.csv is past the limit of 500 MB');
  expect((await call('/api/room?name=a.csv&bytes=500000000')).status).toBe(200);
});

test('uploads are capped one by one and in all, whatever size they claim', async () => {
  const folder = scratchFolder();
  const uploads = new Uploads(folder, { file: 100_000, all: 150_000 });
  const save = (name, size) => uploads.save({ name, savedAt: new Date(), bytes: 0, content: [new Uint8Array(size)] });
  await expect(save('a', 100_001)).rejects.toThrow('a is past the limit');
  expect(readdirSync(join(folder, 'uploads'))).toEqual([]);
  await save('b', 90_000);
  await expect(save('c', 90_000)).rejects.toThrow('Uploads are past the limit');
});

test.runIf(process.platform === 'linux')(
  'a third run is refused, and one that is killed shows its cause and leaves the server up',
  {
    timeout: 60_000,
  },
  async () => {
    const [first, second] = [await call('/api/jobs', slow), await call('/api/jobs', slow)];
    expect((await call('/api/jobs', slow)).status).toBe(429);
    expect((await call(`/api/jobs/${first.id}/cancel`, '')).state).toBe('cancelled');
    const children = readFileSync(`/proc/${app.pid}/task/${app.pid}/children`, 'utf8').trim().split(' ');
    expect(children).toHaveLength(1);
    process.kill(Number(children[0]), 'SIGKILL');
    expect(await ended(second.id)).toMatchObject({ state: 'failed', error: expect.stringContaining('SIGKILL') });
  },
);

test('a run that fails gives the reason that the command line would', { timeout: 60_000 }, async () => {
  const { id } = await call('/api/jobs', { config: { prices: 'prices', features: 'paper-42' } });
  expect((await ended(id)).error).toMatch(/paper-42.*Did you mean/s);
});

test('the config that is shown makes the same forecasts from the command line', { timeout: 60_000 }, async () => {
  const plan = { config: { prices: 'prices', learner: 'naive-bayes', label: { horizon: 5 } } };
  const { id } = await call('/api/jobs', plan);
  const { yaml, command } = await call('/api/check', plan);
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'study.yaml'), yaml);
  await Promise.all([
    ended(id),
    treecast([...command.split(' ').slice(1), '--out', join(workspace, 'typed')], { cwd }),
  ]);
  const forecastsOf = (name) => readFileSync(join(workspace, name, 'predictions.csv'), 'utf8');
  expect(forecastsOf(id)).toBe(forecastsOf('typed'));
  expect((await call('/api/history')).entries.map((entry) => entry.id).sort()).toEqual([id, 'typed']);
});

test('a refresh reads no prices or holdings from outside the workspace', async () => {
  const file = { name: 'A.csv', path: outsideFile };
  const refusals = [
    await call('/api/runs/typed/prices', { files: [file] }),
    await call('/api/holdings', { file, symbols: [] }),
    await call(`/api/uploads/study?path=${encodeURIComponent(outsideFile)}`),
    await refreshed('typed', { newerFiles: [{ ...file, stocks: [] }] }),
    await refreshed('typed', { newerFiles: [], account: { cash: '1', rows: [], file } }),
  ];
  for (const { refusal } of refusals) expect(refusal).toContain('outside the workspace');
  expect((await refreshed('typed', { account: { cash: '', rows: [] } })).refresh.daily.signals).toHaveLength(2);
});

test('a refresh goes on with nobody waiting, one at a time for a run, and can be cancelled', async () => {
  expect(await call('/api/runs/typed/track', {})).toMatchObject({ kind: 'track', state: 'running' });
  expect((await call('/api/runs/typed/signals', {})).status).toBe(409);
  expect((await outcomeAt('/api/runs/typed/daily')).tracking.pending).toBe(2);
  await call('/api/runs/typed/signals', {});
  expect((await call('/api/runs/typed/refresh/cancel', '')).state).toBe('cancelled');
});

test('a run on outside prices is refreshed and refitted from newer prices alone, given every stock', async () => {
  const earlier = priceFolder(upTo(histories, histories[0].time[600]));
  await treecast(['run', earlier, '--learner', 'naive-bayes', '--out', join(workspace, 'my run')]);
  // A refit that read the run's own folder would take this stock in.
  priceFolder([{ ...histories[0], symbol: 'LATER' }], earlier);
  const refresh = (settings) => refreshed('my%20run', settings);
  const add = ({ symbol }) =>
    call('/api/runs/my%20run/prices', { files: [{ name: `${symbol}.csv`, path: `prices/${symbol}.csv` }] });
  expect(await call('/api/runs/my%20run/live')).toMatchObject({
    arePricesOutside: true,
    commands: [expect.stringMatching(/^treecast signals '.*my run'$/), expect.stringContaining('treecast track')],
  });
  await add(histories[0]);
  expect((await refresh()).job.error).toMatch(new RegExp(`outside the workspace.*Add ${histories[1].symbol}.`));
  await add(histories[1]);
  const kinds = async (refit) => (await refresh({ refit })).refresh.daily.problems.map(({ kind }) => kind);
  expect([await kinds(false), await kinds(true)]).toEqual([['stale-prices', 'refit-due'], ['stale-prices']]);
  const { latest } = await readModels(await openRun(join(workspace, 'my run')));
  expect(latest.stocks.map(({ symbol }) => symbol)).toEqual(histories.map(({ symbol }) => symbol));
});

test('a damaged run is listed with its problem', async () => {
  writeFileSync(join(workspace, 'old/result.json'), '{"form');
  const { entries } = await call('/api/history');
  expect(entries.find(({ id }) => id === 'old').problem).toContain('damaged');
});

test('a port in use is refused with its cure', { timeout: 30_000 }, async () => {
  const { status, stderr } = await treecast(['serve', '--port', new URL(app.url).port, '--workspace', workspace]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Choose another with --port')]);
});

test("an account's risk is measured from files in the workspace alone", async () => {
  const request = { prices: ['prices'], holdings: { shares: { SIM0001: 10 } } };
  expect(await call('/api/risk', request)).toMatchObject({
    status: 200,
    positions: [{ symbol: 'SIM0001', weight: 1 }],
  });
  for (const change of [{ prices: ['shortcut'] }, { holdings: outsideFile }, { data: { sectors: outsideFile } }]) {
    expect(JSON.stringify(await call('/api/risk', { ...request, ...change }))).toMatch(/outside the workspace/);
  }
});
