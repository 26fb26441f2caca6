import { type MatchedSignals, matchSignals } from '../backtest/signal-rows.ts';
import { unprotected } from '../core/csv.ts';
import { InputError } from '../core/input-error.ts';
import { messagesOf, type Notice, notice } from '../core/notice.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import { distinctOf, sortedPresent } from '../core/numeric/statistics.ts';
import { DAY } from '../core/time.ts';
import { BARS_TO_TELL, barLength, isStampedAtStart } from '../market/calendar.ts';
import type { Market } from '../market/market.ts';
import type { StyleOptions } from '../market/read-options.ts';
import { names } from './tables/headers.ts';
import { dateColumn, readTable, symbolColumn } from './tables/read-table.ts';

const optionalNumber = { type: 'number', optional: true } as const;

const COLUMNS = {
  date: dateColumn,
  symbol: { ...symbolColumn, optional: true },
  signal: { type: 'text', optional: true, aliases: names('signals, action, call, side, recommendation, decision') },
  score: optionalNumber,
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

/** Reads anyone's `date,symbol,signal` rows. `needsCalls` is false for a strategy that goes by the numbers alone. */
export async function readSignals(
  path: string,
  market: Market,
  { needsCalls = true, ...style }: StyleOptions & { readonly needsCalls?: boolean } = {},
): Promise<MatchedSignals> {
  const { columns, rowCount, place } = await readTable(path, COLUMNS, style);
  const { date, symbol, signal, score, expected_return, p_sell, p_hold, p_buy } = columns;
  if (!signal && needsCalls) {
    throw new InputError(`${path}: no column is called signal. Give the file a header row with date, symbol, signal.`);
  }
  const { signals, noticeDetails: ofRows } = matchSignals(market, {
    time: date,
    symbol: symbol?.map(unprotected),
    signal: signal?.map(unprotected) ?? new Array(rowCount).fill('hold'),
    score,
    expectedReturn: expected_return,
    probabilities: p_sell && p_hold && p_buy && [p_sell, p_hold, p_buy],
    source: path,
    place,
  });
  const noticeDetails = [...periodWarnings(path, date, market), ...ofRows];
  return { signals, warnings: messagesOf(noticeDetails), noticeDetails };
}
