import { dataWarning } from '../../core/notice.ts';
import { groupBy } from '../../core/numeric/arrays.ts';
import { DAY } from '../../core/time.ts';
import { counted } from '../../core/words.ts';
import type { DataWarning } from '../../market/market.ts';
import { checkLimit } from '../tables/limits.ts';
import { isMissing } from '../tables/numbers.ts';
import type { ReadHistory } from './layouts/layout.ts';

/** The rows of each symbol in a long table. A column of symbols that is empty throughout gives `fallback`. */
export function rowsBySymbol(symbols: readonly string[], rowCount: number, fallback: string, place: string) {
  const groups = new Map<string, number[]>();
  for (let row = 0; row < rowCount; row++) {
    const group = groups.get(symbols[row]);
    if (group) group.push(row);
    else checkLimit('symbols', groups.set(symbols[row], [row]).size, place);
  }
  // `aapl` or `Aapl` among rows of `AAPL` is a slip, while `TpC` beside `TPC` is a preferred share.
  for (const [symbol, rows] of groups) {
    const capitals = symbol.toUpperCase();
    const meant = groups.get(capitals);
    if (!meant || meant === rows || /\p{Lu}/u.test(symbol.slice(1))) continue;
    groups.set(
      capitals,
      [...meant, ...rows].sort((a, b) => a - b),
    );
    groups.delete(symbol);
  }
  return [...groups].map(([symbol, rows]) => ({
    symbol: groups.size === 1 ? symbol || fallback : symbol,
    rows: Int32Array.from(rows),
  }));
}

/** The series in which India's exchanges trade shares, funds and trusts. The rest are bonds, warrants and block deals. */
const SHARE_SERIES = new Set('EQ BE BZ BT SM ST SZ RR RT IV ID MF ME'.split(' '));
/** A new ISIN at a split follows the old one within days. */
const MAX_GAP_AT_NEW_CODE = 30 * DAY;

/** Which rows are shares, in a table that lists a company's other securities under the same symbol. */
export function shareRows(series: readonly string[] = []): { isShare?: boolean[]; note?: string } {
  if (!series.some((code) => /^(EQ|BE|SM)$/i.test(code))) return {};
  const isShare = series.map((code) => code === '' || SHARE_SERIES.has(code.toUpperCase()));
  const others = series.filter((_, row) => !isShare[row]);
  if (others.length === 0) return {};
  return {
    isShare,
    note: `left out ${counted(others.length, 'row')} of series that are not shares, such as ${others[0]}.`,
  };
}

/** One ticker's rows, by the security that they belong to. */
export function rowsById(rows: Int32Array, ids?: readonly string[]): { id?: string; rows: Int32Array }[] {
  if (!ids || rows.length === 0) return rows.length > 0 ? [{ rows }] : [];
  const groups = [...groupBy(rows, (row) => ids[row])];
  return groups.map(([id, own]) => ({ id: isMissing(id) || id === '0' ? undefined : id, rows: Int32Array.from(own) }));
}

export interface Part {
  readonly source: string;
  readonly history: ReadHistory;
}

/** The parts of one security, and the symbol that it goes by. */
interface Security {
  readonly symbol: string;
  readonly parts: Part[];
}

const startOf = (parts: readonly Part[]) =>
  parts.reduce((first, { history }) => Math.min(first, history.time[0]), Infinity);
const endOf = (parts: readonly Part[]) =>
  parts.reduce((last, { history: { time } }) => Math.max(last, time[time.length - 1]), -Infinity);
const idOf = ([{ history }]: readonly Part[]) => history.securityId;

/** Two tickers of one id that trade side by side are two listings, not a change of name. */
function tradeSideBySide(tickers: readonly Part[][]): boolean {
  const times = tickers.flatMap((parts) => [...new Set(parts.flatMap(({ history }) => [...history.time]))]);
  return new Set(times).size < times.length;
}

/** Joins the tickers that one id had in turn, under the last of them. */
function followRenames(parts: Part[], warnings: DataWarning[]): Security[] {
  const tickers = [...groupBy(parts, ({ history }) => history.symbol)].map(([symbol, own]) => ({ symbol, parts: own }));
  if (tickers.length === 1 || !idOf(parts) || tradeSideBySide(tickers.map((ticker) => ticker.parts))) return tickers;
  const [latest, ...former] = tickers.sort((a, b) => endOf(b.parts) - endOf(a.parts));
  const message = `Earlier rows under ${former.map(({ symbol }) => symbol).join(', ')} have the same id, ${idOf(parts)?.value}, and were joined to these.`;
  warnings.push(dataWarning('ticker-renamed', 'low', message, latest.symbol, startOf(latest.parts)));
  return [{ symbol: latest.symbol, parts }];
}

/** Whether the earlier rows of a ticker are the same security as its later ones, although their ids differ. */
function isContinued(earlier: readonly Part[], later: readonly Part[]): boolean {
  const [id, laterId] = [idOf(earlier), idOf(later)];
  if (!id || !laterId || id.isPermanent !== laterId.isPermanent) return true;
  const gap = startOf(later) - endOf(earlier);
  return !id.isPermanent && gap > 0 && gap <= MAX_GAP_AT_NEW_CODE;
}

/** Of the securities that had one ticker, the last to trade keeps it. The others have their id added. */
function tellApart(namesakes: Security[], warnings: DataWarning[]): Security[] {
  if (namesakes.length === 1) return namesakes;
  const [latest, ...earlier] = namesakes.sort((a, b) => endOf(b.parts) - endOf(a.parts));
  const securities = [latest];
  for (const { symbol: ticker, parts } of earlier) {
    const successor = securities.find((later) => isContinued(parts, later.parts));
    if (successor) {
      for (const part of parts) successor.parts.push(part);
      continue;
    }
    const symbol = `${ticker}-${idOf(parts)?.value}`;
    securities.push({ symbol, parts });
    const message = `Another security has the ticker ${ticker}, so this one has its id added.`;
    warnings.push(dataWarning('ticker-shared', 'medium', message, symbol));
  }
  return securities;
}

/** Sorts the parts of all files into securities: by id where they have one, and else by symbol. */
export function findSecurities(parts: readonly Part[]): { securities: Security[]; warnings: DataWarning[] } {
  const warnings: DataWarning[] = [];
  const byId = groupBy(parts, ({ history }) => history.securityId?.value);
  const renamed = [...byId.values()].flatMap((own) => followRenames(own, warnings));
  const byTicker = groupBy(renamed, ({ symbol }) => symbol);
  return { securities: [...byTicker.values()].flatMap((namesakes) => tellApart(namesakes, warnings)), warnings };
}
