import { InputError } from '../core/input-error.ts';
import { messagesOf, type Notice, notice } from '../core/notice.ts';
import { countBelow, pick, positionsWhere } from '../core/numeric/arrays.ts';
import { DAY, formatTime, isIntraday, parseIsoTime, periodsPerYear } from '../core/time.ts';
import { someOf } from '../core/words.ts';
import type { SignalName } from '../forecast/signals.ts';
import { BUY, HOLD, SELL, type Signals } from '../forecast/signals.ts';
import { companiesAt } from '../market/clean/reused-tickers.ts';
import type { Market } from '../market/market.ts';

/** Signals from anywhere, as columns in any order of rows. */
export interface SignalRows {
  /** On the clock of the prices. */
  readonly time: Float64Array;
  /** May be left out for a market of one stock. */
  readonly symbol?: readonly string[];
  /** Default: hold. */
  readonly signal?: readonly string[];
  readonly score?: Float64Array;
  readonly expectedReturn?: Float64Array;
  readonly weight?: Float64Array;
  /** The chances of sell, hold and buy. */
  readonly probabilities?: readonly Float64Array[];
  /** Where they all came from, and where one did, to open a message. */
  readonly source: string;
  place(row: number): string;
}

export interface MatchedSignals {
  readonly signals: Signals;
  /** What was left out or moved. */
  readonly warnings: string[];
  /** The same in full. */
  readonly noticeDetails: readonly Notice[];
}

const WORDS = new Map([
  ...['buy', 'b', 'strong buy', '1'].map((word) => [word, BUY] as const),
  ...['hold', 'h', 'neutral', '0', ''].map((word) => [word, HOLD] as const),
  ...['sell', 's', 'strong sell', '-1'].map((word) => [word, SELL] as const),
]);
const MIN_DAILY_BARS = 100;
const NONE = -1;

/** Works out each distinct text once. */
function decode(texts: readonly string[], read: (text: string, row: number) => number): Int32Array {
  const known = new Map<string, number>();
  const values = new Int32Array(texts.length);
  for (let row = 0; row < texts.length; row++) {
    let value = known.get(texts[row]);
    if (value === undefined) {
      value = read(texts[row], row);
      known.set(texts[row], value);
    }
    values[row] = value;
  }
  return values;
}

function callsOf({ time, signal, place }: SignalRows): Int32Array {
  if (!signal) return new Int32Array(time.length).fill(HOLD);
  return decode(signal, (text, row) => {
    const word = text.trim().toLowerCase().replace('−', '-');
    const call = WORDS.get(word.replace(/^\+|[.,]0+$/g, '').replace(/[\s_]+/g, ' '));
    if (call !== undefined) return call;
    throw new InputError(
      `${place(row)}: "${text.slice(0, 40)}" is not a signal. Write buy, hold or sell, or 1, 0 or -1.${Number(word) ? ' If these are scores, call the column score.' : ''}`,
    );
  });
}

function stocksOf({ symbol, time, source, place }: SignalRows, { stocks }: Market, warnings: Notice[]): Int32Array {
  const current = positionsWhere(stocks.length, (stock) => !stocks[stock].formerTicker);
  if (!symbol && current.length === 1) return new Int32Array(time.length).fill(current[0]);
  if (!symbol) throw new InputError(`${source}: there are ${stocks.length} stocks, so add a symbol column.`);
  const exact = new Map(stocks.map((stock, i) => [stock.symbol, i]));
  const anyCase = new Map(stocks.map((stock, i) => [stock.symbol.toUpperCase(), i]));
  const unknown: string[] = [];
  const found = decode(symbol, (text, row) => {
    if (text === '') throw new InputError(`${place(row)}: the symbol is empty. Fill it in, or delete the row.`);
    const stock = exact.get(text) ?? anyCase.get(text.toUpperCase());
    if (stock === undefined) unknown.push(text);
    return stock ?? NONE;
  });
  if (found.every((stock) => stock === NONE)) {
    throw new InputError(
      `${source}: its symbols (${someOf(unknown)}) are not those of the prices (${someOf([...exact.keys()])}). ` +
        'Spell them alike; a price file with no symbol in it takes its own name.',
    );
  }
  if (unknown.length > 0)
    warnings.push(
      notice(
        'signals-without-prices',
        'medium',
        `${source}: left out the signals of ${someOf(unknown)}, which have no prices.`,
      ),
    );
  return found;
}

/** The bar after whose close a signal of this time is acted on. That is never before the signal was known. */
function dayFinder(calendar: Float64Array, times: Float64Array): (time: number) => number {
  const hasClock = isIntraday(calendar);
  const lastBarOf = (time: number) => countBelow(calendar, (Math.floor(time / DAY) + 1) * DAY) - 1;
  const isDaily = !hasClock && periodsPerYear(calendar) > MIN_DAILY_BARS;
  const [first, last] = [calendar[0], calendar[calendar.length - 1]];
  if (isDaily || (hasClock && !isIntraday(times))) return (time) => (time < last + DAY ? lastBarOf(time) : NONE);
  // A week's or a minute's bar may be stamped with its end, so only the next stamp is sure to be late enough.
  return (time) => (time >= first && time <= last ? countBelow(calendar, time) : NONE);
}

