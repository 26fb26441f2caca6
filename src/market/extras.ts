import { InputError } from '../core/input-error.ts';
import { dataWarning, noticesOf } from '../core/notice.ts';
import { countBelow, groupBy } from '../core/numeric/arrays.ts';
import { DAY } from '../core/time.ts';
import { someOf } from '../core/words.ts';
import { BARS_TO_TELL, barLength } from './calendar.ts';
import { closesBy, type Exchange, exchangeOf } from './exchanges.ts';
import type { DataWarning, PriceHistory } from './market.ts';

/** One of the user's own figures, for one stock or, with no symbol, for all. */
export interface OwnColumn {
  readonly name: string;
  readonly symbol?: string;
  /** When each value was published, ascending. */
  readonly time: Float64Array;
  readonly values: Float64Array;
}

/** A stock is in the universe from `start` up to, but not on, `end`. Either may be infinite. */
export interface MembershipSpell {
  readonly symbol: string;
  readonly start: number;
  readonly end: number;
}

/** What a study may know besides its stocks' prices. */
export interface Extras {
  /** Other markets. Each becomes an extra column of every stock, and is neither cleaned nor traded. */
  readonly series?: readonly PriceHistory[];
  readonly ownColumns?: readonly OwnColumn[];
  readonly sectors?: ReadonlyMap<string, string>;
  readonly membership?: readonly MembershipSpell[];
}

interface Listed extends Clocked {
  readonly symbol: string;
}

/** A series that ends this long before the prices do is worth a remark. */
const OUT_OF_DATE = 35 * DAY;
const ENDED = 'This series ends before the prices do; its last value is carried on';
const UNPLACED = 'Series count from the next bar until `data.exchanges` or `data.timeZone` gives the closing time of';

/** Lists write BRK.B where price files write BRK-B, in either case, and London writes BP. for BP. */
export const symbolKey = (symbol: string) => symbol.trim().toUpperCase().replace(/\.$/, '').replace(/[./]/g, '-');

const bySymbol = <Item extends { readonly symbol?: string }>(items: readonly Item[]) =>
  groupBy(items, ({ symbol = '' }) => symbolKey(symbol));

function checkDistinct(names: readonly string[]): void {
  const repeated = names.find((name, i) => names.indexOf(name) !== i);
  if (repeated) throw new InputError(`Two extra inputs are called "${repeated}". Rename one, or join their files.`);
}

/** Joins extra inputs to stocks, giving each bar only what was known at its close. */
export class ExtrasJoin {
  readonly #extras: Extras;
  readonly #series: (PriceHistory & Clocked)[];
  readonly #names: string[];
  readonly #columns: Map<string, OwnColumn[]>;
  readonly #spells: Map<string, MembershipSpell[]>;
  readonly #sectors: Map<string, string>;

