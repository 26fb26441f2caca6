import { whole } from '../../core/format.ts';
import { capitalised } from '../../core/words.ts';
import type { Feature } from '../../dataset/features/feature.ts';
import type { SelectionMethod } from '../../learn/selection/selectors.ts';
import type { ForwardSelection } from '../../learn/selection/subsets.ts';
import { highest } from '../../learn/tuning/ranking.ts';
import type { Evidence, Finalist, Selection } from '../../search/select-features.ts';
import type { Block, Cell, Column, Section } from '../document.ts';
import type { SearchPage } from './final-test.ts';
import { estimateOf, OBJECTIVE_COLUMNS } from './final-test.ts';

const BARS_DRAWN = 40;
const LINES_DRAWN = 6;
const CONTROL = 'Random control';

const METHOD_TITLES: Record<Finalist['method'], string> = {
  permutation: 'Permutation importance',
  subsets: 'Subset search',
  forward: 'Forward selection',
  correlation: 'Correlation-based selection',
  'cross-correlation': 'Cross-correlation screening',
  lasso: 'Lasso path',
  all: 'Every feature',
};

const titleOf = ({ name, title }: Feature) => (title ? capitalised(title) : name);

type Plotter<Method extends SelectionMethod> = (found: Required<Evidence>[Method], names: readonly string[]) => Block[];

function stepsPlot(title: string, note: string) {
  return ({ columns, scores }: ForwardSelection, names: readonly string[]): Block[] => {
    const labels = columns.map((column) => `+ ${names[column]}`);
    const series = [{ name: 'Score', values: scores }];
    return [{ kind: 'bars', title, note, labels, series, format: 'significant', horizontal: true, half: true }];
  };
}

const plotters: { [Method in SelectionMethod]: Plotter<Method> } = {
  permutation({ importances, control }, names) {
    const all = [...importances, control];
    const drawn = highest(all.map(({ mean }) => mean)).filter((i, place) => place < BARS_DRAWN || i === names.length);
    const values = drawn
      .map((i) => all[i])
      .map(({ mean, deviation }) => ({ estimate: mean, low: mean - 2 * deviation, high: mean + 2 * deviation }));
    return [
      {
        ...{ kind: 'bars', title: METHOD_TITLES.permutation, format: 'significant', horizontal: true, half: true },
        note: 'How far the held-out score falls when a feature is shuffled. One that does not clear the control adds nothing.',
        labels: drawn.map((i) => names[i] ?? CONTROL),
        series: [{ name: 'Fall in score', values }],
        reference: { value: control.mean, label: CONTROL },
      },
    ];
  },
  subsets({ tried, leaders, sizes, membership }, names) {
    const bars = { kind: 'bars', format: 'whole', half: true } as const;
    const note = `Among the best ${whole(leaders.length)} of ${whole(tried)} subsets.`;
    const members = highest(membership, BARS_DRAWN).filter((column) => membership[column] > 0);
    const seen = sizes.flatMap((count, size) => (count > 0 ? size : []));
    const counts = (values: number[]) => [{ name: 'Subsets', values }];
    return [
      {
        ...{ ...bars, title: 'Features in the best subsets', note, horizontal: true },
        labels: members.map((column) => names[column]),
        series: counts(members.map((column) => membership[column])),
      },
      {
        ...bars,
        title: 'Sizes of the best subsets',
        note,
        labels: seen.map(String),
        series: counts(seen.map((size) => sizes[size])),
      },
    ];
  },
  forward: stepsPlot(METHOD_TITLES.forward, 'The held-out score as each feature is added.'),
  correlation: stepsPlot(METHOD_TITLES.correlation, 'Merit grows with relevance to the label and falls with overlap.'),
  'cross-correlation': ({ lags, correlations, columns }, names) => [
    {
      ...{ kind: 'lines', title: METHOD_TITLES['cross-correlation'], half: true },
      series: columns
        .slice(0, LINES_DRAWN)
        .map((column) => ({ name: names[column], x: lags, y: correlations[column] })),
      x: { title: 'Bars earlier', format: 'whole' },
      y: { title: 'Correlation with the label', format: 'threePlaces' },
    },
  ],
  lasso: ({ strengths, sizes, columns }, names) => [
    {
      ...{ kind: 'lines', title: METHOD_TITLES.lasso, half: true },
      note: 'The features that last longest as the penalty grows.',
      series: columns
        .slice(0, LINES_DRAWN)
        .map((column) => ({ name: names[column], x: strengths.toReversed(), y: sizes[column].toReversed() })),
      x: { title: 'Penalty', format: 'significant', log: true },
      y: { title: 'Size of coefficients', format: 'twoPlaces' },
    },
  ],
};

