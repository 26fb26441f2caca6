// The paper's choices of model, features and options, each made again both ways on a sample of the rows.

import { atMost } from '../../core/numeric/random.ts';
import { paperNameOf } from '../../dataset/features/paper-features.ts';
import { engineOn } from '../../learn/engine.ts';
import { importanceAgainstControl } from '../../learn/selection/permutation.ts';
import { searchSubsets } from '../../learn/selection/subsets.ts';
import { searchSpace } from '../../learn/tuning/search-space.ts';
import { type Settings, spaceSchema, withSettings } from '../../learn/tuning/space.ts';
import { fitAndScore, subsetScorer } from '../../learn/tuning/validation-score.ts';
import type { Market } from '../../market/market.ts';
import type { Block, Section } from '../../report/document.ts';
import { rankLearners, TABLE_ONE } from '../../search/leaderboard.ts';
import { type PreparedStudy, prepareStudy } from '../../study/prepare.ts';
import { parseStudy, type StudyConfig } from '../../study/schema.ts';
import type { RecipeContext } from '../recipe.ts';
import { bothWays, eachWay, type Pair, VARIANT_TITLES } from '../shared/both-ways.ts';
import { columnsOf } from '../shared/document.ts';
import { accuracyOf, namesOf, runVariant, splitOf } from '../shared/variant.ts';
import { COMPARED } from './forest.ts';
import { IMPORTANCES_OF_24, MODEL_ACCURACIES, SUBSET_SIZES } from './printed.ts';
import { forestOf, type Options, publishedStudy, tradableStudy } from './studies.ts';

const TEST_SHARE = 0.2;
const QUADRATIC_ROWS = 10_000;
const MAX_TREES = { importances: 100, subsets: 25 };
const PRICE_LEVELS = ['boll_l', 'boll_m', 'boll_u', 'fwma', 'ad'];
const SPACE = spaceSchema.parse({
  trees: [50, 100, 200],
  featuresPerSplit: ['sqrt', 'log2', 'all'],
  maxDepth: [10, 20, 40, 80],
  minSplit: [2, 5, 10],
  minLeaf: [1, 2, 4],
  bootstrap: [false, true],
});

interface Setting extends RecipeContext {
  readonly market: Market;
  readonly options: Options;
  readonly testFrom: string;
}

function sampled(prepared: PreparedStudy, count: number, seed: number): PreparedStudy {
  const thinned = (rows: Int32Array, share: number) => atMost(Math.round(share * count), rows, seed);
  const [fold] = prepared.folds;
  const [train, test] = [thinned(fold.train(), 1 - TEST_SHARE), thinned(fold.test(), TEST_SHARE)];
  return { ...prepared, folds: [{ ...fold, train: () => train, test: () => test }] };
}

function onSamples<Value>(
  { market, options, testFrom, seed, onProgress }: Setting,
  { stage, features = 'paper-24', rows = options.sample }: { stage: string; features?: string; rows?: number },
  work: (prepared: PreparedStudy) => Promise<Value>,
): Promise<Pair<Value>> {
  const studies: Pair<StudyConfig> = {
    published: { ...publishedStudy(options.trees), features },
    tradable: {
      ...tradableStudy(),
      features: `${features}-rebased`,
      testFrom,
      validation: { kind: 'holdout', balance: 'prune' },
    },
  };
  return bothWays(studies, (study, title) => {
    onProgress?.({ stage: `${title}: ${stage}`, done: 0, total: 1 });
    return work(sampled(prepareStudy(market, parseStudy({ ...study, seed })), rows, seed));
  });
}

const scoringOf = ({ options, seed }: Setting, mostTrees = Infinity) =>
  ({ learner: forestOf(Math.min(options.trees, mostTrees)), metric: 'accuracy', seed }) as const;

async function compareModels(setting: Setting): Promise<Section> {
  const { executor, signal } = setting;
  const ranking = { executor, signal, objective: 'accuracy', quadraticRows: QUADRATIC_ROWS } as const;
  const boards = await onSamples(setting, { stage: 'nine models' }, (prepared) => rankLearners(prepared, ranking));
  const rows = TABLE_ONE.map(({ name }, i) => [
    name,
    MODEL_ACCURACIES[i],
    ...eachWay(boards, ({ standings }) => standings.find((standing) => standing.name === name)?.score ?? null),
  ]);
  const note = `A random sample leaves a test row fewer neighbours, so less leaks than on all the rows. Nu-SVC and nearest neighbours learn from at most ${QUADRATIC_ROWS} rows.`;
  return {
    title: 'Nine models on all 24 features (Table 1)',
    blocks: [{ kind: 'table', note, columns: [{ title: 'Model' }, ...COMPARED], rows }],
  };
}

