import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import * as library from '../dist/index.js';
import { ideaSchema, parseIdea } from '../src/study/idea.ts';
import { studySchema } from '../src/study/schema.ts';
import { treecast } from './support/cli.ts';
import { priceService } from './support/price-service.ts';
import { priceFolder } from './support/prices.ts';
import { scratchFolder } from './support/scratch.ts';

const root = resolve(import.meta.dirname, '..');
const docs = readdirSync(join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', ...docs.map((name) => join('docs', name))];
const TUTORIAL = join('docs', 'tutorial.md');
const textOf = (page) => readFileSync(join(root, page), 'utf8');
const found = (pattern, among = pages) =>
  among.flatMap((page) => [...textOf(page).matchAll(pattern)].map(([, text]) => [page, text]));

const examples = found(/^```js\n(.*?)^```/gms).filter(([, code]) => /^import [^;]* from 'treecast/m.test(code));

test.each(examples)('an example in %s runs', async (_, code) => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/treecast'), 'junction');
  writeFileSync(join(cwd, 'example.mjs'), code);
  const { stderr } = await promisify(execFile)(process.execPath, ['example.mjs'], {
    cwd,
    env: { ...process.env, TREECAST_THREADS: '1' },
  });
  expect(stderr).toBe('');
});

const wordsOf = (line) => line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$|'/g, '$2'));

describe('the commands shown', () => {
  const commands = found(/^```sh\n(.*?)^```/gms).flatMap(([page, block]) =>
    [...block.matchAll(/^treecast ([^#\n]+)/gm)].map(([, line]) => [page, wordsOf(line)]),
  );
  /** Servers never end, a cluster's host is made up, and a recipe needs its own prices. Each has tests of its own, as the tutorial does. */
  const canRun = ([page, [name]]) => name !== 'serve' && !/cluster|recipes|tutorial/.test(page);
  /** Added last, to keep a search short and to list orders on old prices. */
  const EXTRA_FLAGS = {
    compare: ['--learners', 'qda,naive-bayes'],
    tune: ['--trials', '2', '--folds', '2'],
    select: ['--trials', '4', '--method', 'subsets', '--folds', '2'],
    signals: ['--force'],
  };
  const histories = library.simulatePrices({ stocks: 3, bars: 260, start: '2011-02-01' });
  const rows = ({ time, close }) =>
    Array.from(time, (at, bar) => ({ date: new Date(at).toISOString().slice(0, 10), close: close[bar] }));

  function userFolder() {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'prices'));
    priceFolder(histories, join(cwd, 'prices'));
    priceFolder([{ ...histories[0], symbol: 'SPY' }], cwd);
    const files = {
      'study.yaml': 'learner: naive-bayes',
      'space.yaml': found(/^```yaml\n(# space\.yaml.*?)^```/gms)[0][1],
      'mine.mjs': 'export const features = [];',
      'calls.csv': 'date,symbol,signal\n2011-06-01,SIM0001,buy',
      'scores.csv': 'date,symbol,score\n2011-06-01,SIM0001,0.1\n2011-06-02,SIM0001,0.3',
      'weights.csv': 'date,symbol,weight\n2011-06-01,SIM0001,0.5',
      'strategy.ts': 'export const strategies = { half: (): object => ({ SIM0001: 0.5 }) };',
      'account.csv': found(/^```csv\n(symbol,shares.*?)^```/gms)[0][1].replace('182.50,2024-02-01', ','),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    return cwd;
  }

  test('run, one after another', { timeout: 300_000 }, async () => {
    const tickers = ['AAPL', 'MSFT', 'NVDA', 'SAP.DE', '^GSPC'];
    await priceService(Object.fromEntries(tickers.map((ticker, i) => [ticker, rows(histories[i % 3])])));
    const cwd = userFolder();
    for (const [page, words] of commands.filter(canRun)) {
      const { status, stderr } = await treecast([...words, ...(EXTRA_FLAGS[words[0]] ?? [])], { cwd });
      expect(status, `${page}: treecast ${words.join(' ')}\n${stderr}`).toBe(0);
    }
  });

  test('in the tutorial run as written in an empty folder, and print what it quotes', {
    timeout: 300_000,
  }, async () => {
    const steps = commands.filter(([page]) => page === TUTORIAL).map(([, words]) => words);
    const tickers = steps.find(([name]) => name === 'fetch').filter((word) => /^[A-Z]+$/.test(word));
    const prices = library.simulatePrices({ stocks: tickers.length, bars: 300, start: '2011-02-01' });
    await priceService(Object.fromEntries(tickers.map((ticker, i) => [ticker, rows(prices[i])])));
    const cwd = scratchFolder();
    for (const [, text] of found(/^```yaml\n(.*?)^```/gms, [TUTORIAL]))
      writeFileSync(join(cwd, /\S+\.yaml/.exec(text)[0]), text);

    let printed = '';
    for (const words of steps) {
      const { status, stdout, stderr } = await treecast(words, { cwd });
      expect(status, `treecast ${words.join(' ')}\n${stderr}`).toBe(0);
      printed += stdout;
    }
    const quoted = found(/^```text\n(.*?)^```/gms, [TUTORIAL]).flatMap(([, block]) => block.trim().split(/\n */));
    expect([...quoted, 'allowing for 2 studies tried'].filter((line) => !printed.includes(line))).toEqual([]);
    expect(found(/`(runs\/[^`]+)`/g, [TUTORIAL]).filter(([, path]) => !existsSync(join(cwd, path)))).toEqual([]);
  });

  test('have every flag that the docs give them or name', async () => {
    const names = [...(await treecast(['--help'])).stdout.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, name]) => name);
    const flagsOf = {};
    for (const name of names) flagsOf[name] = (await treecast(['help', name])).stdout.match(/--[\w-]+/g) ?? [];
    const isFlag = (word) => word.startsWith('--');
    const misused = commands.filter(([, words]) =>
      words.filter(isFlag).some((flag) => !flagsOf[words[0]].includes(flag)),
    );
    const unknown = found(/`(--[\w-]+)/g).filter(([, flag]) => !Object.values(flagsOf).flat().includes(flag));
    expect([...misused, ...unknown]).toEqual([]);
  });
});

test('every study shown in YAML is valid', () => {
  const configs = found(/^```yaml\n(.*?)^```/gms).map(([page, text]) => [page, parse(text)]);
  const studies = configs.filter(([, config]) =>
    Object.keys(config).every((key) => key in { ...studySchema.shape, ...ideaSchema.shape }),
  );
  expect(studies.length).toBeGreaterThan(0);
  for (const [page, config] of studies) expect(() => parseIdea(config, page)).not.toThrow();
});

test('the reference is up to date', async () => {
  const { stderr } = await promisify(execFile)(process.execPath, ['scripts/write-reference.mjs', '--check'], {
    cwd: root,
  });
  expect(stderr).not.toContain('out of date');
});

test('every link between pages leads somewhere', () => {
  const anchorOf = ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const isBroken = ([page, link]) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(root, target))) return true;
    return (
      anchor !== undefined &&
      !found(/^#+ (.+)/gm, [target])
        .map(anchorOf)
        .includes(anchor)
    );
  };
  expect(found(/(?:\]\(|src=")(?!https?:)([^)"]+)/g, [...pages, 'CHANGELOG.md']).filter(isBroken)).toEqual([]);
});

test('the README lists every page', () => {
  const listed = (name) => textOf('README.md').includes(`(docs/${name})`);
  expect(docs.filter((name) => !name.startsWith('recipes') && !listed(name))).toEqual([]);
});

test('every path of the project that the docs name exists', () => {
  const paths = found(/`(?:node )?((?:src|test|scripts|bench)\/[\w./-]+)/g);
  expect(paths.filter(([, path]) => !existsSync(join(root, path)))).toEqual([]);
});