  constructor(extras: Extras, timeZones: Readonly<Record<string, string>>) {
    const { series = [], ownColumns = [], sectors = [], membership = [] } = extras;
    this.#extras = extras;
    this.#series = series.map((one) => ({ ...one, exchange: exchangeOf(one, timeZones) }));
    this.#names = [...new Set(ownColumns.map(({ name }) => name))].sort();
    this.#columns = bySymbol(ownColumns);
    this.#spells = bySymbol(membership);
    this.#sectors = new Map([...sectors].map(([symbol, sector]) => [symbolKey(symbol), sector]));
    const seriesNames = series.map(({ symbol }) => symbol);
    for (const columns of this.#columns.values()) checkDistinct(columns.map(({ name }) => name));
    checkDistinct([...this.#names, ...seriesNames]);
  }

  sector({ symbol }: Listed): string | undefined {
    return this.#sectors.get(symbolKey(symbol));
  }

  member({ symbol, time }: Listed): Uint8Array {
    const member = new Uint8Array(time.length).fill(this.#extras.membership ? 0 : 1);
    for (const { start, end } of this.#spells.get(symbolKey(symbol)) ?? []) {
      member.fill(1, countBelow(time, start), countBelow(time, end));
    }
    return member;
  }

  columns(stock: Listed): Record<string, Float64Array> {
    const series = this.#series.map((one) => [one.symbol, this.#joinSeries(stock, one)]);
    const own = this.#names.map((name) => [name, this.#joinOwn(stock, name)]);
    return Object.fromEntries([...series, ...own]);
  }

  #joinSeries(stock: Listed, series: PriceHistory & Clocked): Float64Array {
    const delay = delayOf(series, stock);
    return asOf(stock.time, series.adjClose ?? series.close, (row) => series.time[row] + delay);
  }

  /** A figure with only a date may have come out after that day's close, so it counts from the next day. */
  #joinOwn({ symbol, time }: Listed, name: string): Float64Array {
    const named = (key: string) => this.#columns.get(key)?.find((column) => column.name === name);
    const column = named(symbolKey(symbol)) ?? named('');
    if (!column) return new Float64Array(time.length).fill(NaN);
    return asOf(time, column.values, (row) => column.time[row] + (column.time[row] % DAY === 0 ? DAY : 0));
  }

  /** Where the extra inputs and the stocks fail to meet. */
  warnings(stocks: readonly Listed[], lastTime: number): DataWarning[] {
    const { sectors, membership } = this.#extras;
    const symbols = stocks.map(({ symbol }) => symbol);
    const absentFrom = (known: ReadonlyMap<string, unknown>) =>
      symbols.filter((symbol) => !known.has(symbolKey(symbol)));
    const priced = new Set(symbols.map(symbolKey));
    const unpriced = [...this.#spells].filter(([key]) => !priced.has(key)).map(([, [{ symbol }]]) => symbol);
    if (membership && absentFrom(this.#spells).length === symbols.length) {
      throw new InputError(
        `The membership list has none of the stocks (${someOf(symbols)}). Spell its symbols as they do.`,
      );
    }
    const hasOwnColumns = this.#columns.size > 0 && !this.#columns.has('');
    const unplaced = [...this.#series, ...stocks].filter(({ exchange }) => !exchange).map(({ symbol }) => symbol);
    const isDaily = this.#series.length > 0 && barLength(stocks[0].time).name === 'daily';
    const naming = (missing: string[], text: string) => missing.length > 0 && `${text} ${someOf(missing)}`;
    const gaps = {
      'no-sector': sectors && naming(absentFrom(this.#sectors), 'No sector is given for'),
      'no-own-columns': hasOwnColumns && naming(absentFrom(this.#columns), 'Your own columns have no rows for'),
      'not-a-member':
        membership && naming(absentFrom(this.#spells), 'Not in the membership list, so never forecast or bought:'),
      'unpriced-members': naming(unpriced, 'Results may favour survivors, as these members have no prices:'),
      'unknown-close-time': isDaily && naming(unplaced, UNPLACED),
    };
    const ended = this.#series.filter(
      ({ time }) => lastTime - time[time.length - 1] > OUT_OF_DATE + barLength(time).lasts,
    );
    return [
      ...noticesOf('medium', gaps, { symbol: '', date: null }),
      ...ended.map(({ symbol, time }) => dataWarning('series-ended', 'low', ENDED, symbol, time.at(-1))),
    ];
  }
}

/** Bars on some exchange's clock. */
interface Clocked {
  readonly time: Float64Array;
  readonly exchange?: Exchange;
  readonly isUtc?: boolean;
}

/** For each bar, the latest value that `knownAt` places at or before it. */
export function asOf(time: Float64Array, values: Float64Array, knownAt: (row: number) => number): Float64Array {
  const joined = new Float64Array(time.length);
  let latest = NaN;
  for (let bar = 0, row = 0; bar < time.length; bar++) {
    for (; row < values.length && knownAt(row) <= time[bar]; row++) {
      if (Number.isFinite(values[row])) latest = values[row];
    }
    joined[bar] = latest;
  }
  return joined;
}

/** How long after its stamp a stock may use a series' bar. A stamp may be its bar's start, so the bar must pass. */
function delayOf(series: Clocked, stock: Clocked): number {
  const [other, own] = [barLength(series.time), barLength(stock.time)];
  if (other.name === 'intraday') {
    const isSameClock = series.isUtc ? stock.isUtc : !stock.isUtc && series.exchange === stock.exchange;
    return Math.max(0, other.lasts - own.lasts) + (isSameClock ? 0 : DAY);
  }
  // Bars of three days, a fortnight or a year last longer than the kind they are nearest to. Years differ by a few days.
  const isLonger = other.spacing > 1.5 * other.lasts && (other.name !== 'daily' || series.time.length >= BARS_TO_TELL);
  if (isLonger) return Math.floor((1.02 * other.spacing) / DAY) * DAY;
  const isKnownThatDay = other.name === 'daily' && own.name !== 'intraday' && closesBy(series.exchange, stock.exchange);
  return isKnownThatDay ? 0 : other.lasts;
}
