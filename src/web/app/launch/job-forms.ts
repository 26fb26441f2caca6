// Every job that has a form besides the study's: its words, its cards, and the request that its values make.

import type { JobCommand, JsonSchema, Options, StudyRequest } from '../../../report/api-types.ts';
import { kindOf, optionAt, variantsOf, withOption } from '../../../report/option-schema.ts';
import { COSTS_CARD, type FormCard, STUDY_CARDS, TRADING_CARD } from '../../forms/cards.tsx';
import { examineRule, RuleFields } from './rule-fields.tsx';
import { readSpace } from './typed-space.ts';

export interface Setting {
  readonly root: JsonSchema;
  /** The prices, and how they are read. */
  readonly prices: Options;
  /** The same with the study as it is set up. */
  readonly study: Options;
  readonly columns?: readonly string[];
}

/** A request, and what is known to be wrong with it before it is sent. */
interface Reading extends StudyRequest {
  readonly problems?: readonly string[];
  /** What has yet to be given. */
  readonly lacks?: string | false;
}

export interface JobForm {
  readonly tab: string;
  readonly title: string;
  readonly text: string;
  readonly action: string;
  readonly command: JobCommand;
  /** Options to add to the command's schemas, or to put in their place. */
  fields?(root: JsonSchema): JsonSchema['properties'];
  cards(values: Options): readonly FormCard[];
  /** Cards that most can leave folded. */
  moreCards?(values: Options): readonly FormCard[];
  /** The cards of the study that it works on. */
  studyCards?(values: Options): readonly FormCard[];
  /** The values to keep after a change. */
  settle?(values: Options, before: Options): Options | undefined;
  read(values: Options, setting: Setting): Reading;
}

const onPrices = (prices: Options, values: Options): Options => {
  const data = { ...(prices.data as Options), ...(values.data as Options) };
  return { ...prices, ...values, ...(Object.keys(data).length > 0 && { data }) };
};

const described = (root: JsonSchema, name: string, description: string) => ({
  [name]: { ...root.properties?.[name], description },
});

const ruleFields = (root: JsonSchema) =>
  described(
    root,
    'testFrom',
    "The first date to trade on, or that of a sweep's final test. Default: as early as can be.",
  );
const searchFields = (root: JsonSchema) =>
  described(root, 'testFrom', 'The first date of the final test, which the search never sees.');

const IDEA_CARDS: readonly FormCard[] = [
  { title: 'How to test', note: 'A bar is one row of prices, usually a day.', names: ['testFrom', 'horizon'] },
  TRADING_CARD,
  COSTS_CARD,
];

const rule: JobForm = {
  tab: 'Rule',
  title: 'Test a rule',
  text: 'Write when to be in a stock. It is traded on the past, with costs, and judged against luck.',
  action: 'Test this rule',
  command: 'backtest',
  fields: ruleFields,
  cards: () => [{ title: 'When to buy and sell', View: RuleFields, names: [] }],
  moreCards: () => [
    ...IDEA_CARDS,
    {
      title: 'Other markets',
      note: 'A rule may read them by name, in quotes if that has other signs: "^VIX" < 30.',
      section: 'data',
      names: ['series'],
    },
  ],
  read(values, { prices, columns }) {
    const { swept, problems } = examineRule(values, columns);
    const { sweep: _, finalShare, ...own } = values;
    const sweep = Object.fromEntries(swept.map(({ name, typed }) => [name, typed]));
    const config = onPrices(prices, { ...own, ...(swept.length > 0 && { sweep, finalShare }) });
    return { config, problems, lacks: !String(values.rule ?? '').trim() && 'Write a rule first.' };
  },
};

const predictions: JobForm = {
  tab: 'Your predictions',
  title: 'Test your own predictions',
  text: 'Bring signals, scores or weights made elsewhere. They are traded, judged, and checked for signs of a leak.',
  action: 'Test this file',
  command: 'backtest',
  fields: (root) => ({
    ...described(root, 'testFrom', "The first date to trade on. Default: the file's first."),
    ...described(root, 'signals', 'Columns: date, symbol, and signal (buy, hold or sell) or score (higher is better).'),
    ...described(root, 'weights', 'Columns: date, symbol and weight, a fraction of the account. Negative is short.'),
  }),
  cards: () => [
    {
      title: 'Your file',
      note: 'Give one or the other. Date each row by the close at which it was known. One stock needs no symbol.',
      names: ['signals', 'weights'],
    },
  ],
  moreCards: ({ weights }) => IDEA_CARDS.map((card) => (card === TRADING_CARD && weights ? STOPS_CARD : card)),
  settle: (values, before) =>
    values.signals && values.weights ? withOption(values, before.signals ? 'signals' : 'weights', undefined) : values,
  read(values, { prices }) {
    // Weights are traded as they are.
    const { strategy, sizing, ...rest } = (values.trading ?? {}) as Options;
    const config = onPrices(prices, { ...values, ...(Boolean(values.weights && values.trading) && { trading: rest }) });
    return { config, lacks: !(values.signals ?? values.weights) && 'Add your file first.' };
  },
};

