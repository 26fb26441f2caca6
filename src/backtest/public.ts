export type { Flag } from './analytics/flags.ts';
export type { Benchmark, Benchmarks, Costs, Performance } from './analytics/performance.ts';
export type { Risk } from './analytics/risk.ts';
export { type Backtest, type BacktestExtras, backtest } from './backtest.ts';
export type { TradingOptions } from './options.ts';
export { type Holdings, type OrderPlan, ordersFor } from './orders-for.ts';
export { type MatchedSignals, type SignalRecord, signalsFrom } from './signal-rows.ts';
export type { Strategy, StrategyView } from './strategies/custom.ts';
export type { Curves, ExitReason, Order, TargetWeight, Trade } from './types.ts';
