export { forecastRanges, type RangeForecasts, type RangeOptions } from './forecast-ranges.ts';
export type { Range, Ranges } from './predict.ts';
export type { RangeModel } from './prior.ts';