const STOPS_CARD: FormCard = { title: 'How to trade', section: 'trading', names: ['stops'] };
const NEED_SCORES = ['tilt', 'short', 'marketNeutral', 'longShare'];

const portfolio: JobForm = {
  tab: 'Portfolio',
  title: 'Test a portfolio',
  text: 'Hold all the stocks at target weights, set by their risk and, if you wish, tilted by the forecasts.',
  action: 'Test this portfolio',
  command: 'backtest',
  fields(root) {
    const trading = root.properties?.trading;
    const strategies = variantsOf(optionAt(root, {}, ['trading', 'strategy']).schema);
    const strategy = strategies.find((variant) => kindOf(variant) === 'portfolio') ?? {};
    const description = 'Run the study, and lean toward the stocks that it scores best. With no, nothing is learnt.';
    return {
      trading: { ...trading, properties: { ...trading?.properties, strategy } },
      ...described(root, 'testFrom', 'The first date to trade on. Default: as early as can be.'),
      useForecasts: { type: 'boolean', default: false, description },
    };
  },
  cards: ({ useForecasts }) => [
    { title: 'Forecasts and dates', names: ['useForecasts', 'testFrom'] },
    {
      title: 'How to weight',
      section: 'trading.strategy',
      names: ['base', 'rebalance', 'maxWeight', 'volatilityTarget', 'maxHoldings', 'maxSectorWeight', 'band'].concat(
        useForecasts ? NEED_SCORES : [],
      ),
      shown: 4,
      more: useForecasts ? 'Caps, tilt and shorts' : 'More caps, and the band',
    },
  ],
  moreCards: () => [
    { title: 'Sectors', note: "Only a cap on a sector's weight needs them.", section: 'data', names: ['sectors'] },
    COSTS_CARD,
  ],
  studyCards: ({ useForecasts }) =>
    STUDY_CARDS.filter(({ section, names }) => useForecasts && !section && !names.includes('testFrom')),
  read({ useForecasts, ...values }, { prices, study }) {
    const trading = (values.trading ?? {}) as Options;
    const options = Object.entries(trading.strategy ?? {}).filter(
      ([name]) => useForecasts || !NEED_SCORES.includes(name),
    );
    const own = { ...values, trading: { ...trading, strategy: { kind: 'portfolio', ...Object.fromEntries(options) } } };
    if (!useForecasts) return { config: onPrices(prices, own) };
    return { command: 'run', config: onPrices({ ...study, testFrom: undefined }, own) };
  },
};

const FINAL_TEST_CARD: FormCard = {
  title: 'The final test',
  note: 'The search sees only the earlier prices. Its winner is then judged on the rest.',
  names: ['finalShare', 'folds'],
};

const compare: JobForm = {
  tab: 'Compare',
  title: 'Compare learners',
  text: 'Rank learners on the same folds, then test the best on prices that none of them saw.',
  action: 'Compare the learners',
  command: 'compare',
  fields: searchFields,
  cards: () => [
    { title: 'What to compare', names: ['learners', 'objective', 'rows', 'quadraticRows'] },
    FINAL_TEST_CARD,
  ],
  studyCards: () => STUDY_CARDS,
  read: (options, { study }) => ({ config: study, options }),
};

const tune: JobForm = {
  tab: 'Tune',
  title: 'Tune the study',
  text: "Search the study's options, then test the best on prices that the search never saw.",
  action: 'Start tuning',
  command: 'tune',
  fields: (root) => ({ ...searchFields(root), space: {} }),
  cards: () => [
    {
      title: 'What to try',
      note: 'Every candidate counts as a trial, and makes the verdict stricter.',
      names: ['space'],
    },
    {
      title: 'How to search',
      names: ['method', 'trials', 'objective', 'mask', 'population', 'keepShare'],
      more: 'Features and rounds',
    },
    FINAL_TEST_CARD,
  ],
  studyCards: () => STUDY_CARDS,
  read({ space, ...options }, { root, study }) {
    const dimensions = readSpace(space, root, study);
    const tried = dimensions.length > 0 && {
      try: Object.fromEntries(dimensions.map(({ path, text }) => [path, text])),
    };
    const problems = dimensions.flatMap(({ path, problem }) => (problem ? `space.${path}: ${problem}` : []));
    return { config: study, options: { ...options, ...tried }, problems };
  },
};

const audit: JobForm = {
  tab: 'Audit',
  title: 'Audit the study',
  text: 'Look for ways in which the study could be fooling you, above all by using the future.',
  action: 'Audit this study',
  command: 'audit',
  cards: () => [
    {
      title: 'What is checked',
      note: 'Features, labels, forecasts and orders are worked out again with noise in place of the future, and nothing earlier may change. The audit also looks for features that foresee too well, or that depend on price levels or on how much history was loaded, and shows what a shuffled split would have claimed.',
      names: [],
    },
  ],
  studyCards: () => STUDY_CARDS,
  read: (_, { study }) => ({ config: study }),
};

export const JOB_FORMS = new Map(Object.entries({ rule, predictions, portfolio, compare, tune, audit }));
