export { InputError } from '../core/input-error.ts';
export type { Bars } from '../market/market.ts';
export type { Series } from './columns.ts';
export type { Indicator } from './indicator.ts';
export * from './registry.ts';
