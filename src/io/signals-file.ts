import { withCallsFromScores } from '../backtest/signal-edits.ts';
import { type MatchedSignals, matchSignals, type SignalRows } from '../backtest/signal-rows.ts';
import { unprotected } from '../core/csv.ts';
import { significant } from '../core/format.ts';
import { InputError } from '../core/input-error.ts';
import { messagesOf, type Notice, notice } from '../core/notice.ts';
import { countBelow, forEachDay } from '../core/numeric/arrays.ts';
import { distinctOf, sortedPresent, sum } from '../core/numeric/statistics.ts';
import { DAY, formatTime } from '../core/time.ts';
import { BARS_TO_TELL, barLength, isStampedAtStart } from '../market/calendar.ts';
import type { Market } from '../market/market.ts';
import type { StyleOptions } from '../market/read-options.ts';
import { names } from './tables/headers.ts';
import { dateColumn, readTable, symbolColumn } from './tables/read-table.ts';

const optionalNumber = { type: 'number', optional: true } as const;

const KEY_COLUMNS = { date: dateColumn, symbol: { ...symbolColumn, optional: true } } as const;

const WEIGHT_COLUMNS = {
  ...KEY_COLUMNS,
  weight: { type: 'number', aliases: names('weights, target weight, allocation, position') },
} as const;

const SIGNAL_COLUMNS = {
  ...KEY_COLUMNS,
  signal: { type: 'text', optional: true, aliases: names('signals, action, call, side, recommendation, decision') },
  score: { ...optionalNumber, aliases: names('scores, prediction, pred, factor') },
  expected_return: { ...optionalNumber, aliases: ['predicted return'] },
  p_sell: optionalNumber,
  p_hold: optionalNumber,
  p_buy: optionalNumber,
} as const;

/** Signals made from monthly bars often carry the month's first date, though they needed its last close. */
function periodWarnings(path: string, times: Float64Array, { calendar }: Market): Notice[] {
  const dates = distinctOf(sortedPresent(times));
  const { name, lasts } = barLength(dates);
  // A real decision is dated on a trading day, so only dates without a bar show that they stand for periods.
  const lacksBar = (date: number) => date > calendar[0] && calendar[countBelow(calendar, date)] >= date + DAY;
  const isFiner = barLength(calendar).lasts < lasts;
  if (dates.length < BARS_TO_TELL || !isFiner || !isStampedAtStart(dates) || !dates.some(lacksBar)) return [];
  const message =
    `${path}: the signals are dated like ${name} bars, on the first day of each period, and are traded from that day. ` +
    "If they were made from those bars' closes, that is the future: date them at the end of the period.";
  return [notice('signals-dated-early', 'high', message)];
}

const NUMBERS = { zero: /^[+-]?0([.,]0+)?$/, one: /^\+?1([.,]0+)?$/ };

/** As pandas users write a position, 0 means "be out". As a signal it means "hold", which would never sell. */
function refuseZerosAndOnes(path: string, signal: readonly string[]): void {
  const texts = [...new Set(signal)].map((text) => text.trim()).filter((text) => text !== '');
  const [zeros, ones] = [NUMBERS.zero, NUMBERS.one].map((number) => texts.filter((text) => number.test(text)).length);
  if (zeros === 0 || ones === 0 || zeros + ones < texts.length) return;
  throw new InputError(
    `${path}: the signals are all 0 or 1, which is ambiguous. If 0 means "be out", as in a column of positions, write -1 or sell for it, or give the positions as \`weights\`. If it means "change nothing", write hold.`,
  );
}

const unlessEmpty = (column?: Float64Array) => (column?.every(Number.isNaN) ? undefined : column);

function matched(path: string, market: Market, rows: Omit<SignalRows, 'source'>): MatchedSignals {
  const symbol = rows.symbol?.map(unprotected);
  const { signals, noticeDetails: ofRows } = matchSignals(market, { ...rows, symbol, source: path });
  const noticeDetails = [...periodWarnings(path, rows.time, market), ...ofRows];
  return { signals, warnings: messagesOf(noticeDetails), noticeDetails };
}

/** Reads anyone's signals or scores. `needsCalls` is false for a strategy that goes by the numbers alone. */
export async function readSignals(
  path: string,
  market: Market,
  { needsCalls = true, ...style }: StyleOptions & { readonly needsCalls?: boolean } = {},
): Promise<MatchedSignals & { readonly hasCalls: boolean }> {
  const { columns, place } = await readTable(path, SIGNAL_COLUMNS, style);
  const { date, symbol, signal, p_sell, p_hold, p_buy } = columns;
  const [score, expected_return] = [columns.score, columns.expected_return].map(unlessEmpty);
  if (!signal && !score && !expected_return) {
    throw new InputError(
      `${path}: no column is called signal or score. Give the file a header row with date, symbol, signal. Positions and fractions of equity go in \`weights\` instead.`,
    );
  }
  if (signal && needsCalls) refuseZerosAndOnes(path, signal);
  const read = matched(path, market, {
    time: date,
    symbol,
    signal: signal?.map(unprotected),
    score,
    expectedReturn: expected_return,
    probabilities: p_sell && p_hold && p_buy && [p_sell, p_hold, p_buy],
    place,
  });
  return signal
    ? { ...read, hasCalls: true }
    : { ...read, signals: withCallsFromScores(read.signals), hasCalls: false };
}

/** Weights rounded for a file may add up to a little over their limit. */
const LEVERAGE_TOLERANCE = 1.02;

/** Reads anyone's `date,symbol,weight` rows. Each date's rows are the whole portfolio. */
export async function readWeights(
  path: string,
  market: Market,
  { maxLeverage = 1, ...style }: StyleOptions & { readonly maxLeverage?: number } = {},
): Promise<MatchedSignals> {
  const { columns, place } = await readTable(path, WEIGHT_COLUMNS, style);
  const { date, symbol, weight } = columns;
  const empty = weight.findIndex(Number.isNaN);
  if (empty >= 0) throw new InputError(`${place(empty)}: the weight is empty. Write 0 for no position.`);
  const read = matched(path, market, { time: date, symbol, weight, place });
  const { day, weight: kept = weight } = read.signals;
  forEachDay(day, (start, end) => {
    const gross = sum(kept.subarray(start, end).map(Math.abs));
    if (gross <= LEVERAGE_TOLERANCE * maxLeverage) return;
    throw new InputError(
      `${path}: on ${formatTime(market.calendar[day[start]])} the weights, long and short, add up to ${significant(gross)} times the equity, and the limit is ${maxLeverage}. Write them as fractions of equity, such as 0.25 for 25%, or to borrow, raise trading.maxLeverage in a config file.`,
    );
  });
  return read;
}
