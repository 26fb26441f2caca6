import { isDeepStrictEqual } from 'node:util';
import { NO_SIGNALS, signalsFromDay } from '../../backtest/signal-edits.ts';
import { InputError } from '../../core/input-error.ts';
import { type Notice, notice } from '../../core/notice.ts';
import { someOf } from '../../core/words.ts';
import type { Signals } from '../../forecast/signals.ts';
import { readSignals, readWeights } from '../../io/signals-file.ts';
import type { Market } from '../../market/market.ts';
import { styleOf } from '../../market/read-options.ts';
import type { Idea } from '../../study/idea.ts';
import type { Plugins } from '../../study/plugins.ts';
import { firstTestDayOf } from '../../study/prepare.ts';
import { parseRule, signalsOfRule } from '../../study/rule-signals.ts';
import { parseStudy } from '../../study/schema.ts';

export interface IdeaSignals {
  readonly signals: Signals;
  /** Whether they come from a formula of the prices alone. */
  readonly isCausal: boolean;
  readonly notices: readonly Notice[];
}

const SCORES_TRADED = notice(
  'scores-as-signals',
  'low',
  'The scores were traded by buying the top fifth of each day and selling the lower half. With fewer than five stocks, a score above its own past mean is a buy, and one below it a sell. The top-k and portfolio strategies keep more of the money invested.',
);

const needsCalls = ({ customStrategy, trading }: Idea) =>
  customStrategy === undefined && ['follow', 'pyramid'].includes(trading.strategy.kind);

/** A backtest has no use for a plugin but its strategy, so one that is given is never left aside. */
export function withPluginStrategy(idea: Idea, plugins: Plugins = {}): Idea {
  if (idea.customStrategy !== undefined || Object.values(plugins).every((group) => !group)) return idea;
  const names = Object.keys(plugins.strategies ?? {});
  const { kind } = idea.trading.strategy;
  if (names.length === 1 && kind === 'follow') return { ...idea, customStrategy: names[0] };
  if (names.length === 0) throw new InputError('A backtest uses only the "strategies" of a plugin, and this has none.');
  throw new InputError(
    `The plugin has ${someOf(names)}, and the strategy is ${kind}. Name the one to trade as the strategy, or as customStrategy in a config; or leave the plugin out.`,
  );
}

export function checkHasSomethingToTrade({ rule, signals, weights, customStrategy, trading }: Idea): void {
  if ((rule ?? signals ?? weights ?? customStrategy) !== undefined || trading.strategy.kind === 'portfolio') return;
  throw new InputError(
    'There is nothing to trade. Give a formula as `rule`, a file as `signals` or `weights`, a strategy in `plugins`, or the portfolio strategy.',
  );
}

/** Scores become calls in one way only, so a study's own way cannot be honoured. */
function scoreNotices(idea: Idea): Notice[] {
  if (!needsCalls(idea)) return [];
  if (isDeepStrictEqual(idea.signal, parseStudy({}).signal)) return [SCORES_TRADED];
  throw new InputError(
    'The "signal" section of a config is for a model\'s forecasts, and cannot apply to these scores. Remove it, or give buy and sell signals.',
  );
}

function ofRule(market: Market, idea: Idea, text: string): IdeaSignals {
  const rule = parseRule(market, { rule: text, exit: idea.exit });
  const signals = signalsOfRule(market, rule);
  const formulas = [rule.entry, rule.exit ?? rule.entry];
  if (signals.day.length === 0) {
    const bars = Math.max(...formulas.map(({ warmUp }) => warmUp)) + 1;
    throw new InputError(
      `The rule has no value on any bar: it needs ${bars} bars of a stock, and no division by zero. Give more prices, or change it.`,
    );
  }
  const ownColumns = formulas.flatMap(({ columns }) => columns).filter((name) => !market.seriesNames?.includes(name));
  return { signals, isCausal: ownColumns.length === 0, notices: signals.score ? scoreNotices(idea) : [] };
}

async function allSignals(market: Market, idea: Idea): Promise<IdeaSignals> {
  const style = styleOf(idea.data);
  if (idea.rule !== undefined) return ofRule(market, idea, idea.rule);
  if (idea.weights !== undefined) {
    const read = await readWeights(idea.weights, market, { ...style, maxLeverage: idea.trading.maxLeverage });
    return { signals: read.signals, isCausal: false, notices: read.noticeDetails };
  }
  if (idea.signals === undefined) return { signals: NO_SIGNALS, isCausal: false, notices: [] };
  const read = await readSignals(idea.signals, market, { ...style, needsCalls: needsCalls(idea) });
  const notices = [...read.noticeDetails, ...(read.hasCalls ? [] : scoreNotices(idea))];
  return { signals: read.signals, isCausal: false, notices };
}

/** What an idea says at each close of its test. */
export async function signalsOfIdea(market: Market, idea: Idea): Promise<IdeaSignals & { firstDay: number }> {
  const firstDay = firstTestDayOf(market, idea);
  const all = await allSignals(market, idea);
  const signals = signalsFromDay(all.signals, firstDay);
  if (signals.day.length > 0 || all.signals.day.length === 0) return { ...all, signals, firstDay };
  throw new InputError(`There are no scores from ${idea.testFrom} on. Choose an earlier \`testFrom\`.`);
}
