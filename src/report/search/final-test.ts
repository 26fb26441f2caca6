import type { Curves } from '../../backtest/types.ts';
import { formatTimes } from '../../core/time.ts';
import type { Score } from '../../search/objectives.ts';
import { OBJECTIVES, type Objective, type Scores } from '../../search/objectives.ts';
import type { StudyResult } from '../../study/run-study.ts';
import type { Study } from '../../study/schema.ts';
import type { Summary } from '../../study/summary.ts';
import { formatted } from '../cells.ts';
import type { Block, Column, Document, Estimate, Section } from '../document.ts';
import { stocksInWords } from '../run-words.ts';
import { allowingWords, answersOf, STATUS_WORDS, widenedWords } from '../verdict-blocks.ts';
import { type Luck, luckSection } from './luck.ts';

export const OBJECTIVE_COLUMNS: Readonly<Record<Objective, Required<Column>>> = {
  'balanced-accuracy': {
    title: 'Balanced accuracy',
    format: 'percent',
    help: 'The share of each class that was called right, averaged over the classes.',
  },
  accuracy: { title: 'Accuracy', format: 'percent', help: 'The share of calls that were right.' },
  skill: { title: 'Skill', format: 'threePlaces', help: 'The share of the loss of a naive forecast that was removed.' },
  direction: {
    title: 'Direction',
    format: 'threePlaces',
    help: 'The correlation of the score with returns, net of the mean and scaled by volatility.',
  },
  sharpe: { title: 'Sharpe ratio', format: 'twoPlaces', help: 'Yearly return for the risk, after costs.' },
};

export const objectiveName = (objective: Objective) =>
  objective === 'sharpe' ? 'Sharpe ratio' : OBJECTIVE_COLUMNS[objective].title.toLowerCase();

export const baselineName = (objective: Objective) => (objective === 'sharpe' ? 'Holding' : 'No skill');

export const estimateOf = ({ estimate, low, high }: Score): Estimate => ({ estimate, low, high });

const POINTS_DRAWN = 1500;

/** What every search reports. The verdict, forecast and backtest are the winner's, in the final test period. */
export interface SearchRecord
  extends Pick<
    Summary,
    'verdict' | 'findings' | 'forecast' | 'backtest' | 'leaks' | 'notices' | 'noticeDetails' | 'warnings' | 'trials'
  > {
  readonly format: number;
  readonly version: string;
  readonly createdAt: string;
  readonly command: string;
  readonly pricesHash: string;
  readonly finalTest: { readonly from: string; readonly to: string; readonly scores: Scores };
  readonly overfitting: Luck;
  /** The winner, as study.yaml holds it. */
  readonly study: Study;
}

/** A command's own part of its report. */
export interface SearchPage {
  readonly title: string;
  /** What won, in a sentence. */
  readonly outcome: string;
  readonly objective: Objective;
  /** The winner's, in the search period. */
  readonly scores: Scores;
  readonly sections: readonly Section[];
}

function verdictBlock({ findings, trials }: SearchRecord): Block {
  const rows = answersOf(findings).map(({ title, answer, tone, summary }) => [title, { value: answer, tone }, summary]);
  const columns = [{ title: 'Question' }, { title: 'Verdict' }, { title: 'Meaning' }];
  return { kind: 'table', columns, rows, note: widenedWords(trials) };
}

function scoresBlock(searched: Scores, { finalTest: { scores } }: SearchRecord): Block {
  const rows = OBJECTIVES.filter((name) => Number.isFinite(scores[name].estimate)).map((name) => {
    const { title, format } = OBJECTIVE_COLUMNS[name];
    const { estimate, low, high, baseline } = scores[name];
    return [title, ...[estimate, low, high, baseline, searched[name].estimate].map((value) => ({ value, format }))];
  });
  const titles = ['Final test', '95% from', 'to', 'Baseline', 'In the search'];
  return {
    kind: 'table',
    note: 'Scores in the search are flattered by having been chosen. Unlike the verdict, these intervals do not widen with the trials. The baseline is no skill or, for the Sharpe ratio, holding.',
    columns: [{ title: 'Measure' }, ...titles.map((title) => ({ title, format: 'threePlaces' as const }))],
    rows,
  };
}

function equityBlock({ time, equity, benchmark }: Curves): Block {
  const stride = Math.ceil(time.length / POINTS_DRAWN);
  const isDrawn = (_: unknown, bar: number) => (time.length - 1 - bar) % stride === 0;
  const x = formatTimes(time).filter(isDrawn);
  const drawn = (curve: Float64Array) => Array.from(curve.filter(isDrawn), Math.round);
  return {
    kind: 'lines',
    title: 'Equity in the final test, after costs',
    series: [
      { name: 'Winner', x, y: drawn(equity) },
      { name: 'Holding', x, y: drawn(benchmark), muted: true },
    ],
    y: { format: 'money' },
  };
}

function leadOf({ outcome, objective }: SearchPage, { finalTest, verdict, trials, overfitting }: SearchRecord): string {
  const write = (score: number) => formatted(score, OBJECTIVE_COLUMNS[objective].format);
  const { estimate, baseline } = finalTest.scores[objective];
  return (
    `${outcome} ${overfitting.reading} In the final test the winner's ${objectiveName(objective)} was ${write(estimate)}, against ${write(baseline)} for ` +
    `${baselineName(objective).toLowerCase()}. Direction: ${STATUS_WORDS[verdict.direction]}. Profit: ${STATUS_WORDS[verdict.profit]}${allowingWords(trials)}.`
  );
}

export function searchDocument(page: SearchPage, record: SearchRecord, { backtest, summary }: StudyResult): Document {
  const { finalTest, leaks, notices } = record;
  const finalSection: Section = {
    title: "The winner's final test",
    text: `On ${finalTest.from} to ${finalTest.to}, which the search never saw. For its signals, run the study in its study.yaml.`,
    blocks: [verdictBlock(record), scoresBlock(page.scores, record), equityBlock(backtest.curves)],
  };
  const notes: Section[] = notices.length > 0 ? [{ title: 'Notes', blocks: [{ kind: 'text', text: notices }] }] : [];
  return {
    title: `${page.title}: ${stocksInWords(summary.stocks)}`,
    lead: leadOf(page, record),
    leaks,
    sections: [finalSection, luckSection(record), ...page.sections, ...notes],
  };
}
