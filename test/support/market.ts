import { DAY } from '../../src/core/time.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';

export const simulatedMarket = (options) => buildMarket(simulatePrices(options));

/** One stock for each list of closes, on consecutive days from `start`. */
export function marketOfCloses(closesBySymbol, start = '2020-01-01') {
  const histories = Object.entries(closesBySymbol).map(([symbol, closes]) => ({
    symbol,
    time: Float64Array.from(closes, (_, bar) => Date.parse(start) + bar * DAY),
    close: Float64Array.from(closes),
  }));
  return buildMarket(histories);
}

/** The histories with every bar after `time` taken from the same stocks of another simulation. */
export function withOtherFuture(histories, others, time) {
  return histories.map((history, stock) => {
    const spliced = (column) =>
      history[column].map((value, bar) => (history.time[bar] > time ? others[stock][column][bar] : value));
    return {
      ...history,
      ...Object.fromEntries(['open', 'high', 'low', 'close', 'volume'].map((name) => [name, spliced(name)])),
    };
  });
}

/** The histories as they stood at `time`. */
export function upTo(histories, time) {
  const cut = (history) => {
    const count = history.time.filter((at) => at <= time).length;
    return Object.fromEntries(
      Object.entries(history).map(([name, value]) => [name, name === 'symbol' ? value : value.slice(0, count)]),
    );
  };
  return histories.map(cut).filter((history) => history.time.length > 0);
}

/** Every forecast and order of a study's result up to a time. */
export function pastOf({ predictions, backtest, dataset }, time, from = 0) {
  const { day, stock, probabilities, score, signal, ranges } = predictions;
  const { calendar, stocks } = dataset.market;
  const forecasts = [...day.keys()]
    .filter((i) => calendar[day[i]] <= time && calendar[day[i]] >= from)
    .map((i) =>
      [
        calendar[day[i]],
        stocks[stock[i]].symbol,
        ...probabilities.subarray(3 * i, 3 * i + 3),
        score[i],
        signal[i],
        ...Object.values(ranges).map((column) => column[i]),
      ].join(),
    );
  return { forecasts, orders: backtest.orders.filter(({ date }) => Date.parse(date) <= time) };
}
