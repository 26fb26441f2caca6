import { series } from '../../../core/numeric/arrays.ts';
import { seriesReturnName } from '../../../dataset/features/lag-features.ts';
import { buildMarket, type MarketOptions } from '../../../market/build-market.ts';
import { exchangeOf } from '../../../market/exchanges.ts';
import { asOf } from '../../../market/extras.ts';
import type { Market, PriceHistory } from '../../../market/market.ts';
import type { StudyConfig } from '../../../study/schema.ts';
import type { RecipeContext, RecipeInputs } from '../../recipe.ts';
import { bothWays, type Pair } from '../../shared/both-ways.ts';
import { runVariant, type Variant } from '../../shared/variant.ts';

/** Each market's ticker, then the other names that files give it. */
const NAMES = {
  NASDAQ: '^IXIC IXIC NASDAQCOMPOSITE',
  'S&P 500': '^GSPC GSPC SP500 SPX',
  DJIA: '^DJI DJI DOW DOWJONES',
  Nikkei: '^N225 N225 NIKKEI225',
  'Hang Seng': '^HSI HSI',
  FTSE: '^FTSE FTSE100',
  DAX: '^GDAXI GDAXI',
  ASX: '^AXJO AXJO ASX200',
  EUR: 'EURUSD=X EURUSD',
  AUD: 'AUDUSD=X AUDUSD',
  JPY: 'JPY=X USDJPY',
  Gold: 'GC=F',
  Silver: 'SI=F',
  Platinum: 'PL=F',
  Oil: 'CL=F WTI',
};

type Name = keyof typeof NAMES;

export const PRINTED_ACCURACY: Partial<Record<Name, number>> = { NASDAQ: 0.744, 'S&P 500': 0.76, DJIA: 0.776 };
export const US_INDICES = Object.keys(PRINTED_ACCURACY) as Name[];
export const DEFAULT_INPUTS: readonly Name[] = ['DAX', 'FTSE', 'AUD', 'Oil'];

const tickerOf = (name: Name) => NAMES[name].split(' ')[0];
export const TICKERS = (Object.keys(NAMES) as Name[]).map(tickerOf);

const plain = (text: string) => text.toUpperCase().replace(/[^A-Z0-9]/g, '');

export function nameOf(symbol: string): Name | undefined {
  const isCalled = (name: Name) => [name, ...NAMES[name].split(' ')].map(plain).includes(plain(symbol));
  return (Object.keys(NAMES) as Name[]).find(isCalled);
}

/** The symbols that stand for these markets, in their order. */
export function symbolsNamed(names: readonly Name[], symbols: readonly string[]): string[] {
  return names.flatMap((name) => symbols.find((symbol) => nameOf(symbol) === name) ?? []);
}

/** An index closes with its exchange. When a currency's or a metal's price was taken depends on the vendor. */
export function exchangesOf(histories: readonly PriceHistory[], { exchanges }: MarketOptions = {}) {
  const zones = histories.flatMap(({ symbol }) => {
    const name = nameOf(symbol);
    const zone = name && tickerOf(name).startsWith('^') && exchangeOf({ symbol: tickerOf(name) })?.timeZone;
    return zone ? [[symbol, zone]] : [];
  });
  return { ...Object.fromEntries(zones), ...exchanges } as NonNullable<MarketOptions['exchanges']>;
}

/** Gives each bar the others' closes of the next bar's date: the very day that is forecast. */
function withSameDateCloses(market: Market, others: readonly PriceHistory[]): Market {
  const stocks = market.stocks.map((stock) => {
    const columns = others.map(({ symbol, time, close, adjClose }) => {
      const sameDate = asOf(stock.time, adjClose ?? close, (row) => time[row]);
      return [symbol, series(sameDate.length, (bar) => sameDate[bar + 1] ?? NaN)];
    });
    return { ...stock, extras: Object.fromEntries(columns) };
  });
  return { ...market, stocks };
}

/** One index on its own dates, with the other markets as its series. */
export function marketsOf(
  target: PriceHistory,
  others: readonly PriceHistory[],
  options: RecipeInputs['options'],
): Pair<Market> {
  const tradable = buildMarket([target], options, { series: others });
  return { published: withSameDateCloses(tradable, others), tradable };
}

export const STUDY = {
  features: ['series-returns'],
  label: { kind: 'direction', horizon: 1 },
  learner: 'svm',
  signal: { rule: 'call' },
  validation: { kind: 'holdout', testShare: 0.3 },
} satisfies StudyConfig;

/** One index, both ways. */
export interface Setting extends RecipeContext {
  readonly title: string;
  readonly markets: Pair<Market>;
  /** The symbols that the models read. */
  readonly inputs: readonly string[];
}

export const returnsOver = (symbols: readonly string[], span = 1) =>
  symbols.map((symbol) => seriesReturnName(symbol, span));

/** The main study with some changes. */
export function testBothWays(setting: Setting, stage: string, changes: StudyConfig = {}): Promise<Pair<Variant>> {
  const study = { ...STUDY, features: returnsOver(setting.inputs), ...changes };
  return bothWays(setting.markets, (market) =>
    runVariant(market, study, { ...setting, stage: `${setting.title}: ${stage}` }),
  );
}
