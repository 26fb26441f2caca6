import { InputError } from '../../../core/input-error.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import { HeaderNames, listHeaders, looksLikeTicker, names } from '../../tables/headers.ts';
import { checkLimit } from '../../tables/limits.ts';
import { checkBodySize } from '../../tables/read-columns.ts';
import { cellText, checkEncoding, isBlank, placeOf, quote, type Sheet } from '../../tables/sheet.ts';
import { findDatedRows } from './dated-rows.ts';
import { findHeaderlessLayout } from './headerless-layout.ts';
import { type Layout, mappedColumns, NoPricesError, NoRowsError } from './layout.ts';
import { findNamedLayout } from './named-layout.ts';
import { priceHeaders } from './price-headers.ts';
import { doubtAbout, findWideLayout } from './wide-layout.ts';

const tradeHeaders = new HeaderNames({
  side: names('side, action, buy/sell, transaction type, type'),
  quantity: names('quantity, qty, shares'),
});

/** A broker's list of trades has dates, symbols and prices too. */
function checkNotTrades({ sheet, header, start, series }: Layout, options: ReadOptions): void {
  const { side, quantity } = tradeHeaders.locate(header);
  if (!side || !quantity || options.columns?.close || series[0].columns.high !== undefined) return;
  throw new NoPricesError(
    `${placeOf(sheet, start - 1)}: ${quote(header[side[0]])} and ${quote(header[quantity[0]])} make this a list of trades. ` +
      'If it holds closing prices, name them with `data.columns.close: HEADER`.',
  );
}

/** NAV is a fund's price, but also a ticker. Read as the first, it would hide the stocks beside it. */
function checkNavIsPrice({ sheet, header, start, series }: Layout, options: ReadOptions): void {
  const [{ columns }] = series;
  if (series.length > 1 || options.columns?.close || cellText(header[columns.close ?? -1]) !== 'NAV') return;
  const others = header.filter((cell, column) => !isBlank(cell) && column !== columns.close && column !== columns.date);
  const tickers = others.filter((cell) => looksLikeTicker(cellText(cell)) && !priceHeaders.match(cell));
  if (tickers.length <= others.length / 2) return;
  throw new InputError(
    `${placeOf(sheet, start - 1)}: "NAV" could be a fund's price, or a ticker like ${quote(tickers[0])} beside it. ` +
      'For a fund, set `data.columns.close: NAV`. For a stock, rename the column, as to NAV.US.',
  );
}

/** Says what is missing from the row that comes closest to being a header. */
function explainNoPrices(sheet: Sheet, options: ReadOptions): NoPricesError {
  const known = sheet.head.map((row) => Object.keys(priceHeaders.locate(row)).length);
  const aboveData = Math.max(0, findDatedRows(sheet)?.headerIndex ?? 0);
  const index = Math.max(...known) > 1 ? known.indexOf(Math.max(...known)) : aboveData;
  const header = sheet.head[index] ?? [];
  checkEncoding(sheet, header, index);
  const refuse = (problem: string) => new NoPricesError(`${placeOf(sheet, index)}: ${problem}`);
  const absent = Object.entries(options.columns ?? {}).find(
    ([, name]) => !mappedColumns(header, { columns: { close: name } }),
  );
  if (absent)
    return refuse(
      `no column is called ${quote(absent[1])}. Set \`data.columns.${absent[0]}\` to one of ${listHeaders(header)}.`,
    );
  const found = { ...priceHeaders.locate(header), ...options.columns };
  const missing = [...(found.date ? [] : ['date']), ...(found.close || found.adjClose ? [] : ['close'])];
  if (missing.length === 0 && sheet.head.slice(index + 1).every((row) => row.every(isBlank))) {
    return new NoRowsError(`${placeOf(sheet, index)}: no rows follow the header. Check that the file holds prices.`);
  }
  if (missing.length === 0) return refuse('no rows with a date follow the header. Check that the file holds prices.');
  return refuse(
    `found no ${missing.join(' or ')} column among ${listHeaders(header) || 'its cells'}. ` +
      `Name it with ${missing.map((field) => `\`data.columns.${field}: HEADER\``).join(' ')}, or give its position from 1.`,
  );
}

function findUnnamedLayout(sheet: Sheet, options: ReadOptions): Layout | undefined {
  const data = findDatedRows(sheet);
  if (!data) return undefined;
  // A header in another encoding may have no letter left, and would pass for none.
  if (data.headerIndex < 0) checkEncoding(sheet, sheet.head[data.start - 1] ?? [], data.start - 1);
  const header = sheet.head[data.headerIndex]?.filter((cell) => !isBlank(cell)) ?? [];
  // pandas numbers the columns of a table that has no names.
  const layout = header.every((cell, column) => String(cell) === String(column))
    ? findHeaderlessLayout(data, options)
    : findWideLayout(data, options);
  return layout && !options.columns?.close ? { ...layout, doubt: doubtAbout(data, layout, options) } : layout;
}

export function findLayout(sheet: Sheet, options: ReadOptions): Layout {
  const layout = findNamedLayout(sheet, options) ?? findUnnamedLayout(sheet, options);
  if (!layout) throw explainNoPrices(sheet, options);
  checkNotTrades(layout, options);
  checkNavIsPrice(layout, options);
  checkLimit('symbols', layout.series.length, placeOf(sheet));
  checkBodySize(layout, new Set(layout.series.flatMap(({ columns }) => Object.values(columns))).size);
  return layout;
}
