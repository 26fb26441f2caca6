import { difference, lagged, product, quotient } from '../../core/numeric/columns.ts';
import type { Market } from '../../market/market.ts';
import { atBars, marketMean } from '../market-index.ts';
import { logReturns, trailingMean } from '../moves.ts';
import type { Feature, StockSeries } from './feature.ts';
import { marketMoves, returns, volatility } from './stock-series.ts';

/** Changes rather than returns, because rates and spreads can be zero or negative. */
function seriesFeatures(name: string): Feature[] {
  const changes: StockSeries = ({ extras }) => difference(extras[name], lagged(extras[name], 1));
  const usualSize: StockSeries = (_, { shared }) =>
    trailingMean(product(shared(changes), shared(changes)), 60).map(Math.sqrt);
  return [1, 5, 20].map((bars) => ({
    name: `${name}_change_${bars}`,
    title: `${bars}-bar change in ${name}`,
    compute: (_, { shared }) => quotient(trailingMean(shared(changes), bars), shared(usualSize), Math.sqrt(bars)),
  }));
}

function ownFeatures(name: string): Feature[] {
  const plain: Feature = { name, compute: ({ extras }) => extras[name] };
  return [plain, { ...plain, name: `${name}_rank`, title: `${name} against other stocks`, rankedAcrossStocks: true }];
}

function returnsBySector({ calendar, stocks }: Market): Map<string | undefined, Float64Array> {
  const membersOf = (name?: string) => stocks.filter(({ sector }) => name !== undefined && sector === name);
  const names = new Set(stocks.map(({ sector }) => sector));
  return new Map([...names].map((name) => [name, marketMean({ calendar, stocks: membersOf(name) }, logReturns)]));
}

const firstSectorDay = ({ stocks }: Market) =>
  stocks.reduce((first, { sector, day }) => (sector === undefined ? first : Math.min(first, day[0])), Infinity);

/**
 * A stock with no sector, or with too few peers in it, has the whole market for one. There is no value until a stock
 * with a sector has listed, since a study that ended before then would not have these features.
 */
const sectorMoves: StockSeries = (stock, { shared, marketWide }) => {
  const firstDay = marketWide(firstSectorDay);
  const ofMarket = shared(marketMoves);
  const ofSector = atBars(stock, marketWide(returnsBySector).get(stock.sector) as Float64Array);
  return ofSector.map((move, bar) => (stock.day[bar] < firstDay ? NaN : move || ofMarket[bar]));
};

const sectorFeatures: Feature[] = [
  {
    name: 'sector_return_60',
    title: "the sector's 60-bar return net of the market",
    compute: (_, { shared }) => trailingMean(difference(shared(sectorMoves), shared(marketMoves)), 60),
  },
  {
    name: 'return_in_sector_10',
    title: '10-bar return net of the sector',
    titleAlone: '10-bar return',
    compute: (_, { shared }) =>
      quotient(trailingMean(difference(shared(returns), shared(sectorMoves)), 10), shared(volatility)),
  },
];

/** Features of whatever the market has besides prices: other markets, the user's own columns, and sectors. */
export function extraFeatures({ stocks, seriesNames = [] }: Market): Feature[] {
  return [
    ...Object.keys(stocks[0].extras).flatMap((name) =>
      seriesNames.includes(name) ? seriesFeatures(name) : ownFeatures(name),
    ),
    ...(stocks.some(({ sector }) => sector !== undefined) ? sectorFeatures : []),
  ];
}
