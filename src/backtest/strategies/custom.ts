import { InputError } from '../../core/input-error.ts';
import { range } from '../../core/numeric/arrays.ts';
import { suggest } from '../../core/words.ts';
import { riskModelOf } from '../../forecast/risk/covariance.ts';
import { SIGNAL_NAMES, type SignalName } from '../../forecast/signals.ts';
import type { Bars } from '../../market/market.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { moveWithinCaps } from '../portfolio/caps.ts';
import { limitsSchema } from '../portfolio/limits.ts';
import { defineStrategy } from './definition.ts';

/** What is known at one close. All of it is a copy, so nothing leads to later bars. */
export interface StrategyView {
  readonly date: string;
  readonly cash: number;
  readonly equity: number;
  /** The stocks that may be bought. */
  readonly symbols: readonly string[];
  /** Today's signals. */
  readonly signals: readonly {
    readonly symbol: string;
    readonly signal: SignalName;
    readonly score?: number;
    readonly expectedReturn?: number;
    /** Chances of sell, hold and buy. */
    readonly probabilities?: readonly number[];
  }[];
  /** `weight` is the fraction of equity, negative when short. Prices are adjusted. */
  readonly positions: readonly {
    readonly symbol: string;
    readonly weight: number;
    readonly entryDate: string;
    readonly entryPrice: number;
  }[];
  /** A stock's sector, where `sectors` gives one. */
  sector(symbol: string): string | undefined;
  /** The forecast standard deviation of a stock's log return over the next 10 bars; NaN before its first bar. */
  volatility(symbol: string): number;
  /** A stock's last `count` adjusted bars, or as many as there are. The newest is last. */
  history(symbol: string, count: number): Bars & { readonly time: Float64Array };
}

/**
 * Called after each close. Returns the fraction of equity wanted in each stock that should change: negative for short,
 * 0 to close. Stocks left out stay as they are.
 */
export type Strategy = (view: StrategyView) => Readonly<Record<string, number>> | undefined;

type FindStock = (symbol: string) => number;

function viewOf({ feed, account, signals, firstRow, endRow }: OrderManager, find: FindStock): StrategyView {
  const { stocks } = feed.market;
  return {
    date: feed.date,
    cash: account.cash,
    equity: account.equity,
    symbols: feed.instruments.filter(({ isListed }) => isListed).map(({ prices }) => prices.symbol),
    signals: Array.from(range(firstRow, endRow), (row) => ({
      symbol: stocks[signals.stock[row]].symbol,
      signal: SIGNAL_NAMES[signals.signal[row] + 1],
      score: signals.score?.[row],
      expectedReturn: signals.expectedReturn?.[row],
      probabilities: signals.probabilities && [...signals.probabilities.subarray(3 * row, 3 * row + 3)],
    })),
    positions: account.positions.all().map(({ stock, instrument, side, shares, mark, entryBar, entryPrice }) => ({
      symbol: stocks[stock].symbol,
      weight: (side * shares * mark) / account.equity,
      entryDate: feed.dateOn(instrument.prices.day[entryBar]),
      entryPrice,
    })),
    sector: (symbol) => stocks[find(symbol)].sector,
    volatility(symbol) {
      const { stock, bar } = feed.instruments[find(symbol)];
      return riskModelOf(feed.market).volatilityAt(stock, bar) ?? NaN;
    },
    history(symbol, count) {
      const stock = find(symbol);
      const end = feed.instruments[stock].bar + 1;
      const past = (column: Float64Array) => column.slice(Math.max(0, end - count), end);
      const { time, open, high, low, close, volume } = stocks[stock];
      return {
        time: past(time),
        open: past(open),
        high: past(high),
        low: past(low),
        close: past(close),
        volume: past(volume),
      };
    },
  };
}

function targetsOf(weights: Readonly<Record<string, number>>, { feed }: OrderManager, find: FindStock): Float64Array {
  if (Object.prototype.toString.call(weights) !== '[object Object]') {
    throw new InputError('A strategy returns plain weights by symbol, such as { AAPL: 0.5 }, and cannot be async.');
  }
  const targets = new Float64Array(feed.instruments.length).fill(NaN);
  for (const [symbol, weight] of Object.entries(weights)) {
    if (!Number.isFinite(weight)) {
      throw new InputError(
        `The strategy gave ${symbol} a weight of ${weight} on ${feed.date}. Give a share of equity, such as 0.1.`,
      );
    }
    targets[find(symbol)] = weight;
  }
  return targets;
}

export const customStrategy = (strategy: Strategy) =>
  defineStrategy(
    limitsSchema,
    (_limits, _signals, { market, caps }) => {
      const symbols = market.stocks.map(({ symbol }) => symbol);
      const positions = new Map(symbols.map((symbol, stock) => [symbol, stock]));
      function find(symbol: string): number {
        const stock = positions.get(symbol);
        if (stock !== undefined) return stock;
        throw new InputError(`The strategy named "${symbol}", which has no prices. ${suggest(symbol, symbols)}`);
      }
      return (manager) =>
        moveWithinCaps(manager, targetsOf(strategy(viewOf(manager, find)) ?? {}, manager, find), caps);
    },
    { setsWeights: true },
  );
