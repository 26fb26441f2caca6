export type { ReadOptions } from '../../market/read-options.ts';
export type { PriceReading } from './layouts/layout.ts';
export { parsePrices, type ReadPricesOptions, readPrices } from './read-prices.ts';
