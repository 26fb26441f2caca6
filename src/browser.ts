// Everything that runs without Node.

export * from './backtest/public.ts';
export type { Notice, Notices, Severity } from './core/notice.ts';
export type { Progress, ProgressOptions } from './core/progress.ts';
export { alpha158 } from './dataset/features/alpha158.ts';
export { paper15, paper24 } from './dataset/features/paper-features.ts';
export * from './forecast/range/public.ts';
export {
  type Covariance,
  covarianceTimes,
  portfolioVariance,
  type RiskModel,
  riskContributions,
  riskModelOf,
} from './forecast/risk/covariance.ts';
export * from './formula/public.ts';
export * from './indicators/public.ts';
export * from './learn.ts';
export { type AccountRisk, type AccountRiskOptions, accountRisk, type RiskResult } from './live/account-risk.ts';
export type { RiskHoldings } from './live/account-risk-positions.ts';
export * from './market/public.ts';
export * from './metrics/public.ts';
export * from './recipes/public.ts';
export * from './study/public.ts';
