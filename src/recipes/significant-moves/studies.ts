import * as z from 'zod';
import type { Market } from '../../market/market.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { dateOf, dayOf } from '../recipe.ts';
import { INDEX } from '../shared/trading.ts';
import { SIMULATION, SURPRISES, TRADED_RETURNS } from './printed.ts';

const symbols = z.array(z.string().min(1)).optional();

export const optionsSchema = z.strictObject({
  trees: z.int().min(1).max(10_000).default(200).describe('The size of the forest.'),
  testFrom: z.iso.date().optional().describe('Where the tradable test starts. Default: June 2019, or the last 15%.'),
  simulate: symbols.describe(
    "Stocks to keep out of training and trade. Default: those of the paper's 15 that are there.",
  ),
  tradeFrom: z.iso.date().optional().describe('When that trading starts. Default: 2022-01-18, or `testFrom`.'),
  tradeTo: z.iso.date().optional().describe('When it ends. Default: 2023-02-21, or the last date.'),
  chart: symbols.describe(
    'Stocks whose signals are charted from `tradeFrom`. Default: four traded ones, FREQ and PRVB.',
  ),
  compare: z.boolean().default(false).describe('Also compare the nine models of Table 1.'),
  importances: z.boolean().default(false).describe('Also rank all 24 features against a random one, as Table 2 does.'),
  subsets: z.int().min(0).default(0).describe('How many subsets of the features to try, for Table 3.'),
  tune: z.int().min(0).default(0).describe("How many random settings of the forest's options to try."),
  protocols: z.boolean().default(false).describe('Also try other readings of the published protocol.'),
  sample: z.int().min(500).default(100_000).describe('The rows that those side studies use; subsets use a tenth.'),
});

export type Options = z.output<typeof optionsSchema>;

export const forestOf = (trees: number) => ({ kind: 'extra-trees', trees, maxDepth: 80 });

/** The forest learns from balanced classes, but forecasts every row: choosing test rows takes their outcomes. */
export const tradableStudy = (trees = 200) =>
  ({
    data: { adjust: false },
    features: ['paper-15-rebased'],
    label: { kind: 'move', horizon: 10, sellBelow: -0.03, buyAbove: 0.04 },
    learner: { kind: 'sampled', balance: true, learner: forestOf(trees) },
    signal: { rule: 'call' },
    validation: { kind: 'holdout', testShare: 0.15 },
    trading: { strategy: { kind: 'follow', startInvested: true } },
  }) satisfies StudyConfig;

export const publishedStudy = (trees: number, balance: 'prune' | 'resample' = 'prune') =>
  ({
    ...tradableStudy(),
    features: ['paper-15'],
    learner: forestOf(trees),
    validation: { kind: 'shuffled', testShare: 0.15, balance },
  }) satisfies StudyConfig;

export const MIN_BARS = { before: 300, after: 40 };
const DEFAULT_TEST_FROM = '2019-06-01';
const TEST_SHARE = 0.15;
const MIN_LEFT_TO_TRAIN = 5;
const CHARTS = 4;
const PAPER_STOCKS = Object.keys(TRADED_RETURNS);

/** Which stocks do what, and when. */
export interface SimulationPlan {
  readonly trained: readonly string[];
  readonly traded: readonly string[];
  readonly charted: readonly string[];
  /** Whether the traded stocks are kept out of training. */
  readonly isHeldOut: boolean;
  readonly testFrom: string;
  readonly tradeFrom: string;
  readonly tradeTo: string;
}

export function canSplitAt(market: Market, date: string): boolean {
  const day = dayOf(market, date);
  return day >= MIN_BARS.before && day + MIN_BARS.after <= market.calendar.length;
}

function datesOf(market: Market, options: Options, isHeldOut: boolean) {
  const { length } = market.calendar;
  const lastShare = dateOf(market, length - Math.max(MIN_BARS.after, Math.round(TEST_SHARE * length)));
  const { testFrom = canSplitAt(market, DEFAULT_TEST_FROM) ? DEFAULT_TEST_FROM : lastShare } = options;
  const { tradeFrom = isHeldOut && canSplitAt(market, SIMULATION.from) ? SIMULATION.from : testFrom } = options;
  const { tradeTo = tradeFrom === SIMULATION.from ? SIMULATION.to : dateOf(market, -1) } = options;
  return { testFrom, tradeFrom, tradeTo };
}

export function planOf(market: Market, options: Options): SimulationPlan {
  const all = market.stocks.map(({ symbol }) => symbol);
  const symbols = all.length > 1 ? all.filter((symbol) => symbol !== INDEX) : all;
  const among = (wanted: readonly string[]) => wanted.filter((symbol) => symbols.includes(symbol));
  const [printed, surprises] = [among(PAPER_STOCKS), among(SURPRISES)];
  const left = symbols.length - printed.length - surprises.length;
  const { simulate = left >= Math.min(printed.length, MIN_LEFT_TO_TRAIN) ? printed : [] } = options;
  const isHeldOut = simulate.length > 0;
  const dates = datesOf(market, options, isHeldOut);

  const first = dayOf(market, dates.tradeFrom);
  const listed = market.stocks.filter(({ day }) => day.includes(first)).map(({ symbol }) => symbol);
  const candidates = isHeldOut ? simulate : [...new Set([...printed, ...symbols])];
  const traded = candidates
    .filter((symbol) => listed.includes(symbol))
    .slice(0, isHeldOut ? Infinity : PAPER_STOCKS.length);
  const { chart: charted = [...new Set([...traded.slice(0, CHARTS), ...surprises])] } = options;
  const heldOut = isHeldOut ? [...simulate, ...surprises] : [];
  return { trained: symbols.filter((symbol) => !heldOut.includes(symbol)), traded, charted, isHeldOut, ...dates };
}
