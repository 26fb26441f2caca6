import { backtest } from '../../src/backtest/backtest.ts';
import { DAY } from '../../src/core/time.ts';

const START = Date.UTC(2024, 0, 1);

/** The date of a day of `marketOf`'s calendar. */
export const dateOf = (day) => new Date(START + day * DAY).toISOString().slice(0, 10);

/**
 * A market written by hand: for each symbol, a list of `[open, high, low, close]`, of single prices, or of null for a
 * day it misses. `changes` replaces a symbol's other columns.
 */
export function marketOf(barsBySymbol, changes = {}, dates = undefined) {
  const length = Math.max(...Object.values(barsBySymbol).map((bars) => bars.length));
  const calendar = Float64Array.from({ length }, (_, day) => Date.parse(dates?.[day] ?? dateOf(day)));
  const stocks = Object.entries(barsBySymbol).map(([symbol, bars]) => {
    const days = [...bars.keys()].filter((day) => bars[day] !== null);
    const column = (part) => Float64Array.from(days, (day) => bars[day][part] ?? bars[day]);
    return {
      symbol,
      time: Float64Array.from(days, (day) => calendar[day]),
      day: Int32Array.from(days),
      open: column(0),
      high: column(1),
      low: column(2),
      close: column(3),
      quotedClose: column(3),
      volume: new Float64Array(days.length).fill(1e6),
      has: { open: true, range: true, volume: true },
      tradable: new Uint8Array(days.length).fill(1),
      suspect: new Uint8Array(days.length),
      member: new Uint8Array(days.length).fill(1),
      extras: {},
      ...changes[symbol],
    };
  });
  return { stocks, calendar, warnings: [] };
}

/** Signals from a letter a day for each stock (b, h, s, or a dot for no row), and numbers by stock and day. */
export function signalsOf(calls, numbers = {}) {
  const rows = calls
    .flatMap((letters, stock) => [...letters].map((letter, day) => ({ day, stock, letter })))
    .filter(({ letter }) => letter !== '.')
    .sort((a, b) => a.day - b.day);
  const columns = Object.entries(numbers).map(([name, values]) => [
    name,
    Float64Array.from(rows.flatMap(({ stock, day }) => values[stock][day])),
  ]);
  return {
    day: Int32Array.from(rows, ({ day }) => day),
    stock: Int32Array.from(rows, ({ stock }) => stock),
    signal: Int8Array.from(rows, ({ letter }) => 'shb'.indexOf(letter) - 1),
    ...Object.fromEntries(columns),
  };
}

export const FREE = { cash: 1000, costBps: 0, borrowRate: 0, marginRate: 0 };

/** One stock, 1,000 in cash and no costs. */
export const tradeOne = (bars, calls, options = {}, changes = {}) =>
  backtest(marketOf({ A: bars }, { A: changes }), signalsOf([calls]), { ...FREE, ...options });
