// Copies of a market with another future, no future or a shorter past.

import { countBelow } from '../../core/numeric/arrays.ts';
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import type { Market, Stock } from '../../market/market.ts';

/** The close of a day, on the exchanges that close at an hour. */
export interface Moment {
  readonly day: number;
  readonly hour: number;
}

/** Wide enough to change any class, rank or extreme that looks at it. */
const DISTORTION = 0.25;

/** How many of a stock's bars had closed by then. */
export function barsKnownAt({ day, closesAt }: Stock, moment: Moment): number {
  return countBelow(day, moment.day + (closesAt <= moment.hour ? 1 : 0));
}

function distorted(stock: Stock, firstBar: number, random: Random): Stock {
  const newFactors = () =>
    stock.time.map((_, bar) => (bar < firstBar ? 1 : Math.exp(DISTORTION * (2 * random.next() - 1))));
  const times = (values: Float64Array, factors = newFactors()) => values.map((value, bar) => value * factors[bar]);
  const factors = newFactors();
  const [open, close] = [times(stock.open, stock.has.open ? newFactors() : factors), times(stock.close, factors)];
  return {
    ...stock,
    open,
    close,
    high: times(stock.high, factors).map((price, bar) => (bar < firstBar ? price : Math.max(price, open[bar]))),
    low: times(stock.low, factors).map((price, bar) => (bar < firstBar ? price : Math.min(price, open[bar]))),
    quotedClose: times(stock.quotedClose, factors),
    volume: times(stock.volume),
    extras: Object.fromEntries(Object.entries(stock.extras).map(([name, values]) => [name, times(values)])),
  };
}

/** Every price, volume and extra input after the moment is replaced. */
export function withOtherFuture(market: Market, moment: Moment): Market {
  const random = new Random(deriveSeed(moment.day));
  return { ...market, stocks: market.stocks.map((stock) => distorted(stock, barsKnownAt(stock, moment), random)) };
}

function slicedStock(stock: Stock, start: number, end: number): Stock {
  const slice = (fields: object): object =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value?.subarray?.(start, end) ?? value]));
  return { ...slice(stock), extras: slice(stock.extras) } as Stock;
}

/** Only the days from `firstDay` up to `endDay`, and the stocks that have any. */
export function betweenDays(market: Market, firstDay: number, endDay: number): Market {
  const stocks = market.stocks
    .map((stock) => slicedStock(stock, countBelow(stock.day, firstDay), countBelow(stock.day, endDay)))
    .filter(({ day }) => day.length > 0)
    .map((stock) => ({ ...stock, day: stock.day.map((day) => day - firstDay) }));
  return { ...market, stocks, calendar: market.calendar.subarray(firstDay, endDay) };
}

/** Every price doubled and every volume halved, as a reverse split would later rewrite them. */
export function atTwiceThePrice(market: Market): Market {
  const doubled = (stock: Stock) => {
    const [open, high, low, close] = [stock.open, stock.high, stock.low, stock.close].map((prices) =>
      prices.map((price) => 2 * price),
    );
    return { ...stock, open, high, low, close, volume: stock.volume.map((shares) => shares / 2) };
  };
  return { ...market, stocks: market.stocks.map(doubled) };
}
