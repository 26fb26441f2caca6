export { ewmaRanges } from './ewma.ts';
export { RANGE_FEATURES } from './features.ts';
export { fitRange, type RangeFitOptions } from './fit.ts';
export { forecastRanges, type RangeForecasts, type RangeOptions } from './forecast-ranges.ts';
export { type RangeInputs, type RangeRows, rangeInputs } from './inputs.ts';
export { classProbabilities, predictRange, type Range, type Ranges } from './predict.ts';
export type { RangeModel } from './prior.ts';