async function rankFeatures(setting: Setting): Promise<Section> {
  const scoring = { ...scoringOf(setting, MAX_TREES.importances), repeats: 2, signal: setting.signal };
  const engine = engineOn(setting.executor);
  const falls = await onSamples(setting, { stage: 'importances' }, async (prepared) => {
    const { importances, control } = await importanceAgainstControl(splitOf(prepared), scoring, engine);
    const names = [...namesOf(prepared).map(paperNameOf), 'random'];
    return new Map(names.map((name, i) => [name, (importances[i] ?? control).mean]));
  });
  const rows = Object.entries(IMPORTANCES_OF_24).map(([name, printed]) => [
    name,
    printed,
    ...eachWay(falls, (fall) => fall.get(name) ?? null),
  ]);
  return {
    title: 'All 24 features, and a random one (Table 2)',
    text: 'The accuracy lost when a feature is shuffled among the test rows. The printed values add up to about 1, so compare their order only.',
    blocks: [{ kind: 'table', columns: [{ title: 'Feature' }, ...COMPARED], rows }],
  };
}

async function trySubsets(setting: Setting): Promise<Section> {
  const { options, executor, seed } = setting;
  const searches = await onSamples(setting, { stage: 'subsets', rows: options.sample / 10 }, async (prepared) => {
    const names = namesOf(prepared);
    const judge = subsetScorer(splitOf(prepared), scoringOf(setting, MAX_TREES.subsets), engineOn(executor));
    return { names, ...(await searchSubsets(names.length, judge, { trials: options.subsets, seed })) };
  });
  const { sizes, names, tried, possible, leaders } = searches.published;
  const rows = sizes
    .map((_, size) => [size, SUBSET_SIZES[size] ?? null, ...eachWay(searches, (search) => search.sizes[size])])
    .filter(([, ...counts]) => counts.some(Boolean));
  const blocks: Block[] = [
    { kind: 'table', columns: columnsOf('whole', 'Features', 'Printed', ...Object.values(VARIANT_TITLES)), rows },
    {
      kind: 'bars',
      title: 'How many of the best subsets hold each feature',
      labels: names,
      format: 'whole',
      series: eachWay(searches, ({ membership }, name) => ({ name, values: membership })),
    },
    {
      kind: 'text',
      title: 'The commonest members, as many as the commonest size',
      text: eachWay(searches, ({ columns }, way) => `${way}: ${columns.map((column) => names[column]).join(', ')}`),
    },
  ];
  const text = `The best ${leaders.length} of ${tried} subsets, drawn at random from ${possible.toLocaleString('en-US')}.`;
  return { title: 'Subsets of the features (Table 3)', text, blocks };
}

async function tuneForest(setting: Setting): Promise<Section> {
  const { options, executor, seed, signal } = setting;
  const search = { method: 'random', trials: options.tune, population: 12, keepShare: 1, seed, signal } as const;
  const best = await onSamples(setting, { stage: 'tuning', features: 'paper-15' }, async (prepared) => {
    const [split, scoring] = [splitOf(prepared), scoringOf(setting)];
    const judge = async (settings: Settings) => {
      const learner = withSettings(scoring.learner, settings);
      return (await fitAndScore(split, { ...scoring, learner }, engineOn(executor))).score;
    };
    return (await searchSpace(SPACE, judge, search)).leaders[0];
  });
  const printed: Settings = { ...forestOf(200), featuresPerSplit: 'sqrt', minSplit: 2, minLeaf: 1, bootstrap: false };
  const rows = [
    ...Object.keys(SPACE).map((name) => [
      name,
      String(printed[name]),
      ...eachWay(best, ({ settings }) => String(settings[name])),
    ]),
    ['Accuracy', null, ...eachWay(best, ({ score }) => score)],
  ];
  return {
    title: "The forest's options",
    text: `The best of ${options.tune} random settings. Each accuracy is of the rows that chose it, so it flatters.`,
    blocks: [{ kind: 'table', columns: [{ title: 'Option' }, ...COMPARED], rows }],
  };
}

async function tryProtocols(setting: Setting): Promise<Section> {
  const { market, options } = setting;
  const [resampled, pruned] = [publishedStudy(options.trees, 'resample'), publishedStudy(options.trees)];
  const readings: Record<string, StudyConfig> = {
    'Balanced by drawing with replacement, so test rows have copies in training': resampled,
    'Pruned and shuffled, with only the five price levels as features': { ...pruned, features: PRICE_LEVELS },
  };
  const rows = [];
  for (const [stage, study] of Object.entries(readings))
    rows.push([stage, accuracyOf(await runVariant(market, study, { ...setting, stage }))]);
  return {
    title: 'Other readings of the protocol (both leak)',
    blocks: [{ kind: 'table', columns: [{ title: 'Protocol' }, ...columnsOf('percent', 'Accuracy')], rows }],
  };
}

const SIDE_STUDIES = {
  compare: compareModels,
  importances: rankFeatures,
  subsets: trySubsets,
  tune: tuneForest,
  protocols: tryProtocols,
};

/** Those that the options switch on. */
export async function sideStudies(setting: Setting): Promise<Section[]> {
  const sections = [];
  for (const [option, study] of Object.entries(SIDE_STUDIES))
    if (setting.options[option as keyof Options]) sections.push(await study(setting));
  return sections;
}
