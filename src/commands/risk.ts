import { InputError } from '../core/input-error.ts';
import { listed, type Notice, notice } from '../core/notice.ts';
import { parseOptions } from '../core/parse-options.ts';
import { DAY, formatTime, parseIsoTime } from '../core/time.ts';
import { isTicker } from '../io/download/tickers.ts';
import { readHoldings } from '../io/holdings-file.ts';
import {
  type AccountRisk,
  type AccountRiskOptions,
  accountRisk,
  type RiskResult,
  riskOptionsSchema,
} from '../live/account-risk.ts';
import type { RiskHoldings } from '../live/account-risk-positions.ts';
import { barLength } from '../market/calendar.ts';
import type { DataOptions } from '../market/data-options.ts';
import type { Market } from '../market/market.ts';
import { styleOf } from '../market/read-options.ts';
import { type LoadOptions, loadMarket } from './inputs/load-market.ts';

/** A weekend and a holiday or two. */
const GRACE = 4 * DAY;
/** These are said of all the stocks at once, held or not. The result itself deals with each for those that are held. */
const SUPERSEDED = ['no-sector', 'currency-doubt', 'closing-hours'];
const RECENT_BARS = 250;
const MAX_EXAMPLE_TICKERS = 12;

export interface RiskOptions extends AccountRiskOptions, Omit<LoadOptions, keyof DataOptions> {
  /** A file of `symbol,shares` rows, or the holdings themselves. */
  readonly holdings: string | RiskHoldings;
  /** The account's cash, in place of that in the holdings. */
  readonly cash?: number;
  /** How the prices are read, as in a study. */
  readonly data?: DataOptions;
}

/** `cash` is left out where nothing states it. */
async function holdingsOf(
  { holdings, cash, data = {} }: RiskOptions,
  symbols: readonly string[],
): Promise<RiskHoldings> {
  if (!holdings) throw new InputError('No holdings were given. Name a file of symbol,shares rows.');
  if (typeof holdings !== 'string') return { ...holdings, cash: cash ?? holdings.cash };
  const read = await readHoldings(holdings, symbols, { cash, defaultCash: NaN, ...styleOf(data) });
  return { ...read, cash: Number.isNaN(read.cash) ? undefined : read.cash };
}

async function noPricesGiven(options: RiskOptions): Promise<InputError> {
  const held = Object.keys((await holdingsOf(options, [])).shares ?? {}).map((symbol) => symbol.toUpperCase());
  const canList = held.length > 0 && held.length <= MAX_EXAMPLE_TICKERS && held.every(isTicker);
  return new InputError(
    `No prices were given. Name files, folders or tickers${canList ? `: to download those that you hold, write ${held.join(',')}` : ''}.`,
  );
}

function inputNotices({ asOf }: AccountRisk, { calendar }: Market, { cash }: RiskHoldings, { to }: DataOptions) {
  const notices: Notice[] = [];
  const wanted = to === undefined ? Date.now() : Math.min(Date.now(), parseIsoTime(to));
  if (wanted - parseIsoTime(asOf) > 2 * barLength(calendar).lasts + GRACE) {
    const message = `The prices end on ${asOf}, so this is the risk as it stood then. For a later date's, update them.`;
    notices.push(notice('stale-prices', 'medium', message));
  }
  if (cash === undefined) {
    const message = 'No cash is counted, so percentages are of the stocks alone. If there is some, give `cash`.';
    notices.push(notice('no-cash', 'low', message));
  }
  return notices;
}

function relevantWarnings({ stocks, calendar, warnings }: Market, { positions }: AccountRisk) {
  const unheld = new Set(stocks.map(({ symbol }) => symbol));
  for (const { symbol } of positions) unheld.delete(symbol);
  const since = formatTime(calendar[Math.max(0, calendar.length - RECENT_BARS)]);
  return warnings
    .filter(({ symbol, code }) => !unheld.has(symbol) && !SUPERSEDED.includes(code))
    .filter(({ date, severity }) => date === null || date >= since || severity === 'high');
}

/** How far an account may move, and which positions carry that risk. `prices` are files, folders or tickers. */
export async function risk(prices: string | readonly string[], options: RiskOptions): Promise<RiskResult> {
  const { holdings: _, cash, data = {}, threads, executor, onProgress, signal, ...own } = options ?? {};
  const settings = parseOptions(riskOptionsSchema, own, 'risk');
  if (prices.length === 0) throw await noPricesGiven(options);
  const market = await loadMarket(prices, { ...data, threads, executor, onProgress, signal });
  const symbols = market.stocks.map(({ symbol }) => symbol);
  const holdings = await holdingsOf(options ?? {}, symbols);
  const result = accountRisk(market, holdings, settings);
  return {
    ...result,
    ...listed([...result.noticeDetails, ...inputNotices(result, market, holdings, data)]),
    warnings: relevantWarnings(market, result),
  };
}
