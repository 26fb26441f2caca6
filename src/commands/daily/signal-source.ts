// Today's signals come from a run's model or from a backtest's rule. All that follows is the same for both.

import { createHash } from 'node:crypto';
import { InputError } from '../../core/input-error.ts';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import type { Signals } from '../../forecast/signals.ts';
import { modelId } from '../../io/results/run-folder.ts';
import { lastBarSignals, newcomerSignals, universeSignals } from '../../live/daily-signals.ts';
import type { DailySignals } from '../../live/daily-view.ts';
import { latestIdeaSignals, signalsToFollow } from '../../live/idea-signals.ts';
import { modelProblems, type Problem } from '../../live/problems.ts';
import type { Market } from '../../market/market.ts';
import { isIdea } from '../../report/run-words.ts';
import { type Idea, ideaInWords } from '../../study/idea.ts';
import type { StockSummary } from '../../study/summary.ts';
import { chooseModel, type ModelOptions, type Placement, placeStocks, type SavedRun } from './model.ts';
import { type DailyPrices, loadDailyPrices, symbolsOf } from './prices.ts';

const ID_LENGTH = 12;

export interface SignalSource extends Placement {
  readonly prices: DailyPrices;
  /** The symbols of its universe, and the prices that they had when it was made. */
  readonly members: readonly string[];
  readonly stocks: readonly StockSummary[];
  readonly model: DailySignals['model'];
  readonly problems: readonly Problem[];
  signalsOfMembers(universe: Market, wanted: ReadonlySet<string>): Promise<LatestSignal[]>;
  signalsOfNewcomers(market: Market, wanted: ReadonlySet<string>): Promise<LatestSignal[]>;
  /** What the strategy is given, where `latest` are its stocks' signals today. */
  toTrade(universe: Market, latest: readonly LatestSignal[]): Signals;
}

async function modelSource(run: SavedRun, options: ModelOptions): Promise<SignalSource> {
  const { inUse, ...setting } = await chooseModel(run, options);
  const { model, stocks } = inUse;
  const by = { study: run.study, model, plugins: options.plugins };
  return {
    ...setting,
    members: model.universe,
    stocks,
    model: { id: modelId(model), trainedThrough: model.trainedThrough, refitDue: model.refitDue },
    problems: modelProblems(model, setting.market),
    signalsOfMembers: (universe, wanted) => universeSignals(by, universe, wanted),
    signalsOfNewcomers: (market, wanted) => newcomerSignals(by, market, wanted),
    toTrade: lastBarSignals,
  };
}

async function ideaSource(run: SavedRun, options: ModelOptions): Promise<SignalSource> {
  const { record, study } = run;
  if (options.refit) throw new InputError('A backtest has no model to fit again. Leave out `refit`.');
  const { stocks, horizon, trading } = record;
  const members = [...symbolsOf(stocks)];
  const prices = await loadDailyPrices(run, members, options);
  const idea = study as Idea;
  const words = ideaInWords(idea);
  const id = createHash('sha256').update(words).digest('hex').slice(0, ID_LENGTH);
  const latest = async (market: Market, wanted: ReadonlySet<string>) =>
    latestIdeaSignals(market, signalsToFollow(market, idea), horizon).filter(({ symbol }) => wanted.has(symbol));
  return {
    ...placeStocks(prices, members),
    prices,
    members,
    stocks,
    model: { id, idea: words, trainedThrough: trading.to, refitDue: null },
    problems: [],
    signalsOfMembers: latest,
    signalsOfNewcomers: latest,
    toTrade: (universe) => signalsToFollow(universe, idea),
  };
}

export const signalSourceOf = (run: SavedRun, options: ModelOptions) =>
  isIdea(run.record) ? ideaSource(run, options) : modelSource(run, options);
