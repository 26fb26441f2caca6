import type { Summary } from '../../study/summary.ts';
import type { Document } from '../document.ts';
import type { ShownTrade } from './chart-data.ts';

/** The account through time, thinned to what a screen can show. */
export interface ShownCurves {
  readonly dates: readonly string[];
  readonly equity: readonly number[];
  readonly benchmark: readonly number[];
  readonly benchmarkAtExposure: readonly number[];
  readonly index?: readonly number[];
  readonly drawdown: readonly number[];
  readonly benchmarkDrawdown: readonly number[];
}

/** What the pages of a run need beyond its summary. */
export interface RunDetail {
  readonly curves: ShownCurves;
  /** The latest of `tradeCount`. */
  readonly trades: readonly ShownTrade[];
  readonly tradeCount: number;
  /** What was thinned or left out. */
  readonly omissions: readonly string[];
}

export interface RunView extends RunDetail {
  readonly record: Summary & { readonly version: string; readonly createdAt: string; readonly pricesHash: string };
  /** The text of study.yaml. */
  readonly config: string;
}

/** What report.html carries. A run's `charted` stocks follow it, each compressed by itself. */
export type ReportContent =
  { readonly run: RunView; readonly charted: readonly string[] } | { readonly document: Document };
