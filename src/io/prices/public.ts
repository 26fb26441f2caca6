export type { ReadOptions } from '../../market/read-options.ts';
export type { PriceReading } from './layouts/layout.ts';
export { parsePrices, readPrices } from './read-prices.ts';
