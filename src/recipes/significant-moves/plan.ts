import type { Market } from '../../market/market.ts';
import { dateOf, dayOf } from '../dates.ts';
import { INDEX } from '../trading.ts';
import { SIMULATION, SURPRISES, TRADED_RETURNS } from './printed.ts';
import type { Options } from './studies.ts';

export const MIN_BARS = { before: 300, after: 40 };
const DEFAULT_TEST_FROM = '2019-06-01';
const TEST_SHARE = 0.15;
const MIN_LEFT_TO_TRAIN = 5;
const CHARTS = 4;
const PAPER_STOCKS = Object.keys(TRADED_RETURNS);

/** Which stocks do what, and when. */
export interface Plan {
  readonly trained: readonly string[];
  readonly traded: readonly string[];
  readonly charted: readonly string[];
  /** Whether the traded stocks are kept out of training. */
  readonly isHeldOut: boolean;
  readonly testFrom: string;
  readonly tradeFrom: string;
  readonly tradeTo: string;
}

export function canSplitAt(market: Market, date: string): boolean {
  const day = dayOf(market, date);
  return day >= MIN_BARS.before && day + MIN_BARS.after <= market.calendar.length;
}

function datesOf(market: Market, options: Options, isHeldOut: boolean) {
  const { length } = market.calendar;
  const lastShare = dateOf(market, length - Math.max(MIN_BARS.after, Math.round(TEST_SHARE * length)));
  const { testFrom = canSplitAt(market, DEFAULT_TEST_FROM) ? DEFAULT_TEST_FROM : lastShare } = options;
  const { tradeFrom = isHeldOut && canSplitAt(market, SIMULATION.from) ? SIMULATION.from : testFrom } = options;
  const { tradeTo = tradeFrom === SIMULATION.from ? SIMULATION.to : dateOf(market, -1) } = options;
  return { testFrom, tradeFrom, tradeTo };
}

export function planOf(market: Market, options: Options): Plan {
  const all = market.stocks.map(({ symbol }) => symbol);
  const symbols = all.length > 1 ? all.filter((symbol) => symbol !== INDEX) : all;
  const among = (wanted: readonly string[]) => wanted.filter((symbol) => symbols.includes(symbol));
  const [printed, surprises] = [among(PAPER_STOCKS), among(SURPRISES)];
  const left = symbols.length - printed.length - surprises.length;
  const { simulate = left >= Math.min(printed.length, MIN_LEFT_TO_TRAIN) ? printed : [] } = options;
  const isHeldOut = simulate.length > 0;
  const dates = datesOf(market, options, isHeldOut);

  const first = dayOf(market, dates.tradeFrom);
  const listed = market.stocks.filter(({ day }) => day.includes(first)).map(({ symbol }) => symbol);
  const candidates = isHeldOut ? simulate : [...new Set([...printed, ...symbols])];
  const traded = candidates
    .filter((symbol) => listed.includes(symbol))
    .slice(0, isHeldOut ? Infinity : PAPER_STOCKS.length);
  const { chart: charted = [...new Set([...traded.slice(0, CHARTS), ...surprises])] } = options;
  const heldOut = isHeldOut ? [...simulate, ...surprises] : [];
  return { trained: symbols.filter((symbol) => !heldOut.includes(symbol)), traded, charted, isHeldOut, ...dates };
}
