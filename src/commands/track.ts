import { InputError } from '../core/input-error.ts';
import { messagesOf, noticesOf } from '../core/notice.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import { formatTime, parseIsoTime } from '../core/time.ts';
import { someOf } from '../core/words.ts';
import { forwardReturns, tradableReturns } from '../dataset/moves.ts';
import { BarClock } from '../io/bar-clock.ts';
import { type LoggedBatch, readSignalLog } from '../io/results/signal-log.ts';
import type { LiveSignal } from '../live/paper-account.ts';
import type { Tracking } from '../live/track-record.ts';
import { expectedFigures, readingOf, type SettledSignal, trackRecord } from '../live/track-record.ts';
import { companiesAt } from '../market/clean/reused-tickers.ts';
import type { Stock } from '../market/market.ts';
import { isCovered } from '../metrics/range-scores.ts';
import type { Plugins } from '../study/plugins.ts';
import { openRun, type SavedRun } from './daily/model.ts';
import { followOnPaper } from './daily/paper-account.ts';
import { type DailyPriceOptions, type DailyPrices, loadDailyPrices, marketOf, symbolsOf } from './daily/prices.ts';

export interface TrackOptions extends DailyPriceOptions {
  /** The study's own strategy, for the paper account. */
  readonly plugins?: Plugins;
}

interface Entry extends Omit<SettledSignal, 'return' | 'isInRange'> {
  readonly isLive: boolean;
  readonly logged: LiveSignal;
  readonly range?: readonly [low: number, high: number];
}

/** For each stock and bar, the last signal that was in time to act on or, if none was, the first. */
function decisiveEntries(batches: readonly LoggedBatch[], { histories, options }: DailyPrices): Entry[] {
  const clocks = new Map(histories.map((history) => [history.symbol, new BarClock(history, options.exchanges)]));
  const entries = new Map<string, Entry>();
  for (const { signals, loggedAt } of batches) {
    for (const logged of signals) {
      const { date, symbol, signal, score, q05, q95 } = logged;
      const isLive = clocks.get(symbol)?.isInTime(parseIsoTime(date), Date.parse(loggedAt)) ?? false;
      const key = `${date} ${symbol}`;
      const range = typeof q05 === 'number' && typeof q95 === 'number' ? ([q05, q95] as const) : undefined;
      if (isLive || !entries.has(key))
        entries.set(key, { date, symbol, signal, score: score ?? NaN, isLive, range, logged });
    }
  }
  return [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
}

/** Both ends of each return come from these prices, since dividends and splits rewrite adjusted history. */
function settle(entries: readonly Entry[], stocks: readonly Stock[], horizon: number) {
  const priced = stocks.map((stock) => ({
    ...stock,
    ...tradableReturns(stock, horizon),
    fromClose: forwardReturns(stock, Math.max(1, horizon)),
  }));
  const positions = new Map(stocks.map(({ symbol }, position) => [symbol, position]));
  const named = Int32Array.from(entries, ({ symbol }) => positions.get(symbol) ?? -1);
  const times = Float64Array.from(entries, ({ date }) => parseIsoTime(date));
  const companies = companiesAt({ stocks }, named, times);
  const lastDay = stocks.reduce((last, { day }) => Math.max(last, day[day.length - 1]), 0);
  const sorted = { live: [] as SettledSignal[], late: [] as SettledSignal[], pending: 0, lost: [] as Entry[] };
  for (const [row, entry] of entries.entries()) {
    const { isLive, range, logged, ...signal } = entry;
    const stock = companies[row] < 0 ? undefined : priced[companies[row]];
    const time = times[row];
    const bar = stock ? countBelow(stock.time, time) : -1;
    const move = stock?.time[bar] === time ? stock.returns[bar] : NaN;
    const isTrading = stock !== undefined && lastDay - stock.day[stock.day.length - 1] <= horizon;
    const held = stock && range && { isInRange: isCovered(stock.fromClose[bar], ...range) };
    if (!Number.isNaN(move)) sorted[isLive ? 'live' : 'late'].push({ ...signal, return: move, ...held });
    else if (isTrading && (stock.end[bar] ?? Infinity) >= stock.time.length) sorted.pending++;
    else sorted.lost.push(entry);
  }
  return sorted;
}

const signalCount = (batches: readonly LoggedBatch[]) => batches.reduce((sum, { signals }) => sum + signals.length, 0);

export async function trackRun(run: SavedRun, options: TrackOptions): Promise<Tracking> {
  const { folder, record } = run;
  const { horizon } = record;
  const { batches, damagedLines } = await readSignalLog(folder);
  if (batches.length === 0)
    throw new InputError(`No signals have been logged in ${folder}. Run \`signals()\` on it each day first.`);
  const comparable = batches.filter(({ model }) => model.horizon === horizon);
  const counted = comparable.filter(({ problems }) => !problems.includes('hindsight'));
  const logged = symbolsOf(counted.flatMap(({ signals }) => signals));
  const prices = await loadDailyPrices(run, [...logged, ...symbolsOf(record.stocks)], options);
  const stocks = marketOf({ ...prices, extras: {} }, (symbol) => logged.has(symbol))?.stocks ?? [];
  const entries = decisiveEntries(counted, prices);
  const { live, late, pending, lost } = settle(entries, stocks, horizon);
  const inTime = entries.filter(({ isLive }) => isLive).map((entry) => entry.logged);
  const paper = followOnPaper(run, prices, inTime, options.plugins);

  const tally = (count: number, text: string) => count > 0 && `${text}: ${count}.`;
  const ofEarlierRuns = counted.filter(({ model }) => model.run !== record.createdAt);
  const noticeDetails = noticesOf('medium', {
    'log-damaged': tally(damagedLines, 'Damaged lines of the log, passed over'),
    'other-horizon': tally(
      signalCount(batches) - signalCount(comparable),
      'Left out, being from a run with another horizon',
    ),
    hindsight: tally(
      signalCount(comparable) - signalCount(counted),
      'Left out, because their model had seen later prices',
    ),
    'earlier-run': tally(signalCount(ofEarlierRuns), 'Counted, though from an earlier run'),
    unsettled: tally(
      lost.length,
      `Left out, which may flatter the record, as prices are missing or doubted (${someOf([...symbolsOf(lost)])})`,
    ),
    'no-paper-account': paper.obstacle && `There is no paper account. ${paper.obstacle}`,
  });
  const expected = expectedFigures(record);
  const liveRecord = trackRecord(live, horizon);
  return {
    asOf: formatTime(prices.asOf),
    horizon,
    live: liveRecord,
    late: trackRecord(late, horizon),
    expected,
    reading: readingOf(liveRecord, expected, horizon),
    pending,
    paperAccount: paper.paperAccount,
    notices: messagesOf(noticeDetails),
    noticeDetails,
    warnings: prices.warnings.filter(({ date }) => date === null),
    outcomes: live,
  };
}

/** Scores a run's log of signals against what prices went on to do, beside the backtest's figures. */
export async function track(runFolder: string, options: TrackOptions = {}): Promise<Tracking> {
  return trackRun(await openRun(runFolder), options);
}
