// Every indicator. The package exports these, formulas call them, and the contract test walks them.

export { aroon, aroonCrossover } from './aroon.ts';
export { atr } from './atr.ts';
export { autocorrelation } from './autocorrelation.ts';
export { bollinger, donchian, keltner, zScore } from './bands.ts';
export { cci } from './cci.ts';
export { change, rateOfChange } from './change.ts';
export { adx, dmi } from './directional-movement.ts';
export { exponentialSmoothing, fittedSmoothing, holt, holtWinters } from './exponential-smoothing.ts';
export { ichimoku } from './ichimoku.ts';
export { macd } from './macd.ts';
export { accumulationDistribution, cmf, mfi, obv } from './money-flow.ts';
export { cfo, ema, fwma, hma, lsma, sma, vwma, wma } from './moving-averages.ts';
export { parabolicSar } from './parabolic-sar.ts';
export { rsi } from './rsi.ts';
export { rvgi } from './rvgi.ts';
export { rvi } from './rvi.ts';
export { stc, stochastic, stochasticRsi, williamsR } from './stochastic.ts';
export { supertrend } from './supertrend.ts';
export { tsi } from './tsi.ts';
export { sessionVwap, vwap } from './vwap.ts';
