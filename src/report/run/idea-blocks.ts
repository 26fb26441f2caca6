import type { Trade } from '../../backtest/types.ts';
import type { IdeaSummary, Judgement } from '../../study/judge-signals.ts';
import type { RankIcs, ScoreEvidence } from '../../verdict/score-evidence.ts';
import { exists, tableOf } from '../cells.ts';
import type { Block, Section } from '../document.ts';
import { stocksInWords } from '../run-words.ts';
import { type SweepRecord, sweepSections } from '../search/sweep-sections.ts';
import { allowingWords, verdictBlocks } from '../verdict-blocks.ts';
import { returnByScoreBars, whatFollowedTable } from './model-blocks.ts';
import { backtestOf, backtestSections } from './performance-blocks.ts';

function decayTable(decay: readonly RankIcs[]): Block {
  const table = tableOf<RankIcs>(
    [
      { title: 'Bars ahead', format: 'whole', cell: ({ horizon }) => horizon },
      { title: 'Rank IC', format: 'threePlaces', cell: ({ rankIc }) => rankIc },
      { title: 'Tradable rank IC', format: 'threePlaces', cell: ({ tradableRankIc }) => tradableRankIc },
    ],
    decay,
  );
  const note = 'How well the scores ranked the stocks, and for how long. Chance is 0, and the intervals are 95%.';
  return { ...table, title: 'Rank IC by horizon', note, half: true };
}

function turnoverFacts({ top, bottom, rankAutocorrelation }: ScoreEvidence['turnover']): Block {
  return {
    kind: 'facts',
    title: 'Turnover of the scores',
    note: 'From one date of the scores to the next. The faster they change, the more they cost to follow.',
    half: true,
    facts: [
      ['New in the top fifth', top, 'percent'],
      ['New in the bottom fifth', bottom, 'percent'],
      ['Rank autocorrelation', rankAutocorrelation, 'threePlaces'],
    ],
  };
}

/** What lies behind the Direction finding. There is none for weights, or for a strategy with no signals. */
export function evidenceBlocks({ evidence: { bySignal, scores }, horizon }: Judgement): Block[] {
  if (!bySignal) return [];
  const followed = whatFollowedTable(bySignal, horizon);
  if (!scores) return [followed];
  const { decay, byScore, turnover } = scores;
  return [
    { ...returnByScoreBars(byScore, bySignal, horizon), half: true },
    ...(decay.length > 0 ? [decayTable(decay)] : []),
    { ...followed, half: true },
    ...(exists(turnover.top) ? [turnoverFacts(turnover)] : []),
  ];
}

/** A terminal draws no charts. */
function asTable(block: Block): Block {
  if (block.kind !== 'bars') return block;
  const { title, note, labels, series, format } = block;
  const columns = [{ title: '' }, ...labels.map((label) => ({ title: label, format }))];
  return { kind: 'table', title, note, columns, rows: series.map(({ name, values }) => [name, ...values]) };
}

/** A backtest for a terminal. The verdict comes last, so that it is what stays on the screen. */
export function ideaSections(summary: IdeaSummary & Partial<SweepRecord>, trades: readonly Trade[]): Section[] {
  const { idea, findings, stocks, trials } = summary;
  const evidence = evidenceBlocks(summary).map(asTable);
  return [
    ...sweepSections(summary),
    ...backtestSections({ ...backtestOf(summary), trades }),
    ...(evidence.length > 0 ? [{ title: 'Evidence', blocks: evidence }] : []),
    {
      title: `Verdict on ${stocksInWords(stocks)}${allowingWords(trials)}`,
      text: `Tested: ${idea}.`,
      blocks: verdictBlocks(findings),
    },
  ];
}
