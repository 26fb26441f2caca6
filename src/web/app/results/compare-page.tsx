import { someOf } from '../../../core/words.ts';
import type { HistoryEntry, OpenedRun } from '../../../report/api-types.ts';
import { differingSettings } from '../../../report/app/setting-words.ts';
import type { Block, Cell } from '../../../report/document.ts';
import { meaningOf } from '../../../report/glossary.ts';
import { scoreRows } from '../../../report/run/model-blocks.ts';
import { ACCOUNT_METRICS } from '../../../report/run/performance-blocks.ts';
import { isIdea, spanInWords } from '../../../report/run-words.ts';
import { answersOf, widenedWords } from '../../../report/verdict-blocks.ts';
import { Blocks } from '../../blocks/blocks.tsx';
import { StatusBadge } from '../../blocks/verdict.tsx';
import { useLoaded } from '../../parts/hooks.ts';
import { Callout, Card, Leaks, Loaded, PageTitle } from '../../parts/layout.tsx';
import { runSubtitle } from '../../run/sections.tsx';
import { get, pageLink, pathOf } from '../api.ts';
import { nameOf } from './result-actions.tsx';

const LETTERS = ['A', 'B'];

type NamedRun = OpenedRun & { readonly entry: HistoryEntry };

async function loadRun(id: string): Promise<NamedRun> {
  const [run, entry] = await Promise.all([
    get<OpenedRun>(pathOf('runs', id)),
    get<HistoryEntry>(pathOf('results', id)),
  ]);
  return { ...run, entry };
}

function RunCard({ id, letter, run: { record, entry } }: { id: string; letter: string; run: NamedRun }) {
  return (
    <Card half title={`${letter}: ${nameOf(entry)}`} note={runSubtitle(record)}>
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

function differences(runs: readonly NamedRun[]): Block {
  const facts: Record<string, (run: NamedRun) => string> = {
    Stocks: ({ record }) => someOf(record.stocks.map(({ symbol }) => symbol)),
    Prices: ({ record }) => spanInWords(record.stocks),
    Tested: ({ record }) => (isIdea(record) ? record.idea : 'a model'),
  };
  const ofFacts = Object.entries(facts).map(([title, factOf]) => [title, ...runs.map(factOf)]);
  const rows = [...ofFacts.filter(([, a, b]) => a !== b), ...differingSettings(...runs)];
  if (rows.length === 0) return { kind: 'text', tone: 'muted', text: 'The two have the same settings.' };
  const columns = ['Setting', ...runs.map(({ entry }, i) => `${LETTERS[i]}: ${nameOf(entry)}`)];
  return { kind: 'table', title: 'How they differ', columns: columns.map((title) => ({ title })), rows };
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
  ];
}

export function ComparePage({ ids }: { ids: readonly string[] }) {
  const loading = useLoaded(() => Promise.all(ids.map(loadRun)), ids);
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
            <Blocks blocks={[differences(runs)]} />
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
