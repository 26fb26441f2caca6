import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { formatTime } from '../../src/core/time.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWebApp } from '../support/web-app.ts';

const [workspace, elsewhere] = [scratchFolder(), scratchFolder()];
const histories = simulatePrices({ stocks: 2, bars: 900 });
const [{ symbol, time }] = histories;
const study = { features: ['returns(close, 5)', 'rsi(close, 14)'], learner: { kind: 'decision-tree', maxDepth: 2 } };
const sweep = { rule: 'close > sma(close, bars)', sweep: { bars: '10..30:10' } };
let app = null;

beforeAll(async () => {
  mkdirSync(join(workspace, 'prices'));
  priceFolder(histories, join(workspace, 'prices'));
  const rows = (first, second) => [
    `${formatTime(time[100])},${symbol},${first}`,
    `${formatTime(time[200])},${symbol},${second}`,
  ];
  writeFileSync(join(workspace, 'calls.csv'), ['date,symbol,signal', ...rows('buy', 'sell')].join('\n'));
  writeFileSync(join(workspace, 'weights.csv'), ['date,symbol,weight', ...rows(0.5, 0)].join('\n'));
  app = await startWebApp(workspace);
}, 60_000);
afterAll(() => app.stop());

const get = async (path) => (await fetch(`${app.url}api/${path}`)).json();
async function post(path, command, config, options) {
  const body = JSON.stringify({ command, config: { prices: 'prices', ...config }, options });
  return (await fetch(`${app.url}api/${path}`, { method: 'POST', body })).json();
}

/** Runs a job, and gives what its page opens. */
async function opened(...request) {
  const { id, kind, refusal } = await post('jobs', ...request);
  expect(refusal).toBeUndefined();
  await vi.waitUntil(async () => (await get(`jobs/${id}`)).state !== 'running', { timeout: 60_000, interval: 100 });
  expect((await get(`jobs/${id}`)).error).toBeUndefined();
  return { ...(await get(`${kind}s/${id}`)), read: (name) => readFileSync(join(workspace, id, name), 'utf8') };
}

/** Runs what the form shows for a terminal, in another folder. */
async function inTerminal(...request) {
  const { yaml, command } = await post('check', ...request);
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'study.yaml'), yaml);
  return JSON.parse((await treecast([...command.split(' ').slice(1), '--json', '--threads', '1'], { cwd })).stdout);
}

test('a rule with an exit opens as a run', async () => {
  const { record } = await opened('backtest', { rule: 'rsi(close, 14) < 40', exit: 'rsi(close, 14) > 60' });
  expect(record).toMatchObject({ command: 'backtest', idea: 'rsi(close, 14) < 40, until rsi(close, 14) > 60' });
});

test('a sweep tries each value, as does its command', async () => {
  const { record } = await opened('backtest', sweep);
  expect(record.candidates.map(({ values }) => values.bars)).toEqual([10, 20, 30]);
  expect((await inTerminal('backtest', sweep)).candidates).toEqual(record.candidates);
});

test.each([{ signals: 'calls.csv' }, { weights: 'weights.csv' }])(
  'a file trades on its own dates: %o',
  async (file) => {
    const [, ...trades] = (await opened('backtest', file)).read('trades.csv').trim().split('\n');
    expect(trades).toEqual([expect.stringMatching(`${symbol}.*${formatTime(time[101])}.*${formatTime(time[201])}`)]);
    expect((await post('check', 'backtest', file)).yaml).toContain(`/${Object.values(file)[0]}`);
  },
);

test.each([
  ['backtest', {}],
  ['run', study],
])('a portfolio keeps its cap, by %s', async (command, config) => {
  const { read } = await opened(command, { ...config, trading: { strategy: { kind: 'portfolio', maxWeight: 0.3 } } });
  const [, ...rows] = read('weights.csv').trim().split('\n');
  expect(Math.max(...rows.map((row) => Number(row.split(',').at(-1))))).toBeCloseTo(0.3, 3);
});

