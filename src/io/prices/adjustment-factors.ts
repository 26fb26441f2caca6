import { dataWarning } from '../../core/notice.ts';
import { positionsWhere } from '../../core/numeric/arrays.ts';
import { median, sum } from '../../core/numeric/statistics.ts';
import type { PriceReading, ReadHistory } from './layouts/layout.ts';

/** How much likelier, in nats, the prices must be under another reading of a factor for it to replace the usual one. */
const MIN_EVIDENCE = 3;
const MIN_SCALE = 0.005;
/** CRSP rounds its returns to six places, and its prices to five. */
const RETURN_ROUNDING = 1e-4;

const logReturns = (close: Float64Array) => close.map((price, bar) => Math.log(price / close[bar - 1]));

/**
 * The log of what a factor does on each bar. Most vendors give a running product, whose changes count. Some give 1 on
 * every day but that of an event, and then the value itself counts. An empty cell changes nothing.
 */
function stepsOf(factor: Float64Array): Float64Array {
  const isEvent = (bar: number) => factor[bar] > 0 && factor[bar] !== 1;
  const events = positionsWhere(factor.length, isEvent);
  // A running product that ends at 1 has its other values on the first rows.
  const isOnFirstRows = events.at(-1) === events.length - 1;
  const isPerEvent =
    !isOnFirstRows &&
    events.length < factor.filter((value) => value === 1).length &&
    events.every((bar) => factor[bar] !== factor[bar + 1]);
  if (isPerEvent) return factor.map((value, bar) => (bar > 0 && isEvent(bar) ? Math.log(value) : 0));
  let previous = NaN;
  return factor.map((value) => {
    if (!(value > 0)) return 0;
    const step = Math.log(value / previous) || 0;
    previous = value;
    return step;
  });
}

/**
 * Whether prices are multiplied by the factor (1), divided by it (-1), or already include it (0). Vendors do all three
 * under the same names. `usual` stands unless the returns on the factor's dates are far likelier another way, by
 * Student's t with 3 degrees of freedom: -log density = 2 log(1 + (return / scale)² / 3).
 */
function directionOf(steps: Float64Array, returns: Float64Array, usual: number): number {
  const bars = positionsWhere(steps.length, (bar) => steps[bar] !== 0 && Number.isFinite(returns[bar]));
  const scale = Math.max(MIN_SCALE, 1.5 * median(returns.filter(Number.isFinite).map(Math.abs)));
  const cost = (direction: number) =>
    sum(Array.from(bars, (bar) => 2 * Math.log1p(((returns[bar] + direction * steps[bar]) / scale) ** 2 / 3))) +
    (direction === usual ? 0 : MIN_EVIDENCE);
  return [0, 1, -1].reduce((best, direction) => (cost(direction) < cost(best) ? direction : best), usual);
}

/** What a factor adds to each bar's log return. Most events are dividends and splits, for which it adds. */
function factorGains(factor: Float64Array, returns: Float64Array, isNamed: boolean): Float64Array {
  const steps = stepsOf(factor);
  const usual = isNamed ? Math.sign(sum(steps.map(Math.sign))) || 1 : 0;
  const direction = directionOf(steps, returns, usual);
  return steps.map((step) => direction * step);
}

/** What total returns add to the closes' own, if on most bars they are the same. CRSP's codes for "missing" are below -1. */
function returnGains(totalReturn: Float64Array, returns: Float64Array): Float64Array | undefined {
  const gaps = totalReturn.map((total, bar) => Math.log1p(total) - returns[bar]);
  const agreeing = gaps.filter((gap) => Math.abs(gap) < RETURN_ROUNDING).length;
  if (agreeing <= gaps.filter(Number.isFinite).length / 2) return undefined;
  return gaps.map((gap) => (Number.isFinite(gap) && Math.abs(gap) >= RETURN_ROUNDING ? gap : 0));
}

/** Turns adjustment factors or total returns into an adjusted close, which meets the close on the last bar. */
export function withAdjustedClose(read: Omit<ReadHistory, 'securityId'>): PriceReading {
  const { adjFactor, dividendFactor, factor, totalReturn, ...history } = read;
  const { symbol, time, close } = history;
  if (history.adjClose || !(adjFactor || dividendFactor || factor || totalReturn))
    return { histories: [history], warnings: [] };
  const returns = logReturns(close);
  const stated = totalReturn && returnGains(totalReturn, returns);
  const factors = [adjFactor ?? factor, dividendFactor].filter((column) => column !== undefined);
  const parts = stated ? [stated] : factors.map((column) => factorGains(column, returns, column !== factor));
  const gains = close.map((_, bar) => parts.reduce((total, part) => total + part[bar], 0));
  const first = gains.findIndex((gain) => gain !== 0);
  if (first < 0 && !stated && !adjFactor) return { histories: [history], warnings: [] };

  const adjClose = new Float64Array(close.length);
  for (let bar = close.length - 1, later = 0; bar >= 0; later += gains[bar--])
    adjClose[bar] = close[bar] * Math.exp(-later);
  const message = `The adjusted close comes from the file's ${stated ? 'total returns' : 'adjustment factors'}; this is their first event.`;
  return {
    histories: [{ ...history, adjClose }],
    warnings: first < 0 ? [] : [dataWarning('adjusted-from-factors', 'low', message, symbol, time[first])],
  };
}