function daysOf(rows: SignalRows, stock: Int32Array, { calendar, stocks }: Market, warnings: Notice[]): Int32Array {
  const { time, source, place } = rows;
  const findDay = dayFinder(calendar, time);
  const days = new Int32Array(time.length).fill(NONE);
  const outside: number[] = [];
  const moved: number[] = [];
  for (let row = 0; row < time.length; row++) {
    if (Number.isNaN(time[row]))
      throw new InputError(`${place(row)}: the date is empty. Fill it in, or delete the row.`);
    if (stock[row] === NONE) continue;
    const day = findDay(time[row]);
    if (day < stocks[stock[row]].day[0]) outside.push(row);
    else {
      days[row] = day;
      if (calendar[day] !== time[row]) moved.push(row);
    }
  }
  const span = `${formatTime(calendar[0])} to ${formatTime(calendar[calendar.length - 1])}`;
  const example = ([row]: number[]) => `${place(row)}: ${formatTime(time[row])}`;
  const others = ({ length }: number[]) => (length > 1 ? ` So were ${length - 1} more like it.` : '');
  if (days.every((day) => day === NONE)) {
    throw new InputError(
      `${source}: no signal is dated within its stock's prices (${span}). Give prices that cover them.`,
    );
  }
  if (outside.length > 0) {
    warnings.push(
      notice(
        'signals-outside-prices',
        'medium',
        `${example(outside)} is outside that stock's prices, and was left out.${others(outside)}`,
      ),
    );
  }
  if (moved.length > 0) {
    const close = formatTime(calendar[days[moved[0]]]);
    warnings.push(
      notice(
        'signals-moved',
        'low',
        `${example(moved)} is not a bar, and was acted on after the bar of ${close}.${others(moved)}`,
      ),
    );
  }
  return days;
}

function interleaved(columns: readonly Float64Array[], kept: Int32Array, { place }: SignalRows): Float64Array {
  const values = new Float64Array(columns.length * kept.length);
  for (let i = 0; i < values.length; i++) {
    const row = kept[Math.floor(i / columns.length)];
    values[i] = columns[i % columns.length][row];
    if (values[i] < 0 || values[i] > 1) {
      throw new InputError(`${place(row)}: ${values[i]} is not a probability. Write it from 0 to 1.`);
    }
  }
  return values;
}

/** Lays the rows on a market's calendar. Of several for one stock and bar, the latest counts. */
export function matchSignals(market: Market, rows: SignalRows): MatchedSignals {
  const { time, score, expectedReturn, weight, probabilities, source, place } = rows;
  if (time.length === 0) throw new InputError(`${source}: there are no signals. Give rows of date, symbol and signal.`);
  const warnings: Notice[] = [];
  const call = callsOf(rows);
  const stock = companiesAt(market, stocksOf(rows, market, warnings), time);
  const day = daysOf(rows, stock, market, warnings);
  const order = positionsWhere(day.length, (row) => day[row] !== NONE).sort(
    (a, b) => day[a] - day[b] || stock[a] - stock[b] || time[a] - time[b] || a - b,
  );
  const differ = (a: number, b: number) =>
    [call, score, expectedReturn, weight].some((column) => column && !Object.is(column[a], column[b]));
  const kept = order.filter((row, i) => {
    const next = order[Math.min(i + 1, order.length - 1)];
    if (next === row || day[next] !== day[row] || stock[next] !== stock[row]) return true;
    if (time[next] !== time[row] || !differ(row, next)) return false;
    const { symbol } = market.stocks[stock[row]];
    throw new InputError(
      `${place(next)}: ${symbol} already has a different signal for ${formatTime(time[row])} (${place(row)}). Keep one.`,
    );
  });
  const signals = {
    day: pick(day, kept),
    stock: pick(stock, kept),
    signal: new Int8Array(pick(call, kept)),
    score: score && pick(score, kept),
    expectedReturn: expectedReturn && pick(expectedReturn, kept),
    weight: weight && pick(weight, kept),
    probabilities: probabilities && interleaved(probabilities, kept, rows),
  };
  return { signals, warnings: messagesOf(warnings), noticeDetails: warnings };
}

export interface SignalRecord {
  /** `2024-03-25`, or `2024-03-25T09:30:00` for intraday bars. */
  readonly date: string;
  readonly symbol: string;
  /** Default: hold. */
  readonly signal?: SignalName;
  readonly score?: number;
  readonly expectedReturn?: number;
  /** For the `weights` strategy: the fraction of equity wanted, negative for short. */
  readonly weight?: number;
}

/** Your own signals, in any order, as `backtest` takes them. */
export function signalsFrom(market: Market, records: readonly SignalRecord[]): MatchedSignals {
  const numbers = (name: 'score' | 'expectedReturn' | 'weight') =>
    records.some((record) => record[name] !== undefined)
      ? Float64Array.from(records, (record) => record[name] ?? NaN)
      : undefined;
  return matchSignals(market, {
    time: Float64Array.from(records, ({ date }) => parseIsoTime(String(date))),
    symbol: records.map(({ symbol }) => String(symbol ?? '')),
    signal: records.map(({ signal }) => String(signal ?? 'hold')),
    score: numbers('score'),
    expectedReturn: numbers('expectedReturn'),
    weight: numbers('weight'),
    source: 'signals',
    place: (row) => `signals[${row}]`,
  });
}
