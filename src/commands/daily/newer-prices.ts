// Which of a run's stocks a newer file is of, and whether it really holds that stock's prices.

import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { countBelow } from '../../core/numeric/arrays.ts';
import { mean, median } from '../../core/numeric/statistics.ts';
import { loadData } from '../../io/models/data-file.ts';
import { CHARTS_FILE, CHARTS_FORMAT, type RunCharts } from '../../io/reports/report-files.ts';
import { lastTimeOf } from '../../live/universe-gaps.ts';
import { symbolKey } from '../../market/extras.ts';
import type { PriceHistory } from '../../market/market.ts';
import { type StockChart, unpackBars } from '../../report/run/chart-data.ts';

/** 2027-01-31, 20270131 or 31.01.2027, perhaps with a time of day. */
const DATE = String.raw`(?:(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d|\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d)(?:[T_ -]\d\d[-_.]?\d\d(?:[-_.]?\d\d)?)?`;
const DATES_IN_NAME = new RegExp(`^${DATE}[-_ ]+|(?:[-_ ]+(?:to[-_ ]+)?${DATE})+$`, 'g');

const COMPARED_BARS = 250;
const MIN_COMPARED_BARS = 20;
/** Two sources' closes for one stock are this near, unless one is adjusted. */
const MAX_LEVEL_GAP = 0.02;
/** As a share of the usual move. Two companies of one industry are twice as far apart. */
const MAX_RETURN_GAP = 0.2;

/** The same for AMD, amd and AMD_2027-01-01. */
export const undatedKey = (name: string) => symbolKey(name.replace(DATES_IN_NAME, ''));

/** Gives the one of `symbols` that a name stands for, or else the name itself. */
export function symbolFinder(symbols: readonly string[]): (name: string) => string {
  const known = new Set(symbols);
  return (name) => {
    const alike = known.has(name) ? [] : [...known].filter((symbol) => undatedKey(symbol) === undatedKey(name));
    return alike.length === 1 ? alike[0] : name;
  };
}

/** For each symbol, the history that goes furthest. Of two that end together, the later in the list. */
export function furthestOf(histories: readonly PriceHistory[]): PriceHistory[] {
  const bySymbol = new Map<string, PriceHistory>();
  for (const history of histories) {
    const other = bySymbol.get(history.symbol);
    if (!other || lastTimeOf(history) >= lastTimeOf(other)) bySymbol.set(history.symbol, history);
  }
  return [...bySymbol.values()];
}

type Closes = Pick<PriceHistory, 'time' | 'close'>;

/** Undefined if they share too few bars to tell. Medians pass over splits, dividends and bad ticks. */
export function isSameStock(tested: Closes, given: Closes): boolean | undefined {
  const shared = Array.from(tested.time).flatMap((time, bar) => {
    const row = countBelow(given.time, time);
    return given.time[row] === time && given.close[row] > 0 ? [[tested.close[bar], given.close[row]]] : [];
  });
  if (shared.length < MIN_COMPARED_BARS) return undefined;
  const steps = (logs: number[]) => logs.slice(1).map((log, i) => Math.abs(log - logs[i]));
  const gaps = shared.map(([a, b]) => Math.log(b / a));
  const usualMove = mean(steps(shared.map(([a]) => Math.log(a))));
  return median(gaps.map(Math.abs)) <= MAX_LEVEL_GAP || median(steps(gaps)) <= MAX_RETURN_GAP * usualMove;
}

/** The last closes that a run was tested on, which its charts keep. */
export class TestedCloses {
  readonly #charts: ReadonlyMap<string, Uint8Array>;
  readonly #closes = new Map<string, Closes>();

  private constructor(stocks: RunCharts['stocks']) {
    this.#charts = new Map(stocks.map(({ symbol, chart }) => [symbol, chart]));
  }

  /** Signals need no charts, so a run that has lost them only goes unchecked. */
  static async of(folder: string): Promise<TestedCloses> {
    const charts = await loadData<RunCharts>(join(folder, CHARTS_FILE), CHARTS_FORMAT).catch(() => undefined);
    return new TestedCloses(charts?.stocks ?? []);
  }

  #matches(symbol: string, history: PriceHistory): boolean | undefined {
    const chart = this.#charts.get(symbol);
    if (chart && !this.#closes.has(symbol)) {
      const { time, close } = unpackBars((JSON.parse(String(gunzipSync(chart))) as StockChart).bars);
      this.#closes.set(symbol, { time: time.slice(-COMPARED_BARS), close: close.slice(-COMPARED_BARS) });
    }
    const closes = this.#closes.get(symbol);
    return closes && isSameStock(closes, history);
  }

  /** Whether the history is under a tested stock's name, and has another's prices. */
  isMisnamed(history: PriceHistory): boolean {
    return this.#matches(history.symbol, history) === false;
  }

  /** The tested stock that has these prices, if any. */
  ownerOf(history: PriceHistory): string | undefined {
    const near = [...this.#charts.keys()].filter((symbol) => this.#matches(symbol, history));
    return near.length === 1 ? near[0] : undefined;
  }

  /** Says whose prices a misnamed history has. */
  mismatchWords(history: PriceHistory): string {
    const [{ symbol }, owner] = [history, this.ownerOf(history)];
    if (owner) return `The prices given for ${symbol} are those of ${owner}.`;
    return `The prices given for ${symbol} differ from those that were tested, on the same dates. They may be another company's.`;
  }
}
