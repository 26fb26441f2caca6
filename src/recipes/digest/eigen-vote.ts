import * as z from 'zod';
import { noticesOf } from '../../core/notice.ts';
import { isIntraday } from '../../core/time.ts';
import { closingBars, MONTH, type Scenario } from '../../dataset/features/rules/eigen-features.ts';
import { SLICES } from '../../dataset/features/rules/slices.ts';
import { voteOptions } from '../../learn/discrete/vote-count.ts';
import { barLength } from '../../market/calendar.ts';
import type { Market } from '../../market/market.ts';
import { datedRows, defineRecipe, marketOf, type RecipeFigure } from '../recipe.ts';
import { measureBoth } from '../shared/both-ways.ts';
import { unlessDaily } from '../shared/checks.ts';
import { ruleStudy } from '../shared/direction.ts';
import { FILL_LEAK, returnFigure, tradeBothWays } from '../shared/trading.ts';
import { accuracyOn, castBallots, returnsWhere, shareRisen } from './eigen-ballots.ts';
import { scenarioSection } from './eigen-sections.ts';

/** Nine bars make the first score, a month of scores the first vote, and some days must follow it. */
const MIN_DAYS = SLICES + MONTH + 5;

const options = z.strictObject({
  scenario: z.int().min(1).max(2).default(1).describe('Which scenario leads the report, and goes into study.yaml.'),
  weights: z
    .array(z.number().positive())
    .length(4, 'give four: for 1, 7 and 30 days ago, and the mean.')
    .default([1, 1, 1, 1])
    .describe("The say of the scores of 1, 7 and 30 days ago, and of the month's mean."),
  quorum: voteOptions.quorum.describe('The share of the vote that buys.'),
});

type Options = z.output<typeof options>;

const studyOf = ({ scenario, weights, quorum }: Options) =>
  ruleStudy(`eigen-votes-${scenario}`, 1, { kind: 'vote-count', weights, quorum });

function unlessDays({ stocks }: Market): string | undefined {
  const most = Math.max(...stocks.map((stock) => closingBars(stock).length));
  return most >= MIN_DAYS ? undefined : `The longest history here has ${most} days.`;
}

function testScenario(market: Market, scenario: Scenario, { weights, quorum }: Options) {
  const ballots = castBallots(market, scenario, weights, quorum);
  const { signals, returns } = ballots;
  const accounts = tradeBothWays(market, signals);
  const accuracy: RecipeFigure = {
    name: `Accuracy of scenario ${scenario}`,
    printed: null,
    ...measureBoth(returns, (moves) => accuracyOn(signals, moves)),
    baseline: shareRisen(returnsWhere(returns.tradable, () => true)),
    baselineName: 'always buying',
  };
  const profit = returnFigure(`Return of scenario ${scenario}`, accounts);
  return { ballots, figures: [accuracy, profit], section: scenarioSection(scenario, ballots, accounts) };
}

export const eigenVote = defineRecipe({
  name: 'eigen-vote',
  title: "Votes on the eigenvalue of a day's prices",
  source:
    'scenarios 1 and 2 of the digest "Experiment: the creation of an algorithm for predicting the behavior of stock indices"',
  needs: `intraday or daily prices, over ${MIN_DAYS} days or more`,
  download: { tickers: ['SPY'] },
  options,
  study: studyOf(options.parse({})),
  check: (market) =>
    (barLength(market.calendar).name === 'intraday' ? undefined : unlessDaily(market)) ?? unlessDays(market),

  async run(inputs, given, { onProgress, signal }) {
    const market = marketOf(inputs);
    const scenarios: Scenario[] = given.scenario === 1 ? [1, 2] : [2, 1];
    const tested = scenarios.map((scenario, done) => {
      signal?.throwIfAborted();
      onProgress?.({ stage: 'Voting and trading', done, total: scenarios.length });
      return testScenario(market, scenario, given);
    });
    const { signals, shares, closing } = tested[0].ballots;
    return {
      figures: tested.flatMap(({ figures }) => figures),
      differences: [
        'The digest prints no score for its scenarios, and does not say when it buys.',
        "Nothing is fitted, so the votes are the same both ways. As published they trade free at the day's own close; as tradable, at the next open with costs.",
      ],
      leaks: [FILL_LEAK],
      notices: noticesOf('low', {
        'bars-as-slices': isIntraday(market.calendar)
          ? "Each day's bars are cut into nine slices, and vote once, at its last bar."
          : 'These are daily prices, so the last nine bars stand for the nine moments of a day.',
      }),
      sections: tested.map(({ section }) => section),
      forecasts: datedRows(market, signals, (at) => ({ forecast: shares[closing[at]] })),
      study: studyOf(given),
    };
  },
});
