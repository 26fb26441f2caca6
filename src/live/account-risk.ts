// How far an account may move, and which positions carry that risk. See docs/risk.md.

import * as z from 'zod';
import { listed, type Notice, type Notices, notice } from '../core/notice.ts';
import { groupBy } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import { parseOptions } from '../core/parse-options.ts';
import { formatTime, isIntraday, periodsPerYear } from '../core/time.ts';
import { proportion } from '../core/units.ts';
import { someOf } from '../core/words.ts';
import { riskContributions, riskModelOf } from '../forecast/risk/covariance.ts';
import { type SelfTest, selfTestOf } from '../forecast/risk/self-test.ts';
import { MAX_GAP, type PortfolioRisk, portfolioRisk, type RiskSettings } from '../forecast/risk/value-at-risk.ts';
import { type WorstPeriod, worstPeriods } from '../forecast/risk/worst-periods.ts';
import { barLength, calendarOf, daysOf } from '../market/calendar.ts';
import { currencyWarnings } from '../market/currencies.ts';
import { checkMarket, type DataWarning, type Market, type Stock } from '../market/market.ts';
import { type RiskHoldings, valueAccount } from './account-risk-positions.ts';

/** With fewer bars than this, a stock's volatility and correlations are mostly those of a typical one. */
const MIN_BARS = 60;

export const riskOptionsSchema = z.strictObject({
  horizon: z.int().min(1).max(250).default(1).describe('How many bars ahead the risk is measured'),
  level: proportion()
    .min(0.8, 'give a fraction from 0.8 to 0.995, such as 0.99.')
    .max(0.995, 'give a fraction from 0.8 to 0.995, such as 0.99.')
    .default(0.95)
    .describe('The probability that a loss stays within the value at risk'),
});

export type AccountRiskOptions = z.input<typeof riskOptionsSchema>;

interface Exposure {
  readonly sector: string | null;
  /** In the account's money, below zero when short. */
  readonly value: number;
  /** The value as a fraction of equity. */
  readonly weight: number;
  /** Its fraction of the account's variance. They sum to 1, and a hedge's is below zero. */
  readonly riskShare: number;
}

export interface PositionRisk extends Exposure {
  readonly symbol: string;
  readonly shares: number;
  /** The last close as quoted, and its date. */
  readonly price: number;
  readonly date: string;
  /** Of the stock alone, over the horizon. */
  readonly volatility: number;
}

/** Ready for JSON. Risk figures are fractions of `equity` over `horizon` bars, and `amounts` has them in money. */
export interface AccountRisk extends PortfolioRisk, RiskSettings, Notices {
  /** The last bar of the stocks held. */
  readonly asOf: string;
  /** `intraday`, `daily`, `weekly` or longer. */
  readonly barLength: string;
  readonly equity: number;
  readonly cash: number;
  readonly annualVolatility: number;
  readonly amounts: PortfolioRisk;
  /** The largest share of the risk first. */
  readonly positions: readonly PositionRisk[];
  /** Likewise. Empty where no position has a sector. */
  readonly sectors: readonly Exposure[];
  readonly worstPeriods: readonly (WorstPeriod & { readonly amount: number })[];
  readonly selfTest: SelfTest;
}

export interface RiskResult extends AccountRisk {
  /** About the prices of the stocks held: those of the last 250 bars, and the serious ones before. */
  readonly warnings: readonly DataWarning[];
}

/** The latest of each market, so that other amounts of the same stocks share its risk model. */
const heldMarkets = new WeakMap<Market, { readonly held: readonly Stock[]; readonly own: Market }>();

/** The held stocks on their own calendar, so that the figures do not depend on what else the prices hold. */
function heldMarketOf(market: Market, held: readonly Stock[]): Market {
  const latest = heldMarkets.get(market);
  if (latest?.held.length === held.length && latest.held.every((stock, i) => stock === held[i])) return latest.own;
  const calendar = calendarOf(held.map(({ time }) => time));
  const stocks = held.map((stock) => ({ ...stock, day: daysOf(stock.time, calendar) }));
  const own = { calendar, stocks, warnings: [] };
  heldMarkets.set(market, { held, own });
  return own;
}

const byRiskShare = (a: Exposure, b: Exposure) => b.riskShare - a.riskShare;

function sectorsOf(positions: readonly Exposure[]): Exposure[] {
  if (positions.every(({ sector }) => sector === null)) return [];
  return [...groupBy(positions, ({ sector }) => sector)]
    .map(([sector, own]) => {
      const total = (key: 'value' | 'weight' | 'riskShare') => sum(own.map((position) => position[key]));
      return { sector, value: total('value'), weight: total('weight'), riskShare: total('riskShare') };
    })
    .sort(byRiskShare);
}

function priceNotices({ calendar }: Market, held: readonly Stock[]): Notice[] {
  const stale = held
    .filter(({ day }) => calendar.length - 1 - day[day.length - 1] > MAX_GAP)
    .map(({ symbol, time }) => `${symbol} (${formatTime(time[time.length - 1])})`);
  const young = held.filter(({ day }) => day.length < MIN_BARS).map(({ symbol }) => symbol);
  const notices = [
    stale.length > 0 &&
      notice(
        'stale-holding',
        'high',
        `The prices of ${someOf(stale)} end early, so each is valued at that close. Update them, or take out what you no longer hold.`,
      ),
    young.length > 0 &&
      notice(
        'short-history',
        'medium',
        `With under ${MIN_BARS} bars, the risk of ${someOf(young)} is partly that of a typical new stock.`,
      ),
  ];
  return notices.filter((found) => found !== false);
}

/** The risk of an account at the market's last close. Stocks that it does not hold only stand in for missing history. */
export function accountRisk(market: Market, holdings: RiskHoldings, options: AccountRiskOptions = {}): AccountRisk {
  checkMarket(market);
  const settings = parseOptions(riskOptionsSchema, options, 'risk');
  const { positions: valued, cash, equity } = valueAccount(market, holdings);
  const held = valued.map(({ stock }) => stock);
  const weights = Float64Array.from(valued, ({ value }) => value / equity);
  const own = heldMarketOf(market, held);
  const { calendar } = own;
  const withClock = isIntraday(calendar);
  const lastDateOf = (time: Float64Array) => formatTime(time[time.length - 1], withClock);

  const { history, ...figures } = portfolioRisk(own, weights, settings);
  const covariance = riskModelOf(own, settings).covarianceAt(calendar.length - 1);
  const riskShares = riskContributions(covariance, weights);
  const positions = valued.map(({ stock, ...position }, i) => ({
    symbol: stock.symbol,
    sector: stock.sector ?? null,
    date: lastDateOf(stock.time),
    ...position,
    weight: weights[i],
    volatility: covariance.volatility[i],
    riskShare: riskShares[i],
  }));
  const amounts = { ...figures };
  for (const name of Object.keys(figures) as (keyof PortfolioRisk)[]) amounts[name] *= equity;
  return {
    asOf: lastDateOf(calendar),
    barLength: barLength(calendar).name,
    ...settings,
    equity,
    cash,
    ...figures,
    annualVolatility: figures.volatility * Math.sqrt(periodsPerYear(calendar) / settings.horizon),
    amounts,
    positions: positions.sort(byRiskShare),
    sectors: sectorsOf(positions),
    worstPeriods: worstPeriods(market, held, weights).map((period) => ({ ...period, amount: period.loss * equity })),
    selfTest: selfTestOf(history, calendar, settings),
    ...listed([...priceNotices(market, held), ...currencyWarnings(held)]),
  };
}
