import * as z from 'zod';
import { percent, significant } from '../../core/format.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { HISTORY, oscillators } from '../../dataset/features/rules/oscillators.ts';
import type { Fitted } from '../../learn/definition.ts';
import type { Discretised } from '../../learn/discrete/discretised.ts';
import { modelWithin } from '../../learn/explain/unwrap.ts';
import type { HiddenMarkov } from '../../learn/markov/hidden-markov.ts';
import type { RoughSet } from '../../learn/rough-set/rough-set.ts';
import type { Section } from '../../report/document.ts';
import { defineRecipe, marketOf } from '../recipe.ts';
import { unlessBars, unlessDaily } from '../shared/checks.ts';
import {
  accuracyFigure,
  confusionBlocks,
  DIRECTIONS,
  FEWER_YEARS,
  MIN_BARS,
  ruleStudy,
  SHUFFLING_LEAK,
  testBothWays,
  tradingSection,
} from '../shared/direction.ts';
import { charted, columnsOf, textColumns } from '../shared/document.ts';
import { rulesBlock, treeBlock } from '../shared/rule-blocks.ts';
import { datedForecasts, modelOf } from '../shared/variant.ts';

/** Outcomes overlap for a week, so fewer rows than this may all be one episode. */
const MIN_RULE_ROWS = 20;
const MIN_PREDICTION_RATE = 0.01;

const options = z.strictObject({
  precision: z.number().gt(0.5).max(1).default(0.6).describe("The share of a rule's rows that must bear it out."),
  regimes: z.int().min(1).max(10).default(3).describe("The hidden model's regimes."),
  states: z.int().min(1).max(10).default(2).describe('The states within each regime.'),
  maxRows: z.int().min(100).default(10_000).describe('The most rows that a fit learns from, drawn at random.'),
});

function studiesOf({ precision, regimes, states, maxRows }: z.output<typeof options>) {
  const bins = 4;
  const rules = {
    kind: 'discretised',
    method: 'c45',
    minLeaf: MIN_RULE_ROWS,
    bins,
    learner: { kind: 'rough-set', precision, bins, minRows: MIN_RULE_ROWS },
  };
  const hidden = { kind: 'hidden-markov', steps: HISTORY.steps, regimes, states, learner: rules };
  const studyOf = (features: string, learner: object) =>
    ruleStudy(features, HISTORY.bars, { kind: 'sampled', maxRows, learner });
  return { rules: studyOf('oscillators', rules), whole: studyOf('oscillator-history', hidden) };
}

const WORDS = { columns: oscillators.map(({ name }) => name), classes: DIRECTIONS };

function rulesSections(model: Fitted): Section[] {
  const { cuts, tree } = modelWithin<Required<Discretised>>(model, 'discretised').model.state;
  const { reduct, dependency } = modelWithin<RoughSet>(model).model.state;
  return [
    {
      title: 'C4.5 picks features and cut points',
      blocks: [
        treeBlock(tree, WORDS, 'The latest tradable tree'),
        {
          kind: 'table',
          columns: textColumns('Feature', 'It measures', 'Cut at', 'In the reduct'),
          rows: oscillators.map(({ name, title = '' }, column) => [
            name,
            title,
            cuts[column].map(significant).join(', ') || 'not picked',
            reduct.includes(column) ? 'yes' : 'no',
          ]),
        },
      ],
    },
    {
      title: 'Rough-set rules',
      text: `The reduct is the fewest features that settle as many rows of each class as all of them do. Its rules cover ${percent(dependency)} of the training rows, and the rest get the commoner class.`,
      blocks: [rulesBlock(model, WORDS, 'The latest tradable rules')],
    },
  ];
}

/** After a call that a state hardly ever sees, the figure would be only the smoothing. */
const probabilityOfRise = (fell: number, rose: number) =>
  fell + rose < MIN_PREDICTION_RATE ? null : rose / (fell + rose);

function hiddenSection(model: Fitted): Section {
  const { hierarchy, logLikelihoods } = modelWithin<HiddenMarkov>(model, 'hidden-markov').model.state;
  const { emissions, moves, entries, switches } = hierarchy;
  const states = entries[0].length;
  const regimes = switches.map((_, regime) => `Regime ${regime + 1}`);
  const stateRow = ([downFell, downRose, upFell, upRose]: readonly number[], state: number) => [
    regimes[Math.floor(state / states)],
    1 + (state % states),
    (upFell + upRose) / sum([downFell, downRose, upFell, upRose]),
    probabilityOfRise(upFell, upRose),
    probabilityOfRise(downFell, downRose),
    moves[state][states],
  ];
  return {
    title: 'The hidden Markov model',
    text: `Each week it sees the rules' call and what followed. It forecasts from the last ${HISTORY.steps} weeks with the forward filter, since smoothing would look ahead.`,
    blocks: [
      {
        kind: 'table',
        title: 'States of the latest tradable fit',
        columns: [
          { title: 'Regime' },
          ...columnsOf('whole', 'State'),
          ...columnsOf('percent', 'Rules call up', 'Rise after up', 'Rise after down', 'Regime ends'),
        ],
        rows: emissions.map(stateRow),
      },
      {
        kind: 'table',
        title: 'Which regime follows',
        half: true,
        columns: [{ title: 'After' }, ...columnsOf('percent', ...regimes)],
        rows: switches.map((probabilities, regime) => [regimes[regime], ...probabilities]),
      },
      {
        kind: 'lines',
        title: 'Fitting by expectation-maximisation',
        half: true,
        x: { title: 'Round', format: 'whole' },
        y: { format: 'whole' },
        series: [{ name: 'Log-likelihood', x: [...logLikelihoods.keys()], y: charted(logLikelihoods) }],
      },
    ],
  };
}

export const roughHhmm = defineRecipe({
  name: 'rough-hhmm',
  title: 'C4.5, rough-set rules and a hierarchical hidden Markov model',
  source: 'Tiwari and others, 2012, as Calder\'s slides "Decision Trees for Stock Market Forecasting" outline it',
  needs: 'daily prices, over about two years or more',
  download: { tickers: ['SPY'] },
  options,
  study: studiesOf(options.parse({})).whole,
  check: (market) => unlessDaily(market) ?? unlessBars(market, MIN_BARS),

  async run(inputs, given, context) {
    const market = marketOf(inputs);
    const studies = studiesOf(given);
    const rules = await testBothWays(market, studies.rules, 'rules', context);
    const whole = await testBothWays(market, studies.whole, 'hidden Markov model', context);
    const model = modelOf(whole.tradable);
    return {
      figures: [accuracyFigure("Accuracy on next week's direction", whole), accuracyFigure('The rules alone', rules)],
      differences: [
        'The slides give only an outline and no score, so the shuffled 10 folds are those that they name for trees in general.',
        "Neighbouring days share four fifths of next week's return and have like indicators, so shuffled rules can gain from rows that a trader would not have had.",
        FEWER_YEARS,
      ],
      leaks: [SHUFFLING_LEAK],
      sections: [
        ...rulesSections(model),
        hiddenSection(model),
        { title: 'Calls against outcomes', blocks: confusionBlocks(whole) },
        tradingSection(whole.tradable),
      ],
      forecasts: datedForecasts(whole.tradable),
      study: studies.whole,
    };
  },
});
