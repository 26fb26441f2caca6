import { InputError } from '../../core/input-error.ts';
import { positionsWhere } from '../../core/numeric/arrays.ts';
import { atMost } from '../../core/numeric/random.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { formatTime } from '../../core/time.ts';
import type { Feature } from '../../dataset/features/feature.ts';
import { featureContexts } from '../../dataset/features/feature-context.ts';
import { featureValues } from '../../dataset/features/feature-matrix.ts';
import type { Label } from '../../dataset/labels.ts';
import { closingHours } from '../../market/exchanges.ts';
import type { Market, Stock } from '../../market/market.ts';
import { barsKnownAt, betweenDays, type Moment, withOtherFuture } from './altered-markets.ts';

/** A small market is cut at more dates, since it has fewer stocks to compare at each. */
const CUTS = { least: 5, most: 40, bars: 200_000 };
const STOCKS_COMPARED = 8;
const EVENTS_CUT = 10;
const ROUNDING = 1e-9;

/** Something that changed when only its future did. */
export interface Change {
  readonly what: 'feature' | 'label' | 'forecast' | 'order';
  readonly name: string;
  readonly symbol: string;
  /** The first date that changed, and the close after which prices were replaced or removed. */
  readonly date: string;
  readonly cutAfter: string;
}

export function differs(a: number, b: number): boolean {
  return !(Object.is(a, b) || Math.abs(a - b) <= ROUNDING * Math.max(Math.abs(a), Math.abs(b)));
}

export function changeWords({ what, name, symbol, date, cutAfter }: Change): string {
  return `The ${what} "${name}" for ${symbol} on ${date} changes with what happens after the close of ${cutAfter}.`;
}

/** A feature, or a label, which is allowed its horizon. */
interface Subject {
  readonly what: Change['what'];
  readonly feature: Feature;
  readonly barsAhead: number;
}

/** A few stocks, spread over the list, that close at the moment's hour and have a bar on its day. */
function symbolsToCompare({ stocks }: Market, moment: Moment): string[] {
  const trading = stocks.filter(
    (stock) => stock.closesAt === moment.hour && stock.day[barsKnownAt(stock, moment) - 1] === moment.day,
  );
  const step = Math.ceil(trading.length / STOCKS_COMPARED);
  return trading.filter((_, i) => i % step === moment.day % step).map(({ symbol }) => symbol);
}

/** For a symbol, each subject's values in one market. */
function valuesIn(market: Market, subjects: readonly Subject[]) {
  const contextOf = featureContexts(market);
  return (symbol: string) => {
    const [stock] = market.stocks.filter((known) => known.symbol === symbol);
    const context = contextOf(stock);
    return { stock, columns: subjects.map(({ feature }) => featureValues(feature, stock, context)) };
  };
}

function changesAt(market: Market, moment: Moment, subjects: readonly Subject[], symbols: readonly string[]): Change[] {
  const original = valuesIn(market, subjects);
  const altered = [withOtherFuture(market, moment), betweenDays(market, 0, moment.day + 1)].map((other) =>
    valuesIn(other, subjects),
  );
  return symbols.flatMap((symbol) => {
    const { stock, columns } = original(symbol);
    const others = altered.map((values) => values(symbol).columns);
    return subjects.flatMap(({ what, feature, barsAhead }, i) => {
      const past = stock.time.subarray(0, Math.max(0, barsKnownAt(stock, moment) - barsAhead));
      const changed = past.find((_, bar) => others.some((other) => differs(columns[i][bar], other[i][bar])));
      if (changed === undefined) return [];
      return {
        what,
        name: feature.name,
        symbol,
        date: formatTime(changed),
        cutAfter: formatTime(market.calendar[moment.day]),
      };
    });
  });
}

function evenlySpread(market: Market): Moment[] {
  const bars = sum(market.stocks.map(({ day }) => day.length));
  const count = Math.max(CUTS.least, Math.min(CUTS.most, Math.round(CUTS.bars / bars)));
  const days = Array.from({ length: count }, (_, cut) => Math.floor(((cut + 0.85) / count) * market.calendar.length));
  return days.flatMap((day) => closingHours(market).map((hour) => ({ day, hour })));
}

/** A flag that seldom fires, such as a pivot, shows its look-ahead only when cut just where it does. */
function whereItFires(stock: Stock, values: ArrayLike<number>, barsAhead: number): Moment[] {
  const events = positionsWhere(
    values.length - barsAhead - 1,
    (bar) => bar > 0 && differs(values[bar], values[bar - 1]),
  );
  if (4 * events.length > values.length) return [];
  return Array.from(atMost(EVENTS_CUT, events, 1), (bar) => ({
    day: stock.day[bar + barsAhead],
    hour: stock.closesAt,
  }));
}

/** Replaces, and also removes, the future at several dates. Gives one example for each feature or label that changes. */
export function findLookAhead(market: Market, features: readonly Feature[], label?: Label): Change[] {
  const subjects: Subject[] = features.map((feature) => ({ what: 'feature', feature, barsAhead: 0 }));
  if (label) subjects.push({ what: 'label', feature: label, barsAhead: label.horizon });
  if (subjects.length === 0) return [];
  const longest = market.stocks.reduce((best, stock) => (stock.day.length > best.day.length ? stock : best));
  const { columns } = valuesIn(market, subjects)(longest.symbol);
  const atEvents = subjects.flatMap((subject, i) =>
    whereItFires(longest, columns[i], subject.barsAhead).flatMap((moment) =>
      changesAt(market, moment, [subject], [longest.symbol]),
    ),
  );
  const spread = evenlySpread(market).flatMap((moment) =>
    changesAt(market, moment, subjects, symbolsToCompare(market, moment)),
  );
  const changes = [...atEvents, ...spread];
  return [...new Map(changes.map((change) => [`${change.what} ${change.name}`, change])).values()];
}

export function refuseLookAhead(market: Market, features: readonly Feature[], label?: Label): void {
  const changes = findLookAhead(market, features, label);
  if (changes.length === 0) return;
  const cure =
    'That is look-ahead, and it would fake skill. A feature may use only its own bar and earlier ones, with nothing ' +
    'random and no exchange that closes later; a label may reach no further than its horizon.';
  throw new InputError([...changes.map(changeWords), cure].join('\n'));
}