function choicesSection({ finalists, objective, winner }: Selection, all: readonly Feature[]): Section {
  const columns: Column[] = [{ title: 'Method' }, { title: 'Features', format: 'whole' }, OBJECTIVE_COLUMNS[objective]];
  const rows = finalists.map(({ method, features, scores }) => [
    METHOD_TITLES[method],
    features.length,
    estimateOf(scores[objective]),
  ]);
  const kept = all.filter(({ name }) => winner.features.includes(name));
  return {
    title: 'What each method chose',
    text: 'Each choice was tried in the study itself, on the same folds, before the final test.',
    blocks: [
      { kind: 'table', columns, rows },
      { kind: 'text', title: 'The winner keeps', text: `${kept.map(titleOf).join('; ')}.` },
    ],
  };
}

function featuresTable({ evidence }: Selection, features: readonly Feature[]): Block {
  const { permutation, subsets } = evidence;
  const methodCount = Object.keys(evidence).length;
  const hasTitles = features.some(({ title }) => title);
  const choosers = (column: number) =>
    Object.entries(evidence).flatMap(([method, { columns }]) => (columns.includes(column) ? method : []));
  const rowOf = (column: number): Cell[] => [
    features[column] ? titleOf(features[column]) : { value: CONTROL, tone: 'muted' },
    ...(permutation ? [{ value: (permutation.importances[column] ?? permutation.control).mean }] : []),
    ...(subsets ? [subsets.membership[column] ?? null] : []),
    choosers(column).length === methodCount ? 'Every method' : capitalised(choosers(column).join(', ')),
    ...(hasTitles ? [{ value: features[column]?.name ?? '', tone: 'muted' as const }] : []),
  ];
  const strengths = permutation
    ? [...permutation.importances, permutation.control].map(({ mean }) => mean)
    : (subsets?.membership ?? features.map((_, column) => choosers(column).length));
  const columns: Column[] = [{ title: 'Feature' }];
  if (permutation)
    columns.push({ title: 'Importance', format: 'signedPercent', help: 'The fall in score when shuffled.' });
  if (subsets)
    columns.push({ title: `In best ${subsets.leaders.length}`, format: 'whole', help: 'Subsets that hold it.' });
  columns.push({ title: 'Chosen by' });
  if (hasTitles) columns.push({ title: 'Name in a config' });
  return { kind: 'table', columns, rows: highest(strengths).map(rowOf) };
}

export function selectPage(selection: Selection, features: readonly Feature[]): SearchPage {
  const { objective, evidence, finalists, winner } = selection;
  const plots = Object.entries(evidence).flatMap(([method, found]) =>
    plotters[method as SelectionMethod](found as never, features.map(titleOf)),
  );
  const caveat = finalists[0] === winner ? '' : ', though keeping them all scored better in the search';
  return {
    title: 'Feature selection',
    outcome:
      winner.method === 'all'
        ? `No feature stood out, so the study keeps all ${features.length}.`
        : `${METHOD_TITLES[winner.method]} kept ${winner.features.length} of ${features.length} features${caveat}.`,
    objective,
    scores: winner.scores,
    sections: [
      choicesSection(selection, features),
      { title: 'Features', blocks: [featuresTable(selection, features), ...plots] },
    ],
  };
}
