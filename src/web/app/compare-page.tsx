import type { OpenedRun, Options } from '../../report/api-types.ts';
import type { Block, Cell } from '../../report/document.ts';
import { meaningOf } from '../../report/glossary.ts';
import { titleOf } from '../../report/option-schema.ts';
import { scoreRows } from '../../report/run/model-blocks.ts';
import { ACCOUNT_METRICS } from '../../report/run/performance-blocks.ts';
import { isIdea, stocksInWords } from '../../report/run-words.ts';
import { answersOf, widenedWords } from '../../report/verdict-blocks.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { StatusBadge } from '../blocks/verdict.tsx';
import { useLoaded } from '../parts/hooks.ts';
import { Callout, Card, Leaks, Loaded, PageTitle } from '../parts/layout.tsx';
import { runSubtitle } from '../run/sections.tsx';
import { get, pageLink, pathOf } from './api.ts';

const LETTERS = ['A', 'B'];

function RunCard({ id, letter, run: { record } }: { id: string; letter: string; run: OpenedRun }) {
  return (
    <Card half title={`${letter}: ${stocksInWords(record.stocks)}`} note={runSubtitle(record)}>
      <Leaks leaks={record.leaks} />
      <dl class="facts">
        {answersOf(record.findings).map(({ title, interval, status }) => (
          <div key={title}>
            <dt>
              {title}
              <small class="interval">{interval}</small>
            </dt>
            <dd>
              <StatusBadge status={status} />
            </dd>
          </div>
        ))}
      </dl>
      {record.trials > 1 && <p class="note">{widenedWords(record.trials)}</p>}
      <a href={pageLink('runs', id)}>Open {id}</a>
    </Card>
  );
}

const isGroup = (value: unknown): value is Options =>
  typeof value === 'object' && value !== null && (!Array.isArray(value) || value.some(isGroup));

const inWords = (value: unknown) =>
  isGroup(value) ? String(value.kind ?? JSON.stringify(value)) : [value ?? '–'].flat().slice(0, 20).join(', ');

/** `label.horizon` as the set-up form words it, "Forecast: horizon". A list's items count from 1. */
function optionName([section, ...keys]: readonly string[]): string {
  const words = keys.map((key) => (/^\d+$/.test(key) ? Number(key) + 1 : titleOf(key).toLowerCase()));
  return [titleOf(section), ...words].join(': ');
}

/** Two kinds of learner make one row, not one for each of their options. */
function differing(a: unknown, b: unknown, path: readonly string[] = []): string[][] {
  if (isGroup(a) && isGroup(b) && a.kind === b.kind)
    return Object.keys({ ...a, ...b }).flatMap((name) => differing(a[name], b[name], [...path, name]));
  return JSON.stringify(a) === JSON.stringify(b) ? [] : [[optionName(path), inWords(a), inWords(b)]];
}

function differences(runs: readonly OpenedRun[]): Block {
  const [a, b] = runs.map(({ study: { prices, ...settings } }) => settings);
  const rows = differing(a, b);
  if (rows.length === 0) return { kind: 'text', tone: 'muted', text: 'The two have the same settings.' };
  return {
    kind: 'table',
    title: 'Settings that differ',
    columns: ['Option', ...LETTERS].map((title) => ({ title })),
    rows,
  };
}

function comparison(runs: readonly OpenedRun[]): (Block | false)[] {
  const columns = (baseline: string, help?: string) => [
    { title: '' },
    ...LETTERS.map((title) => ({ title })),
    ...LETTERS.map((letter) => ({ title: `${letter}'s ${baseline}`, help })),
  ];
  const muted = (cell: Cell = '') => (typeof cell === 'object' ? ({ ...cell, tone: 'muted' } as Cell) : cell);
  const scores = runs.map(
    ({ record }) =>
      new Map(
        (isIdea(record) ? [] : scoreRows(record)).map(([title, model, baseline]) => [title, [model, muted(baseline)]]),
      ),
  );
  return [
    {
      kind: 'lines',
      title: 'Equity',
      y: { format: 'money', log: true },
      series: runs.flatMap(({ curves }, i) => [
        { name: LETTERS[i], x: curves.dates, y: curves.equity },
        ...(i === 0 ? [{ name: "Holding A's stocks", x: curves.dates, y: curves.benchmark, muted: true }] : []),
      ]),
    },
    {
      kind: 'table',
      title: 'Backtest',
      columns: columns('holding', meaningOf('Holding')),
      rows: ACCOUNT_METRICS.map(({ title, field, format }) => [
        title,
        ...runs.map(({ record }) => ({ value: record.backtest[field], format })),
        ...runs.map(({ record }) => muted({ value: record.trading.benchmarks.holding[field], format })),
      ]),
    },
    scores.some(({ size }) => size > 0) && {
      kind: 'table',
      title: 'Forecasts',
      columns: columns('baseline', 'What a forecast with no skill would score.'),
      rows: [...new Set(scores.flatMap((one) => [...one.keys()]))].map((title) => [
        title,
        ...[0, 1].flatMap((side) => scores.map((one) => one.get(title)?.[side] ?? null)),
      ]),
    },
    differences(runs),
  ];
}

export function ComparePage({ ids }: { ids: readonly string[] }) {
  const loading = useLoaded(() => Promise.all(ids.map((id) => get<OpenedRun>(pathOf('runs', id)))), ids);
  const testOf = ({ record }: OpenedRun) => [record.pricesHash, record.trading.from, record.trading.to].join();
  return (
    <>
      <PageTitle
        title="Two runs side by side"
        text="The better of two tries is partly luck, so trust the intervals more than the gap between them."
      />
      <Loaded from={loading}>
        {(runs) => (
          <div class="grid">
            {new Set(runs.map(testOf)).size > 1 && (
              <Callout
                tone="warning"
                title="These runs were tested on different prices or dates, so their figures do not compare fairly."
              />
            )}
            {runs.map((run, i) => (
              <RunCard key={ids[i]} id={ids[i]} letter={LETTERS[i]} run={run} />
            ))}
            <Blocks blocks={comparison(runs)} />
          </div>
        )}
      </Loaded>
    </>
  );
}
