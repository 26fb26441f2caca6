import * as z from 'zod';
import { twoPlaces } from '../../core/format.ts';
import { notice } from '../../core/notice.ts';
import { featuresAllowedBy, featuresNamed } from '../../dataset/features/feature-sets.ts';
import { type Settings, spaceSchema, withSettings } from '../../learn/tuning/space.ts';
import type { Market } from '../../market/market.ts';
import type { Section } from '../../report/document.ts';
import { prepareSearch } from '../../search/search-period.ts';
import { type Tuning, tuneStudy } from '../../search/tune-study.ts';
import { parseStudy, type StudyConfig } from '../../study/schema.ts';
import { dateOf, dayOf, defineRecipe, marketOf, type RecipeContext } from '../recipe.ts';
import { bothWays } from '../shared/both-ways.ts';
import { unlessBars, unlessDaily, unlessTestable } from '../shared/checks.ts';
import {
  accuracyFigure,
  confusionBlocks,
  MIN_BARS,
  SHUFFLING_LEAK,
  TWO_THIRDS,
  tradingSection,
} from '../shared/direction.ts';
import { columnsOf } from '../shared/document.ts';
import { datedForecasts, runVariant, type Variant } from '../shared/variant.ts';

const TEST_SHARE = 0.3;
const BEST_PRINTED = 0.708;

const options = z.strictObject({
  testFrom: z.iso.date().optional().describe('The search sees only earlier prices. Default: the last 30% is tested.'),
  population: z.int().min(2).max(1000).default(10).describe('Genotypes in each generation.'),
  generations: z.int().min(1).max(1000).default(4).describe('How many generations are bred.'),
  searchStocks: z.int().min(1).default(4).describe('The most stocks that the search trades: those listed longest.'),
  maxRows: z
    .int()
    .min(100)
    .max(50_000)
    .default(1000)
    .describe('The most rows that a fit learns from, drawn at random.'),
});

type Options = z.output<typeof options>;

const MEMBERS = {
  'The neural network alone': { kind: 'neural-network', hiddenLayers: [16], learningRate: 0.01, earlyStopping: true },
  'The SVM alone': { kind: 'svm' },
};

const STRATEGY_GENES = {
  'signal.share': { title: 'Share of days with a buy or a sell', from: 0.05, to: 0.8 },
  'trading.stops.stopLoss': { title: 'Stop-loss', from: 0.02, to: 0.2 },
  'trading.stops.takeProfit': { title: 'Profit target', from: 0.02, to: 0.4 },
};

const studyOf = (maxRows: number, learners: object[] = Object.values(MEMBERS)) =>
  ({
    features: ['oscillators', 'return_20', 'return_60', 'from_high_250', 'volume_5', 'extras'],
    label: { kind: 'direction', horizon: 1 },
    learner: { kind: 'sampled', maxRows, learner: { kind: 'voting', rule: 'soft', learners } },
  }) satisfies StudyConfig;

const firstTestDayOf = (market: Market, testFrom?: string) =>
  testFrom ? dayOf(market, testFrom) : Math.floor((1 - TEST_SHARE) * market.calendar.length);

/** A genotype's fitness is its Sharpe ratio, after costs, on the later half of the years before the test. */
function evolve(market: Market, config: StudyConfig, given: Options, context: RecipeContext): Promise<Tuning> {
  const { population, generations, searchStocks } = given;
  const oldest = market.stocks.toSorted((a, b) => a.day[0] - b.day[0]).slice(0, searchStocks);
  const searched = { ...market, stocks: market.stocks.filter((stock) => oldest.includes(stock)) };
  const study = parseStudy({ ...config, seed: context.seed });
  const { prepared } = prepareSearch(searched, study, { finalShare: TEST_SHARE, folds: 1 });
  const ranges = Object.entries(STRATEGY_GENES).map(([path, { from, to }]) => [path, { from, to }]);
  return tuneStudy(prepared, study, {
    ...context,
    onProgress: (progress) => context.onProgress?.({ ...progress, stage: 'Breeding' }),
    space: spaceSchema.parse(Object.fromEntries(ranges)),
    mask: true,
    objective: 'sharpe',
    method: 'genetic',
    population,
    trials: population * generations,
    keepShare: 1,
  });
}

