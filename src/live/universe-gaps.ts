import { DAY, parseIsoTime } from '../core/time.ts';
import { splitByCompany } from '../market/clean/reused-tickers.ts';
import type { PriceHistory } from '../market/market.ts';
import type { StockSummary } from '../study/summary.ts';
import type { UniverseGaps } from './problems.ts';

/** A stock that is silent for this long, while most go on, has been delisted. */
const DELISTED_AFTER = 14 * DAY;

export const lastTimeOf = ({ time }: Pick<PriceHistory, 'time'>) => time[time.length - 1] ?? -Infinity;

/**
 * Compares prices with the stocks that a model was fitted on, as of the time `asOf`. Prices that go on past that time
 * show that a missing bar is a real gap. `ended` lists the stocks that seem to have been delisted since the fit.
 */
export function universeGaps(
  fitted: readonly StockSummary[],
  histories: readonly PriceHistory[],
  asOf: number,
  failed: ReadonlySet<string>,
): UniverseGaps & { readonly ended: string[] } {
  const bySymbol = new Map(histories.flatMap(splitByCompany).map((history) => [history.symbol, history]));
  const lastOf = (symbol: string) => lastTimeOf(bySymbol.get(symbol) ?? { time: new Float64Array() });
  const fitEnd = fitted.reduce((latest, { last }) => Math.max(latest, parseIsoTime(last)), -Infinity);
  const hadEnded = ({ last }: StockSummary) => parseIsoTime(last) < fitEnd - DELISTED_AFTER;
  const listed = fitted.filter(({ first }) => parseIsoTime(first) <= asOf);
  const present = listed.filter(({ symbol }) => bySymbol.has(symbol));
  const silent = present.filter(
    (stock) => lastOf(stock.symbol) < Math.min(asOf, hadEnded(stock) ? parseIsoTime(stock.last) : Infinity),
  );
  const mostGoOn = 2 * silent.length < present.length;
  const seemsDelisted = ({ symbol, last }: StockSummary) =>
    mostGoOn && !failed.has(symbol) && lastOf(symbol) >= parseIsoTime(last) && lastOf(symbol) < asOf - DELISTED_AFTER;
  const startsLate = ({ symbol, first }: StockSummary) => Number(bySymbol.get(symbol)?.time[0]) > parseIsoTime(first);
  const symbolsOf = (stocks: readonly StockSummary[]) => stocks.map(({ symbol }) => symbol);
  return {
    missing: symbolsOf(listed.filter(({ symbol }) => !bySymbol.has(symbol))),
    behind: symbolsOf(silent.filter((stock) => !seemsDelisted(stock))),
    ended: symbolsOf(silent.filter(seemsDelisted)),
    shortened: symbolsOf(present.filter(startsLate)),
  };
}