test('compare ranks the learners that were chosen', async () => {
  const request = ['compare', { features: study.features }, { learners: ['qda', 'decision-tree'], quadraticRows: 100 }];
  const { command, read } = await opened(...request);
  expect([command, JSON.parse(read('search.json')).leaderboard.length]).toEqual(['compare', 2]);
  expect((await post('check', ...request)).command).toBe(
    'treecast compare --config study.yaml --learners qda,decision-tree --quadratic-rows 100',
  );
});

test('tune tries what was typed, as does its command', async () => {
  const request = ['tune', study, { try: { 'learner.maxDepth': '1,3' }, method: 'grid', mask: false }];
  const { space, leaders } = JSON.parse((await opened(...request)).read('search.json'));
  expect(space).toEqual({ 'learner.maxDepth': [1, 3] });
  expect((await inTerminal(...request)).leaders).toEqual(leaders);
});

test('an audit finds a shuffled split', async () => {
  const { command, document } = await opened('audit', { ...study, validation: { kind: 'shuffled' } });
  expect(command).toBe('audit');
  expect(document.leaks).not.toEqual([]);
});

test('a search shows its progress, and saves nothing once cancelled', async () => {
  const { id, title } = await post('jobs', 'tune', { learner: { kind: 'extra-trees', trees: 50_000 } });
  expect(title).toBe('Tuning the study');
  await vi.waitUntil(async () => (await get(`jobs/${id}`)).progress, { timeout: 30_000 });
  expect((await post(`jobs/${id}/cancel`)).state).toBe('cancelled');
  expect(readdirSync(workspace)).not.toContain(id);
});

test.each([
  [
    'backtest',
    { rule: 'close > smaa(close, 5)' },
    undefined,
    /^rule: No function is called "smaa". Did you mean "sma"\?$/,
  ],
  ['backtest', { rule: 'close > sma(close, 2000)' }, undefined, /^rule: .*needs 2000 bars/],
  ['backtest', { ...sweep, sweep: { bars: '10,800' } }, undefined, /^rule: The longest warm-up is 799.*"Test from"/],
  ['backtest', { ...sweep, sweep: { bars: '10,0' } }, undefined, /^rule: .* This is with bars = 0\.$/],
  ['backtest', { signals: 'weights.csv' }, undefined, /^signals: weights\.csv/],
  ['backtest', { rule: 'close > 1', trading: { strategy: { kind: 'top-k' } } }, undefined, /score/],
  ['compare', { label: { kind: 'return' } }, { objective: 'accuracy' }, /^objective: A regression has no accuracy/],
  ['compare', {}, { learners: ['qda', 'ridge-regression'] }, /^learners: ridge-regression cannot do classification/],
  ['audit', { label: { kind: 'return' }, learner: 'qda' }, undefined, /^learner: qda cannot do regression/],
  ['tune', { testFrom: '2090-01-01' }, undefined, /^testFrom: A search needs prices both before and after/],
])('what the prices rule out is known before a %s starts (%#)', async (command, config, options, expected) => {
  const { problems } = await post('inspect', command, config, options);
  expect(problems).toEqual([expect.stringMatching(expected)]);
  expect(problems[0]).not.toMatch(/--|`/);
});

test.each([
  ['tune', {}, { try: { 'label.horizon': '5,0' } }, /^space\.label\.horizon: 0 is too small/],
  ['tune', {}, { try: { seed: '1,2' } }, /"seed" cannot be tuned/],
  ['compare', {}, { learners: ['qdda'] }, /^learners.*Did you mean "qda"/],
  ['compare', {}, { out: elsewhere }, /unknown option "out"/],
  ['audit', {}, { plugins: 'mine.mjs' }, /unknown option "plugins"/],
  ['backtest', { customStrategy: 'mine' }, undefined, /needs a plugin/],
  ['backtest', { signals: join(elsewhere, 'calls.csv') }, undefined, /outside the workspace/],
  ['backtest', { weights: '../weights.csv' }, undefined, /outside the workspace/],
])('a bad %s is refused at once (%#)', async (command, config, options, expected) => {
  expect((await post('check', command, config, options)).problems).toEqual([expect.stringMatching(expected)]);
  expect(await post('jobs', command, config, options)).toEqual({ refusal: expect.any(String) });
});