function searchSection(market: Market, study: StudyConfig, tuning: Tuning, population: number): Section {
  const { leaders, untunedScore, settings, tried } = tuning;
  const { features } = featuresAllowedBy(market, featuresNamed(parseStudy(study).features, market));
  const isKept = (name: string, { features: mask }: Settings) => (mask as string[] | undefined)?.includes(name) ?? true;
  const generationOf = (trial: number) => Math.ceil(trial / population);
  const genes = Object.entries(STRATEGY_GENES);
  const outcome = settings.features ? 'The fittest is tested' : 'None beat the untuned study, which is tested instead';
  return {
    title: 'The genetic search',
    text: `${tried} genotypes were scored on prices before the test. ${outcome}. The best of many tries owes much to luck, so expect less than its fitness.`,
    blocks: [
      {
        kind: 'scatter',
        title: 'Fitness by generation',
        half: true,
        x: { title: 'Generation', format: 'whole' },
        y: { title: 'Sharpe ratio', format: 'twoPlaces' },
        reference: { value: untunedScore, label: `untuned, ${twoPlaces(untunedScore)}` },
        series: [
          {
            name: 'Genotype',
            x: leaders.map(({ trial }) => generationOf(trial)),
            y: leaders.map(({ score }) => score),
          },
        ],
      },
      {
        kind: 'table',
        title: 'The feature mask',
        half: true,
        columns: [{ title: 'Feature' }, { title: 'Choice' }],
        rows: features.map(({ name, title = name }) => [title, isKept(name, settings) ? 'kept' : 'dropped']),
      },
      {
        kind: 'table',
        title: 'The fittest genotypes',
        columns: [
          ...columnsOf('twoPlaces', 'Sharpe ratio'),
          ...columnsOf('whole', 'Generation', 'Features'),
          ...columnsOf('percent', ...genes.map(([, { title }]) => title)),
        ],
        rows: leaders
          .slice(0, population)
          .map(({ score, trial, settings: own }) => [
            score,
            generationOf(trial),
            features.filter(({ name }) => isKept(name, own)).length,
            ...genes.map(([path]) => own[path] as number),
          ]),
      },
    ],
  };
}

function fundamentalsNotice({ stocks, seriesNames = [] }: Market): string {
  const names = Object.keys(stocks[0].extras).filter((name) => !seriesNames.includes(name));
  return names.length > 0
    ? `Your own columns are among the inputs, each from the day after it was published: ${names.join(', ')}.`
    : 'No fundamentals were given, so the inputs are indicators alone. Add yours with `data.ownColumns`.';
}

export const geneticStack = defineRecipe({
  name: 'genetic-stack',
  title: 'A neural network and an SVM, tuned by a genetic algorithm',
  source:
    'the conclusion of the digest "Experiment: the creation of an algorithm for predicting the behavior of stock indices"',
  needs: 'daily prices, over about three years or more',
  download: { tickers: ['SPY'] },
  options,
  study: studyOf(options.parse({}).maxRows),
  check: (market, { testFrom }) =>
    unlessDaily(market) ??
    unlessBars(market, Math.ceil(MIN_BARS / (1 - TEST_SHARE))) ??
    unlessTestable(market, firstTestDayOf(market, testFrom), MIN_BARS),

  async run(inputs, given, context) {
    const market = marketOf(inputs);
    const testFrom = dateOf(market, firstTestDayOf(market, given.testFrom));
    const untuned = studyOf(given.maxRows);
    const tuning = await evolve(market, { ...untuned, testFrom }, given, context);
    const test = (name: string, learners?: object[]) => {
      const study = withSettings<StudyConfig>(studyOf(given.maxRows, learners), tuning.settings);
      const configs = { published: { ...study, validation: TWO_THIRDS }, tradable: { ...study, testFrom } };
      return bothWays<StudyConfig, Variant>(configs, (config, title) =>
        runVariant(market, config, { ...context, stage: `${title}: ${name}` }),
      );
    };
    const stack = await test('the vote');
    const figures = [accuracyFigure("Accuracy on the next day's direction", stack, BEST_PRINTED)];
    for (const [name, member] of Object.entries(MEMBERS))
      figures.push(accuracyFigure(name, await test(name, [member])));
    return {
      figures,
      differences: [
        "The printed figure is the digest's best, which it gives for the DAX. It appears to be the DAX's move as a forecast of NASDAQ's on the same date, which world-markets measures, and not a result of this chain.",
        `The digest names no test for the chain. As published, 34% of the rows are drawn at random. As tradable, the test starts on ${testFrom}, after all that the search saw.`,
      ],
      leaks: [SHUFFLING_LEAK, 'some test rows are from the years that the genes were chosen on.'],
      notices: [notice('own-columns', 'low', fundamentalsNotice(market)), ...stack.tradable.notices],
      sections: [
        searchSection(market, untuned, tuning, given.population),
        { title: 'Calls against outcomes', blocks: confusionBlocks(stack) },
        tradingSection(stack.tradable),
      ],
      forecasts: datedForecasts(stack.tradable),
      study: { ...withSettings(untuned, tuning.settings), testFrom },
    };
  },
});
