import { NO_SIGNALS } from '../backtest/signal-edits.ts';
import { formatTime, isIntraday } from '../core/time.ts';
import { layRows } from '../dataset/rows.ts';
import { closeAndRange, firstCurrentDay, type LatestSignal, latestRows } from '../forecast/latest-signals.ts';
import { forecastRanges } from '../forecast/range/forecast-ranges.ts';
import { rangeAt } from '../forecast/range/predict.ts';
import { HOLD, SIGNAL_NAMES, type Signals } from '../forecast/signals.ts';
import type { Market } from '../market/market.ts';
import type { Idea } from '../study/idea.ts';
import { ruleSignals } from '../study/rule-signals.ts';
import { latestSignalRows } from '../verdict/signal-outcomes.ts';

/** What a rule says at every close. A strategy with no rule has no signals. */
export const signalsToFollow = (market: Market, { rule, exit }: Idea): Signals =>
  rule === undefined ? NO_SIGNALS : ruleSignals(market, rule, exit);

/** Each stock's signal at its last close, with its range, best first. Where there are no signals at all, each is a hold. */
export function latestIdeaSignals(market: Market, signals: Signals, horizon: number): LatestSignal[] {
  const { calendar, stocks } = market;
  const firstDay = Math.max(0, firstCurrentDay(market));
  const rows = layRows(market, 0, firstDay);
  const said = latestSignalRows(rows, signals, 1);
  const ranges = forecastRanges(market, { horizon, testFrom: formatTime(calendar[firstDay]) });
  const withClock = isIntraday(calendar);
  const current = latestRows(rows).filter((row) => said[row] >= 0 || signals.day.length === 0);
  return Array.from(current, (row) => {
    const [stock, bar] = [rows.stock[row], rows.bar[row]];
    const at = ranges.stock.lastIndexOf(stock);
    return {
      date: formatTime(calendar[rows.day[row]], withClock),
      symbol: stocks[stock].symbol,
      signal: SIGNAL_NAMES[(signals.signal[said[row]] ?? HOLD) + 1],
      ...{ pSell: NaN, pHold: NaN, pBuy: NaN },
      score: signals.score?.[said[row]] ?? NaN,
      ...closeAndRange(stocks[stock], bar, rangeAt(at < 0 ? undefined : ranges, at), horizon, withClock),
      reasons: [],
    };
  }).sort((a, b) => b.score - a.score || SIGNAL_NAMES.indexOf(b.signal) - SIGNAL_NAMES.indexOf(a.signal));
}
