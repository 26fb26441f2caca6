import { parseIsoTime } from '../core/time.ts';
import type { SignalName } from '../forecast/signals.ts';
import type { Market } from '../market/market.ts';
import { type MatchedSignals, matchSignals } from './signal-rows.ts';

export interface SignalRecord {
  /** `2024-03-25`, or `2024-03-25T09:30:00` for intraday bars. */
  readonly date: string;
  readonly symbol: string;
  /** Default: hold. */
  readonly signal?: SignalName;
  readonly score?: number;
  readonly expectedReturn?: number;
}

/** Your own signals, in any order, as `backtest` takes them. */
export function signalsFrom(market: Market, records: readonly SignalRecord[]): MatchedSignals {
  const numbers = (name: 'score' | 'expectedReturn') =>
    records.some((record) => record[name] !== undefined)
      ? Float64Array.from(records, (record) => record[name] ?? NaN)
      : undefined;
  return matchSignals(market, {
    time: Float64Array.from(records, ({ date }) => parseIsoTime(String(date))),
    symbol: records.map(({ symbol }) => String(symbol ?? '')),
    signal: records.map(({ signal }) => String(signal ?? 'hold')),
    score: numbers('score'),
    expectedReturn: numbers('expectedReturn'),
    source: 'signals',
    place: (row) => `signals[${row}]`,
  });
}
