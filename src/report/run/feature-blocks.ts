import { whole } from '../../core/format.ts';
import { capitalised } from '../../core/words.ts';
import type { FeatureImportance, Forecasted, ImportanceRanking } from '../../forecast/feature-importance.ts';
import type { Summary } from '../../study/summary.ts';
import { type RecordColumn, tableOf } from '../cells.ts';
import type { TableBlock } from '../document.ts';

/** What each default feature measures, by a pattern of its name. `#` stands for the number in it. */
const MEANINGS: Readonly<Record<string, string>> = {
  'range_(5|20|60|250)': 'How far apart the high and the low of a bar have been, averaged over about # bars.',
  'move_(5|20|120)': 'How far the price has moved from close to close, up or down, averaged over about # bars.',
  'volatility_(1000)':
    'How widely returns have varied over about # bars, which is the level that calm and storms return to.',
  'own_volatility_(60)': "How widely returns have varied over about # bars, once the market's part is taken out.",
  'downside_(20)': 'Volatility over about # bars, counting only the falls.',
  'swing_(10)': 'How far the price has tended to travel in # bars, over about two years.',
  beta: 'How far the stock has moved when the market moved by 1%, over about a year.',
  'return_(5|20|60)': "The return over about # bars, divided by the stock's volatility.",
  'own_return_(5|20)': "The return over about # bars that the market does not explain, against the stock's usual move.",
  own_momentum: "The past year's return that the market does not explain, leaving out the last month.",
  momentum_rank: "Where the past year's return, leaving out the last month, ranks among the stocks.",
  return_5_rank: "Where the last week's return ranks among the stocks.",
  'market_return_(20)': 'The return of all the stocks together over about # bars, divided by their volatility.',
  'from_high_(250)': 'How far the close is below the highest close of the last # bars.',
  'from_low_(20)': "How far the close is above the lowest of the last # bars, divided by the stock's volatility.",
  'close_in_range_(5)': 'Whether about the last # bars closed near their highs or near their lows.',
  'volume_(5)': 'Volume over about # bars, against that of the last three months.',
  'news_(30)': 'How much the stock has moved on its own on unusual volume, as it does on news, over about # bars.',
  'quiet_return_(10)': "The stock's own return over about # bars, leaving out bars of heavy volume.",
  echo_news: 'Whether the coming bars brought news in earlier quarters, as earnings dates do.',
  echo_volume: 'Whether the coming bars brought a peak in volume in earlier quarters.',
  echo_move: 'How far the stock moved on its own in the coming bars of the last three years.',
  echo_return: 'Which way the stock moved on its own in the coming bars of earlier quarters.',
};

export function meaningOfFeature(name: string): string {
  for (const [pattern, meaning] of Object.entries(MEANINGS)) {
    const match = new RegExp(`^${pattern}$`).exec(name);
    if (match) return meaning.replace('#', match[1]);
  }
  return '';
}

type Featured = Pick<Summary, 'features' | 'featureTitles' | 'importance'>;

/** A table of features: each one's title, then the `figures`, then its meaning if any has one. */
function featureTable<Row extends { feature: string }>(
  { features, featureTitles = features }: Featured,
  rows: readonly Row[],
  figures: readonly RecordColumn<Row>[],
): TableBlock {
  const meaning: RecordColumn<Row> = { title: 'What it measures', cell: ({ feature }) => meaningOfFeature(feature) };
  const titleOf = ({ feature }: Row) => {
    const title = featureTitles[features.indexOf(feature)];
    return title === feature ? title : capitalised(title);
  };
  return tableOf(
    [{ title: 'Feature', cell: titleOf }, ...figures, ...(rows.some(meaning.cell) ? [meaning] : [])],
    rows,
  );
}

export function featuresTable(record: Featured): TableBlock {
  const rows = record.features.map((feature) => ({ feature }));
  return featureTable(record, rows, record.featureTitles ? [{ title: 'Name', cell: ({ feature }) => feature }] : []);
}

const FIGURES: readonly RecordColumn<FeatureImportance>[] = [
  {
    title: 'Influence',
    format: 'wholePercent',
    help: 'Its part in how much the forecasts change when each feature is shuffled in turn. The model leans on it, rightly or not.',
    cell: ({ influence }) => influence,
  },
  {
    title: 'Skill lost',
    format: 'signedPercent',
    help: "How much the error grew when it was shuffled, as a share of a constant forecast's. Green is beyond luck; grey is not.",
    cell: ({ skillLost, isSignificant }) => ({ value: skillLost, tone: isSignificant ? 'good' : 'muted' }),
  },
  {
    title: 'Helped',
    cell: ({ isSignificant }) => ({
      value: isSignificant ? 'Yes' : 'Unproven',
      tone: isSignificant ? 'good' : 'muted',
    }),
  },
];

const SUBJECTS: Readonly<Record<Forecasted, string>> = {
  size: "the learner's chances of a big move",
  direction: 'the score',
};

function noteOn({ of, rows, features }: ImportanceRanking): string {
  const proven = features.filter(({ isSignificant }) => isSignificant).length;
  const finding =
    proven > 0
      ? `${proven} helped beyond luck, and the rest follow by their influence.`
      : 'They are ranked by how much the model leans on them. So few rows cannot prove that any one helped.';
  return `Each feature was shuffled among ${whole(rows)} test rows, to see what that did to ${SUBJECTS[of]}. ${finding} Features that are alike share their credit.`;
}

/** Where no loss of skill is beyond luck, those figures are noise. */
const figuresOf = ({ features }: ImportanceRanking) => (features[0].isSignificant ? FIGURES : FIGURES.slice(0, 1));

/** None for a run that did not measure it. */
export const importanceTables = (record: Featured): TableBlock[] =>
  (record.importance ?? []).map((ranking) => ({
    ...featureTable(record, ranking.features, figuresOf(ranking)),
    title: `What mattered for ${ranking.of}`,
    note: noteOn(ranking),
  }));
