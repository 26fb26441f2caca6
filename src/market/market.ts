import { InputError } from '../core/input-error.ts';
import { cached } from '../core/lazy.ts';
import type { Notice } from '../core/notice.ts';

/** One symbol's rows as a vendor wrote them: oldest first, each with a time and a close. NaN is an empty cell. */
export interface PriceHistory {
  readonly symbol: string;
  readonly time: Float64Array;
  readonly open?: Float64Array;
  readonly high?: Float64Array;
  readonly low?: Float64Array;
  readonly close: Float64Array;
  readonly adjClose?: Float64Array;
  readonly volume?: Float64Array;
  /** New shares for each old one on that row, such as 4; 1 where there was no split. */
  readonly split?: Float64Array;
  /** Cash for each share on that row; 0 where there was none. */
  readonly dividend?: Float64Array;
  /** The times came from epochs with no zone, so they really are UTC. */
  readonly isUtc?: boolean;
  /** An IANA name such as `Europe/London`, where the source gives one. */
  readonly timeZone?: string;
  /** As the source gives it: an ISO code, `GBp` for pence, or a sign such as `$`. */
  readonly currency?: string;
}

/** Price columns of one length, oldest first. */
export interface Bars {
  readonly open: Float64Array;
  readonly high: Float64Array;
  readonly low: Float64Array;
  readonly close: Float64Array;
  readonly volume: Float64Array;
}

/** What a source may lack. A missing open, high or low repeats the close; a missing volume is NaN. */
export type OptionalColumn = 'open' | 'range' | 'volume';

/**
 * What a stock's cleaned prices are: the file's `adjusted` closes, its `quoted` ones, or `rescaled` by a mend or a listed
 * split or dividend. Rescaled prices give true returns but are in no file, so users are shown the quotes instead.
 */
export type PriceBasis = 'adjusted' | 'quoted' | 'rescaled';

/** One stock's usable bars, adjusted for splits and dividends. Every price is finite and above zero. */
export interface Stock extends Bars {
  readonly symbol: string;
  /** The ticker that it traded under, where another company has since taken that. */
  readonly formerTicker?: string;
  readonly time: Float64Array;
  /** Each bar's position in the market's calendar. */
  readonly day: Int32Array;
  /** The close as quoted, which is what an order is sized by. */
  readonly quotedClose: Float64Array;
  readonly basis?: PriceBasis;
  /** Present where a mended split left `volume` in the old shares, so that features see no jump. */
  readonly quotedVolume?: Float64Array;
  readonly has: Readonly<Record<OptionalColumn, boolean>>;
  /** The time of the first bar that has each. Before it, features that need the column are empty. */
  readonly begins?: Readonly<Partial<Record<OptionalColumn, number>>>;
  /** 0 where no order can fill, as far as could be known on that bar. */
  readonly tradable: Uint8Array;
  /** 1 where the move into this bar is doubted, perhaps in hindsight. It voids labels that span it, and nothing else. */
  readonly suspect: Uint8Array;
  /** 1 where the source has opens, but the close stands in for this bar's. */
  readonly lacksOpen?: Uint8Array;
  /** 0 while the stock is outside the universe: it gets no forecast and is not bought. */
  readonly member: Uint8Array;
  /** The user's own columns and other markets' series: for each bar, the latest value known at its close. */
  readonly extras: Readonly<Record<string, Float64Array>>;
  /** When its exchange closes, in hours after midnight UTC. A later exchange's close of the same date is its future. */
  readonly closesAt: number;
  readonly sector?: string;
  /** An ISO code, or `GBX` for pence. */
  readonly currency?: string;
}

/** A notice about the prices, and what was done. The symbol is empty if it is about them all. */
export type DataWarning = Notice & { readonly symbol: string; readonly date: string | null };

/** Stocks in order of symbol, on one calendar. One stock is a market of one. */
export interface Market {
  readonly stocks: readonly Stock[];
  /** Every time at which any stock has a bar, ascending. A position in it is called a day, whatever a bar's length. */
  readonly calendar: Float64Array;
  /** Which of the stocks' `extras` are other markets' prices. The rest are the user's own figures. */
  readonly seriesNames?: readonly string[];
  readonly warnings: readonly DataWarning[];
}

/** For a market that a program hands in. */
export function checkMarket(market: Market): void {
  if (Array.isArray(market?.stocks) && market.calendar) return;
  throw new InputError('This is not a market. Make one with "await loadMarket(prices)" or "buildMarket(histories)".');
}

const workedOut = new WeakMap<Stock, Map<unknown, unknown>>();

/** Keeps what is worked out from a stock for as long as the stock lives, since a search trades it many times. */
export function oncePerStock<Result>(compute: (stock: Stock) => Result): (stock: Stock) => Result {
  return (stock) => {
    const results = cached(workedOut, stock, () => new Map());
    return cached(results, compute, () => compute(stock)) as Result;
  };
}

/** Frees all that `oncePerStock` keeps of a market's stocks. */
export function releaseStocks({ stocks }: Market): void {
  for (const stock of stocks) workedOut.delete(stock);
}
