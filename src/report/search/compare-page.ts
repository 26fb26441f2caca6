import type { Leaderboard } from '../../search/leaderboard.ts';
import { OBJECTIVES } from '../../search/objectives.ts';
import { textBlocks } from '../cells.ts';
import type { Block } from '../document.ts';
import type { SearchPage } from './final-test.ts';
import { baselineName, estimateOf, OBJECTIVE_COLUMNS, objectiveName } from './final-test.ts';

function tableOf({ objective, standings }: Leaderboard): Block {
  const [{ scores: best }] = standings;
  const others = OBJECTIVES.filter((name) => name !== objective && Number.isFinite(best[name].estimate));
  const rows = standings.map(({ name, scores, fitSeconds, rowCap }) => [
    name,
    estimateOf(scores[objective]),
    ...others.map((other) => scores[other].estimate),
    fitSeconds,
    rowCap ?? 'all',
  ]);
  const baselines = [objective, ...others].map((name) => best[name].baseline);
  return {
    kind: 'table',
    note: 'Intervals are 95%. The baseline is no skill or, for the Sharpe ratio, holding the same stocks.',
    columns: [
      { title: 'Learner' },
      ...[objective, ...others].map((name) => OBJECTIVE_COLUMNS[name]),
      { title: 'Fit, s', format: 'twoPlaces', help: 'Seconds on one thread, over all folds.' },
      { title: 'Rows', format: 'whole', help: 'The most training rows that it got in a fold.' },
    ],
    rows: [...rows, [{ value: 'Baseline', tone: 'muted' }, ...baselines, null, null]],
  };
}

function plotsOf({ objective, standings }: Leaderboard): Block[] {
  const { title, format } = OBJECTIVE_COLUMNS[objective];
  const bars = { kind: 'bars', labels: standings.map(({ name }) => name), horizontal: true, half: true } as const;
  const values = standings.map(({ scores }) => estimateOf(scores[objective]));
  const reference = { value: standings[0].scores[objective].baseline, label: baselineName(objective) };
  const seconds = { name: 'Seconds', values: standings.map(({ fitSeconds }) => fitSeconds) };
  return [
    { ...bars, title, format, series: [{ name: title, values }], reference },
    { ...bars, title: 'Seconds to fit', format: 'twoPlaces', series: [seconds] },
  ];
}

export function comparePage(board: Leaderboard): SearchPage {
  const { objective, standings, failures } = board;
  const [{ name, scores }, second] = standings;
  const isClose = second && !(second.scores[objective].high < scores[objective].low);
  const text = failures.map(({ name, message }) => `${name}: ${message}`);
  const failed = textBlocks(text, { title: 'Could not be fitted', tone: 'warning' });
  return {
    title: 'Learners compared',
    outcome: `${name} came first of ${standings.length}${isClose ? `, but not clearly ahead of ${second.name}` : ''}.`,
    objective,
    scores,
    sections: [
      {
        title: 'Leaderboard',
        text: `By ${objectiveName(objective)} on the same folds, before the final test.`,
        blocks: [tableOf(board), ...failed, ...plotsOf(board)],
      },
    ],
  };
}
