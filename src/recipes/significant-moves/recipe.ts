import { noticesOf } from '../../core/notice.ts';
import type { Market } from '../../market/market.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { defineRecipe, marketOf, onlySymbols } from '../recipe.ts';
import { VARIANT_TITLES } from '../shared/both-ways.ts';
import { unlessBars, unlessDaily, unlessPresent } from '../shared/checks.ts';
import { FILL_LEAK, INDEX } from '../shared/trading.ts';
import { importanceSection, onBalancedClasses, scoreSection, testForest } from './forest.ts';
import { SCORES, SIMULATION, TRADED_RETURNS } from './printed.ts';
import { sideStudies } from './side-studies.ts';
import { chartSection, simulate } from './simulation.ts';
import {
  canSplitAt,
  MIN_BARS,
  type Options,
  optionsSchema,
  planOf,
  publishedStudy,
  type SimulationPlan,
  tradableStudy,
} from './studies.ts';

/** The paper's own 120 are not public. These are long-listed members of the S&P 500, from every sector. */
const TRAINING_TICKERS =
  `AAPL ABT ADBE ADM ADP AEP AFL AIG AMAT AMD AMGN AON APA APD AXP AZO BA BAC BAX BBY BDX BIIB BMY BSX C
  CAG CL CLX CMCSA CMI COP COST CPB CSX CVS CVX D DE DIS DUK EA ECL ED EMR EOG ETN EXC F FDX GD GE GILD GIS GLW HAL HD HON
  HPQ HSY HUM IBM INTC INTU IP ITW JNJ JPM KLAC KMB KO KR LEN LLY LMT LOW LUV MDT MMM MO MRK MS MSFT NEM NKE NOC NSC NUE
  OMC ORCL OXY PAYX PCAR PEP PFE PGR PPG PSA QCOM ROST SBUX SCHW SHW SLB SO SPG SYK SYY T TJX TXN UNH UNP USB VLO VZ WDC
  WFC WMT XEL YUM`.split(/\s+/);

function unlessPlannable(market: Market, options: Options): string | undefined {
  const { trained, testFrom, tradeFrom, tradeTo } = planOf(market, options);
  const cramped = [testFrom, tradeFrom].find((date) => !canSplitAt(market, date));
  if (cramped) return `A test from ${cramped} must have ${MIN_BARS.before} bars before it and ${MIN_BARS.after} after.`;
  if (tradeTo <= tradeFrom) return `Trading would end on ${tradeTo}, which is not after its start on ${tradeFrom}.`;
  return trained.length > 0 ? undefined : 'Every stock is held out, which leaves none to learn from.';
}

function planNotices({ trained, isHeldOut, testFrom }: SimulationPlan, hasSideStudies: boolean, features: number) {
  return noticesOf('low', {
    'other-stocks': `The forest learns from ${trained.length} ${trained.length === 1 ? 'stock' : 'stocks'}; the paper's 120 are not public. The tradable test starts on ${testFrom}.`,
    'features-left-out':
      features < 15 && `Only ${features} of the 15 features can be worked out without highs, lows and volume.`,
    'none-held-out':
      !isHeldOut &&
      "No stocks are held out, so trading is shown only as tradable. Give the paper's 15 beside others to learn from, or name some with `set.simulate: A,B`.",
    'side-studies-skipped':
      !hasSideStudies && 'For Tables 1 to 3, use `set.compare: true`, `set.importances: true` and `set.subsets: 400`.',
  });
}

export const significantMoves = defineRecipe({
  name: 'significant-moves',
  title: 'Extra Trees on large ten-day moves',
  source: 'Pagliaro, Electronics 12(21) 4551, 2023',
  needs: 'daily prices over two years or more, best with highs, lows and volume and for many stocks',
  download: {
    tickers: [...TRAINING_TICKERS, ...Object.keys(TRADED_RETURNS), INDEX],
    from: '1995-01-01',
    to: SIMULATION.to,
  },
  options: optionsSchema,
  study: tradableStudy(),
  check: (market, options) =>
    unlessDaily(market) ??
    unlessBars(market, MIN_BARS.before + 2 * MIN_BARS.after) ??
    unlessPresent(market, [...(options.simulate ?? []), ...(options.chart ?? [])]) ??
    unlessPlannable(market, options),

  async run(inputs, options, context) {
    const quoted = (symbols: readonly string[]) => marketOf(onlySymbols(inputs, symbols), { adjust: false });
    const whole = marketOf(inputs, { adjust: false });
    const plan = planOf(whole, options);
    const { testFrom, tradeFrom, isHeldOut } = plan;
    const market = quoted(plan.trained);
    const isShown = ({ symbol }: { symbol: string }) => plan.traded.includes(symbol) || plan.charted.includes(symbol);
    const shown = { market: { ...whole, stocks: whole.stocks.filter(isShown) }, from: tradeFrom };
    const test = (stage: string, study: StudyConfig) => testForest(market, study, shown, { ...context, stage });

    const study = { ...tradableStudy(options.trees), testFrom };
    const published = await test(`${VARIANT_TITLES.published}: the forest`, publishedStudy(options.trees));
    const tradable = await test(`${VARIANT_TITLES.tradable}: the forest`, study);
    const trader =
      tradeFrom === testFrom ? tradable : await test('The forest that trades', { ...study, testFrom: tradeFrom });
    const forests = { published, tradable };
    const signals = { published: isHeldOut ? published.signals : undefined, tradable: trader.signals };
    const index = whole.stocks.find(({ symbol }) => symbol === INDEX);
    const simulation = simulate(shown.market, signals, plan, index);
    const sides = await sideStudies({ ...context, market, options, testFrom });

    const accuracy = {
      name: 'Extra Trees: accuracy on balanced classes',
      printed: SCORES.accuracy,
      asPublished: published.scores.accuracy,
      asTradable: onBalancedClasses(tradable.scores).accuracy,
      baseline: 1 / 3,
      baselineName: 'chance',
    };
    return {
      figures: [accuracy, simulation.figure],
      leaks: [
        'rows are shuffled before the split, so test days have neighbours in training that share most of their outcome.',
        ...(isHeldOut
          ? [`the forest that trades has learnt from other stocks over the traded months, and ${FILL_LEAK}`]
          : []),
      ],
      differences: [
        'The paper does not say how it split its rows; its row counts fit balancing the classes and then testing 15% at random. Neighbouring days share nine tenths of their label, and price levels let a forest find the neighbour.',
        "As tradable, the forest learns only from outcomes that were known before the test began, and from levels rebased on each stock's first bar, which later splits do not change. Some of what is left over chance is a forecast of how far a stock will move, not of which way.",
      ],
      notices: planNotices(plan, sides.length > 0, Object.keys(tradable.importances).length),
      sections: [
        ...sides,
        scoreSection(forests),
        importanceSection(forests),
        simulation.section,
        chartSection(shown.market, signals, plan),
      ],
      forecasts: tradable.forecasts,
      study,
    };
  },
});
