// What today's positions would have lost in the worst periods of the past.

import { argMax } from '../../core/numeric/arrays.ts';
import { formatTime, isIntraday } from '../../core/time.ts';
import type { Market, Stock } from '../../market/market.ts';
import { barAsOf } from './volatility.ts';

/** The lengths that are tried, and how many periods of each are listed. Those of one length do not overlap. */
const LENGTHS = [
  { bars: 1, count: 1 },
  { bars: 5, count: 1 },
  { bars: 20, count: 1 },
  { bars: 60, count: 3 },
  { bars: 250, count: 1 },
];
/** A beta is shrunk towards 1, which is worth this many bars. */
const PRIOR_BARS = 20;

export interface WorstPeriod {
  readonly bars: number;
  /** The closes at its start and its end. */
  readonly from: string;
  readonly to: string;
  /** As a fraction of today's equity, above zero. */
  readonly loss: number;
  /** The stocks that had no prices for some of it. Each is taken to move by its beta times the other stocks' mean. */
  readonly standIns: readonly string[];
  /** The stocks with a move in it that may be a fault in the prices. */
  readonly doubted: readonly string[];
}

/** For each day, the sum of the stocks' returns and their number. Doubted moves are left out. */
function marketMoves({ stocks, calendar }: Market) {
  const [totals, counts] = [new Float64Array(calendar.length), new Int32Array(calendar.length)];
  for (const { day, close, suspect } of stocks) {
    for (let bar = 1; bar < day.length; bar++) {
      if (suspect[bar]) continue;
      totals[day[bar]] += close[bar] / close[bar - 1] - 1;
      counts[day[bar]]++;
    }
  }
  return { totals, counts };
}

type MarketMoves = ReturnType<typeof marketMoves>;

/** The slope of the stock's returns on the mean of the others'. */
function betaOf({ day, close, suspect }: Stock, { totals, counts }: MarketMoves): number {
  let [products, squares, bars] = [0, 0, 0];
  for (let bar = 1; bar < day.length; bar++) {
    if (suspect[bar] || counts[day[bar]] < 2) continue;
    const own = close[bar] / close[bar - 1] - 1;
    const others = (totals[day[bar]] - own) / (counts[day[bar]] - 1);
    products += own * others;
    squares += others * others;
    bars++;
  }
  return squares > 0 ? 1 + (bars / (bars + PRIOR_BARS)) * (products / squares - 1) : 1;
}

/** The stock's price on every day, with its stand-in's moves before its first bar and after its last. */
function pricePath(stock: Stock, moves: MarketMoves): Float64Array {
  const { day, close } = stock;
  const path = new Float64Array(moves.totals.length);
  const beta = betaOf(stock, moves);
  const growthInto = (to: number) => (1 + (moves.totals[to] / moves.counts[to] || 0)) ** beta;
  for (let bar = 0; bar < day.length; bar++) path.fill(close[bar], day[bar], day[bar + 1] ?? path.length);
  for (let at = day[0]; at > 0; at--) path[at - 1] = path[at] / growthInto(at);
  for (let at = day[day.length - 1] + 1; at < path.length; at++) path[at] = path[at - 1] * growthInto(at);
  return path;
}

/** Each position is bought at its weight at a period's start, and held to the end. `market` supplies the stand-ins. */
export function worstPeriods(market: Market, held: readonly Stock[], weights: Float64Array): WorstPeriod[] {
  const { calendar } = market;
  const moves = marketMoves(market);
  const lengths = LENGTHS.filter(({ bars }) => bars < calendar.length).map((length) => ({
    ...length,
    losses: new Float64Array(calendar.length - length.bars),
  }));
  held.forEach((stock, i) => {
    const path = pricePath(stock, moves);
    for (const { bars, losses } of lengths) {
      for (let day = 0; day < losses.length; day++) losses[day] += weights[i] * (1 - path[day + bars] / path[day]);
    }
  });

  const withClock = isIntraday(calendar);
  const symbolsWhere = (passes: (stock: Stock) => boolean) => held.filter(passes).map(({ symbol }) => symbol);
  const periodAt = (start: number, end: number, loss: number): WorstPeriod => ({
    bars: end - start,
    from: formatTime(calendar[start], withClock),
    to: formatTime(calendar[end], withClock),
    loss,
    standIns: symbolsWhere(({ day }) => day[0] > start || day[day.length - 1] < end),
    doubted: symbolsWhere((stock) =>
      stock.suspect.subarray(barAsOf(stock, start) + 1, barAsOf(stock, end) + 1).includes(1),
    ),
  });
  const periods: WorstPeriod[] = [];
  for (const { bars, count, losses } of lengths) {
    for (let found = 0; found < count; found++) {
      const start = argMax(losses);
      if (losses[start] > 0) periods.push(periodAt(start, start + bars, losses[start]));
      losses.fill(0, Math.max(0, start - bars + 1), start + bars);
    }
  }
  return periods;
}
