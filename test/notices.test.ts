import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { asFlag, wordFor } from '../src/cli/wording.ts';
import { inspectPrices } from '../src/commands/inspect.ts';
import { leak, listed, NAMED_OPTIONS, notice, reword, rewording } from '../src/core/notice.ts';
import { asLabel } from '../src/report/wording.ts';
import { studyJsonSchema } from '../src/study/schema.ts';
import { treecast } from './support/cli.ts';
import { scratchFolder } from './support/scratch.ts';
import { startWebApp } from './support/web-app.ts';

const root = join(import.meta.dirname, '../src');
const sources = readdirSync(root, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => ({ file, text: readFileSync(join(root, file), 'utf8') }));
const linesOf = (files) =>
  files.flatMap(({ file, text }) =>
    text.split('\n').flatMap((line) => (/^\s*(\/\/|\/?\*)/.test(line) ? [] : `${file}: ${line.trim()}`)),
  );
const ofCli = sources.filter(({ file }) => file.startsWith('cli'));
const belowCli = linesOf(sources.filter((source) => !ofCli.includes(source)));

describe('below the command line', () => {
  test("no text names a flag, but for Node's own and the commands that the web app offers to copy", () => {
    const named = belowCli.filter((line) => /(?:[\w.,;] |['"`]|\w \()--[a-z$][a-z{-]*\b(?![\w.-]*\s[>:=])/.test(line));
    expect(
      named.filter((line) => !/^server.(command-line|job-kinds)\.ts|--max-old-space-size|var\(--/.test(line)),
    ).toEqual([]);
  });

  test('no message holds a command line', () => {
    const named = belowCli.filter((line) => /treecast (run|fetch|signals|track|inspect|worker|backtest)\b/.test(line));
    expect(named.filter((line) => !/^(server.study-requests|report.wording)\.ts/.test(line))).toEqual([]);
  });

  test('every option of the prices that a message names is reworded', () => {
    const named = belowCli.flatMap((line) => [...line.matchAll(/`(data\.\w+)/g)].map(([, name]) => name));
    expect(named.length).toBeGreaterThan(20);
    expect(NAMED_OPTIONS).toEqual(expect.arrayContaining(named));
  });
});

test.each(NAMED_OPTIONS)('%s is an option, with a flag and a wording for pages', (name) => {
  const inStudy = name.split('.').reduce((schema, key) => schema?.properties?.[key], studyJsonSchema());
  const declared = new RegExp(`readonly ${name}\\?:|: +${name}: (z\\b|\\w+Schema)`);
  expect(inStudy !== undefined || belowCli.some((line) => declared.test(line))).toBe(true);

  const text = `Use \`${name}\`.`;
  const flags = reword(text, asFlag).match(/--[a-z-]+|PRICES/g);
  const defined = ofCli.map((source) => source.text).join();
  for (const flag of flags) expect(defined).toMatch(flag === 'PRICES' ? '[prices...]' : new RegExp(`'${flag}[ ']`));
  expect(reword(text, asLabel)).not.toMatch(/`|--|undefined/);
});

test.each([
  ['`refit`', '--refit', '"Refit if due"'],
  ['`data.encoding: gbk`', '--encoding gbk', '"Encoding" (gbk)'],
  ['`data.columns.close: NAV`', '--column close=NAV', '"Columns: Close" (NAV)'],
  ['`data.to`', '--to', 'data.to in the config file'],
  ['`set.compare: true`', '--set compare', '"Compare"'],
  ["`fetchPrices('A', { full: true })`", '"treecast fetch --full A"', 'a full download of A'],
])('%s reads as %s in a terminal and %s on a page', (mention, flag, label) => {
  expect([asFlag, asLabel].map((wording) => reword(`Use ${mention}.`, wording))).toEqual([
    `Use ${flag}.`,
    `Use ${label}.`,
  ]);
});

test('a command with no flag for an option points to the config file', ({ onTestFinished }) => {
  wordFor(new Command().option('--to <date>'));
  onTestFinished(() => wordFor(undefined));
  expect(reword('Widen `data.from` and `data.to`.', asFlag)).toBe('Widen data.from in the config file and --to.');
});

test("users' own text is not reworded", () => {
  const own = ['No column is called "my `refit` date".', 'Read `refit`.csv', '`refit`  1.5', 'Left out `mine`.'];
  expect(own.map((text) => reword(text, asFlag))).toEqual(own);
  expect(JSON.stringify({ symbol: 'A `refit`' }, rewording(asFlag))).toBe('{"symbol":"A `refit`"}');
});

test('a result lists leaks and other notices apart, and both in full', () => {
  const both = [leak('split', 'Shuffled.'), notice('late', 'low', 'Use `data.to: 2020-01-01` or `force`.')];
  expect(listed(both)).toEqual({
    leaks: ['Shuffled.'],
    notices: [both[1].message],
    noticeDetails: [
      { code: 'leak-split', severity: 'high', message: 'Shuffled.' },
      { code: 'late', severity: 'low', message: both[1].message, option: 'data.to' },
    ],
  });
});

test('one notice reaches the library, the command line and the web app, each in its own words', async () => {
  const workspace = scratchFolder();
  const path = join(workspace, 'X.csv');
  const evenings = Array.from({ length: 90 }, (_, i) => new Date(Date.UTC(2023, 0, 1 + i, 15)));
  const rows = evenings
    .filter((time) => time.getUTCDay() < 5)
    .map((time, i) => `${time.toISOString()},${100 + (i % 3)}`);
  writeFileSync(path, ['date,close', ...rows].join('\n'));
  const worded = (option) =>
    expect.objectContaining({
      ...{ code: 'dates-moved', severity: 'low', option: 'data.timeZone', symbol: 'X' },
      message: expect.stringContaining(`Set ${option} to be sure.`),
    });

  expect((await inspectPrices([path], { threads: 1 })).warnings).toContainEqual(worded('`data.timeZone`'));
  expect(JSON.parse((await treecast(['inspect', path, '--json'])).stdout).warnings).toContainEqual(
    worded('--time-zone'),
  );
  expect((await treecast(['inspect', path])).stdout).toContain('Set --time-zone to be sure.');

  const app = await startWebApp(workspace);
  const ask = async (prices) =>
    (await fetch(`${app.url}api/inspect`, { method: 'POST', body: JSON.stringify({ config: { prices } }) })).json();
  try {
    expect((await ask('X.csv')).warnings).toContainEqual(worded('"Time zone"'));
    writeFileSync(join(workspace, 'Y.csv'), 'date,close\n01/02/2024,1\n03/04/2024,2\n');
    expect((await ask('Y.csv')).refused[0].message).toContain('Set "Date order" (dmy) or "Date order" (mdy).');
  } finally {
    await app.stop();
  }
}, 30_000);
