import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  backtestIdea,
  readIdea,
  readRunRecord,
  readStudy,
  serve,
  signals,
  simulatePrices,
  track,
} from '../../dist/index.js';
import { treecast } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const root = scratchFolder();
const histories = simulatePrices({ stocks: 3, bars: 400, seed: 2 });
const dates = Array.from(histories[0].time, (time) => new Date(time).toISOString().slice(0, 10));
const RULE = 'close > lag(close, 20)';

function saved(name, lines) {
  writeFileSync(join(root, name), `${lines.join('\n')}\n`);
  return join(root, name);
}

const rowsOf = (cellsOf, from = 0) =>
  histories.flatMap((history) =>
    dates.slice(from).map((date, i) => `${date},${history.symbol},${cellsOf(history, from + i)}`),
  );
const prices = saved('prices.csv', [
  'date,symbol,open,close',
  ...rowsOf(({ open, close }, bar) => `${open[bar]},${close[bar]}`),
]);
const hasRisen = ({ close }, bar) => close[bar] > close[bar - 20];
const calls = saved('calls.csv', ['date,symbol,signal', ...rowsOf((...at) => (hasRisen(...at) ? 'buy' : 'sell'), 20)]);
const newFolder = () => join(scratchFolder(), 'idea');
const trade = (config, options = {}) => backtestIdea({ prices, ...config }, { threads: 1, ...options });

test.each([undefined, dates[100]])('a rule equals its signals in a file, from %s', async (testFrom) => {
  const [ofRule, ofFile] = [await trade({ rule: RULE, testFrom }), await trade({ signals: calls, testFrom })];
  expect(ofRule.from).toBe(testFrom ?? dates[20]);
  expect(ofRule.trades).toEqual(ofFile.trades);
  expect({ ...ofRule.summary, idea: '' }).toEqual({ ...ofFile.summary, idea: '' });
});

test('weights are traded as they are, and written out', async () => {
  const weights = saved('weights.csv', ['date,symbol,weight', `${dates[5]},SIM0001,50%`, `${dates[5]},SIM0002,-0.25`]);
  const out = newFolder();
  const { trades } = await trade({ weights }, { out });
  expect(trades.map(({ side }) => side)).toEqual(['long', 'short']);
  expect(readFileSync(join(out, 'weights.csv'), 'utf8')).toContain(`${dates[5]},SIM0002,-0.25`);
  await expect(signals(out)).rejects.toThrow('a backtest of a file');
});

test('scores alone are traded, and the result says how', async () => {
  const scores = saved('scores.csv', [
    'date,symbol,prediction',
    ...rowsOf(({ close }, bar) => close[bar] / close[bar - 20], 20),
  ]);
  const { trades, summary, noticeDetails } = await trade({ signals: scores });
  expect(trades.length).toBeGreaterThan(10);
  expect(summary.evidence.scores.byScore).toHaveLength(5);
  expect(noticeDetails.map(({ code }) => code)).toEqual(['scores-as-signals']);
});

const file = (name, column, ...cells) =>
  saved(name, [`date,symbol,${column}`, ...cells.map((cell, bar) => `${dates[bar]},SIM0001,${cell}`)]);

test.each([
  [{}, 'nothing to trade'],
  [{ rule: RULE, signals: calls }, 'one idea'],
  [{ exit: RULE }, 'needs a rule'],
  [{ rule: 'close > sma(close, 500)' }, 'needs 500 bars'],
  [{ rule: RULE, customStrategy: 'mine' }, 'No strategy is called "mine"'],
  [{ rule: RULE, validation: { testSymbols: ['SIM0001'] } }, 'testSymbols cannot apply'],
  [{ signals: file('positions.csv', 'signal', '0.0', '1.0', '0.0') }, /all 0 or 1.*write -1 or sell/],
  [{ signals: file('floats.csv', 'signal', 0.3) }, 'call the column score'],
  [{ weights: file('percents.csv', 'weight', 25) }, 'such as 0.25 for 25%'],
  [{ weights: file('gap.csv', 'weight', 0.5, '') }, 'the weight is empty'],
  [{ weights: calls, trading: { strategy: { kind: 'top-k' } } }, '"top-k" cannot apply'],
])('%j is refused', (config, message) => expect(trade(config)).rejects.toThrow(message));

test.each(['buy', '1'])('a file of nothing but %s is not ambiguous', async (word) => {
  expect((await trade({ signals: file('buys.csv', 'signal', word, word) })).trades).toHaveLength(1);
});

test('an empty score column leaves the signals to be judged', async () => {
  const path = saved('blank.csv', [
    'date,symbol,signal,score',
    ...rowsOf((...at) => (hasRisen(...at) ? 'buy,' : 'sell,'), 20),
  ]);
  expect((await trade({ signals: path })).summary.findings).toEqual((await trade({ rule: RULE })).summary.findings);
});

