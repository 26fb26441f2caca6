import { unescape as percentDecode } from 'node:querystring';
import { type Cell, cellText, isBlank, quote, type Row } from './sheet.ts';

const MAX_LENGTH = 120;

/** Names in one string, divided by commas, the likeliest first. */
export const names = (list: string): string[] => list.trim().split(/\s*,\s*/);

export const dateHeaders = names(`
  datetime, date time, date, trade date, trading date, exchange date, price date, ref date, observation date,
  effective date, quote date, index date, historical date, datadate, dlycaldt, date1, traddt, ch timestamp, datum,
  handelstag, fecha, data, séance, 日期, 交易日期, 净值日期, 日付, 날짜, 일자, дата, tarih, tanggal, tarikh, ngày, วันที่, วันเดือนปี,
  päivämäärä, التاريخ, تاريخ, open time, trade time, window start,
  time key, timestamp, time stamp, gmt time, local time, time, 时间, 交易时间, 時間, zeit, unix, unix timestamp, epoch, day, dt, period, month, week, dia, jour, tag`);

export const symbolHeaders = names(`
  symbol, ticker, stock symbol, ticker symbol, ts code, tckrsymb, ch symbol, tic, ric, secid, sym, 股票代码, 证券代码, 代码, símbolo,
  symbole, kürzel, walor, code, stock code, securities code, scrip code, código, stock, instrument, security, asset, ativo,
  name, stock name, company, company name, index name, scheme name, sc name, nazwa, isin, permno`);

export const looksLikeTicker = (name: string): boolean => /^[A-Z\d^.][A-Z\d.^=&:/_-]*$/.test(name);

export const isShortTicker = (name: string): boolean => looksLikeTicker(name) && name.length < 6;

/** A header without its case, accents, spacing, punctuation or numbering: `5. Adj. Close` is `adjclose`. */
export function headerKey(cell: Cell): string {
  return cellText(cell)
    .slice(0, MAX_LENGTH)
    .toLowerCase()
    .replace(/^\d[a-z]?\. /, '')
    .normalize('NFKD')
    .replaceAll('ł', 'l')
    .replace(/[^\p{L}\p{N}%]/gu, '');
}

/** A unit after a name: `Close (EUR)`, `Close in USD` or `Volume BTC`. */
const UNIT =
  /(?<=\S)\s*([([（].*[)\]）]|(\sin|[\s,_-])\s*(USD|EUR|GBP|CHF|JPY|INR|BRL|PLN|CNY|\p{Sc})|(?<=^[Vv]olume) \d*[A-Z]{3,8})$/u;

const withoutUnit = (cell: Cell) => cellText(cell).slice(0, MAX_LENGTH).replace(UNIT, '');

export const unitOf = (cell: Cell): string => UNIT.exec(cellText(cell).slice(0, MAX_LENGTH))?.[0] ?? '';

/** `Gmt time` or `Date (UTC)`, but not `Date (UTC+8)`. */
export const namesUtc = (cell: Cell): boolean => /\b(GMT|UTC)\b(?! ?[+−-] ?[0:]*[1-9])/i.test(cellText(cell));

/** Looks headers up among the names of some fields. */
export class HeaderNames<Field extends string> {
  private readonly known = new Map<string, { field: Field; rank: number }>();

  constructor(aliases: Readonly<Partial<Record<Field, readonly string[]>>>) {
    for (const [field, list] of Object.entries(aliases) as [Field, string[]][]) {
      list.map(headerKey).forEach((key, rank) => {
        if (rank < (this.known.get(key)?.rank ?? Infinity)) this.known.set(key, { field, rank });
      });
    }
  }

  /** A unit after the name, as in `Close (USD)`, is passed over. */
  match(cell: Cell): { field: Field; rank: number } | undefined {
    if (typeof cell !== 'string') return undefined;
    const exact = this.known.get(headerKey(cell));
    const loose = exact ? undefined : this.known.get(headerKey(withoutUnit(cell)));
    return exact ?? (loose && { field: loose.field, rank: loose.rank + 0.5 });
  }

  /** For each field, the columns that have its likeliest name among those present. */
  locate(header: Row): Partial<Record<Field, number[]>> {
    const columns: Partial<Record<Field, number[]>> = {};
    const ranks = new Map<Field, number>();
    header.forEach((cell, column) => {
      const { field, rank } = this.match(cell) ?? {};
      if (field === undefined || rank === undefined) return;
      const best = ranks.get(field) ?? Infinity;
      if (rank === best) columns[field]?.push(column);
      if (rank >= best) return;
      ranks.set(field, rank);
      columns[field] = [column];
    });
    return columns;
  }
}

export function listHeaders(header: Row): string {
  const named = header.filter((cell) => !isBlank(cell));
  return named.slice(0, 15).map(quote).join(', ') + (named.length > 15 ? ', …' : '');
}

/** What pandas and Dask call an index that has no name. */
export const namesRowIndex = (cell: Cell): boolean => /^(__\w+__|unnamed: ?\d+|level_\d)$/i.test(cellText(cell));

/** The `key=value` folders on a file's path, as Spark and pandas split a table: the nearest first. */
export function partitionsOf(fileName: string): [key: string, value: string][] {
  const folders = fileName.split(/[\\/]/).slice(0, -1).reverse();
  return folders.flatMap((folder) => {
    const [, key, value] = /^([^=]+)=(.+)$/.exec(folder) ?? [];
    return key ? [[key, percentDecode(value)] as [string, string]] : [];
  });
}