describe('the folder', () => {
  test('opens in the web app, with its charts', async () => {
    const out = newFolder();
    const { summary, trades } = await trade({ rule: RULE }, { out });
    const server = await serve({ workspace: dirname(out), port: 0 });
    onTestFinished(() => server.close());
    const get = async (path) => (await fetch(new URL(`api/${path}`, server.url))).json();
    expect((await get('history')).entries).toMatchObject([
      { id: 'idea', command: 'backtest', verdict: summary.verdict },
    ]);
    expect(await get('runs/idea')).toMatchObject({ tradeCount: trades.length, study: { rule: RULE } });
    const { bars } = await get('runs/idea/chart?symbol=SIM0001');
    expect(bars.signal.slice(20)).toEqual(dates.slice(20).map((_, i) => (hasRisen(histories[0], 20 + i) ? 1 : -1)));
  });

  test('reruns itself, which is no new trial, though another idea is', async () => {
    const out = newFolder();
    const first = await trade({ rule: RULE, exit: 'close < sma(close, 30)', horizon: 5 }, { out });
    const config = join(out, 'study.yaml');
    expect((await backtestIdea(await readIdea(config), { out, threads: 1 })).summary).toEqual(first.summary);
    const { summary } = await trade({ signals: calls }, { out: join(out, '../other') });
    expect([summary.trials, summary.findings.profit.confidence]).toEqual([2, 0.975]);
    expect(JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'))).toMatchObject({
      format: 1,
      verdict: first.summary.verdict,
    });
    await expect(readStudy(config)).rejects.toThrow('"rule" is for a backtest');
    await expect(readRunRecord(out)).rejects.toThrow('holds a backtest');
  });

  test('may be one of the first release, or a copy with no manifest', async () => {
    const out = newFolder();
    mkdirSync(out);
    writeFileSync(
      join(out, 'equity.csv'),
      'date,equity,cash,exposure,drawdown,benchmark,benchmark_at_exposure,last_move\n',
    );
    await trade({ rule: RULE }, { out });
    rmSync(join(out, '.treecast-files.json'));
    await trade({ signals: calls }, { out });
    expect(existsSync(join(out, 'report.html'))).toBe(true);
  });
});

describe('daily use', () => {
  const day = dates.findIndex((_, bar) => bar > 300 && hasRisen(histories[0], bar) && !hasRisen(histories[1], bar));

  test("gives a rule's signals, ranges and the backtest's orders, and tracks them", async () => {
    const out = newFolder();
    const { orders } = await trade({ rule: RULE, testFrom: dates[day], trading: { wholeShares: true } }, { out });
    const today = await signals(out, { data: { to: dates[day] }, cash: 100_000, force: true, threads: 1 });
    const bySymbol = today.signals.toSorted((a, b) => a.symbol.localeCompare(b.symbol));
    expect(bySymbol.map(({ signal }) => signal)).toEqual(histories.map((one) => (hasRisen(one, day) ? 'buy' : 'sell')));
    expect(today.signals.every(({ rangeLow, close, rangeHigh }) => rangeLow < close && close < rangeHigh)).toBe(true);
    expect(today.account.wanted).not.toEqual([]);
    expect(today.account.wanted).toEqual(orders.filter(({ date }) => date === dates[day]));
    expect(today.problems.map(({ kind }) => kind)).toEqual(['stale-prices']);
    expect((await track(out, { threads: 1 })).late.signals).toBe(3);
  });

  test('gives the orders of a portfolio with no scores', async () => {
    const out = newFolder();
    await trade({ trading: { strategy: { kind: 'portfolio' } } }, { out });
    const { account, verdict } = await signals(out, { cash: 100_000, force: true, threads: 1 });
    expect(account.orders.map(({ action }) => action)).toEqual(['buy', 'buy', 'buy']);
    expect(verdict.direction).toBeUndefined();
  });
});

test("a TypeScript plugin's strategy is traded with no signals, from the command line", async () => {
  const plugin = saved('plugin.ts', [
    "enum Stock { Second = 'SIM0002' }",
    'export const strategies = { second: (view: { date: string }): object => ({ [Stock.Second]: 0.5 }), none: () => ({}) };',
  ]);
  const flags = ['--plugin', plugin, '--strategy', 'second', '--test-from', dates[200], '--json', '--threads', '1'];
  const { stdout, stderr } = await treecast(['backtest', prices, ...flags], { cwd: root });
  const { trades, from, verdict } = JSON.parse(stdout || stderr);
  expect([from, ...new Set(trades.map(({ symbol }) => symbol))]).toEqual([dates[200], 'SIM0002']);
  expect(Object.keys(verdict)).toEqual(['direction', 'profit']);
  const strategies = { a: () => ({}), b: () => ({}) };
  await expect(trade({ rule: RULE }, { plugins: { strategies } })).rejects.toThrow('Name the one to trade');
});
