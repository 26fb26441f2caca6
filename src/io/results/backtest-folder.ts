import type { Backtest } from '../../backtest/backtest.ts';
import type { IdeaConfig } from '../../study/idea.ts';
import type { IdeaSummary } from '../../study/judge-signals.ts';
import type { Summary } from '../../study/summary.ts';
import { toYaml } from '../config-file.ts';
import type { FileContent } from '../files.ts';
import { equityCsv, tradesCsv, weightsCsv } from './row-files.ts';

export const BACKTEST_FORMAT = 1;

export const BACKTEST_FILES = [
  'result.json',
  'study.yaml',
  'trades.csv',
  'equity.csv',
  'report.html',
  'charts.treecast',
] as const;

/** What opens every result.json. */
export interface Provenance {
  readonly format: number;
  /** The version of treecast that made it. */
  readonly version: string;
  readonly createdAt: string;
  /** SHA-256 of the symbols and their adjusted bars. */
  readonly pricesHash: string;
}

/** The content of a backtest's result.json. It has today's `signals` only if `signals()` can follow it. */
export interface BacktestRecord extends Provenance, IdeaSummary, Pick<Summary, 'signals'> {
  readonly command: 'backtest';
  /** As study.yaml was written, its paths counting from the folder. */
  readonly study: IdeaConfig;
}

/** Every file of a backtest's folder but the report. */
export function backtestFiles(backtest: Backtest, record: BacktestRecord): Record<string, FileContent | undefined> {
  return {
    'result.json': `${JSON.stringify(record, null, 1)}\n`,
    'study.yaml': toYaml(record.study),
    'trades.csv': tradesCsv(backtest.trades),
    'equity.csv': equityCsv(backtest.curves),
    'weights.csv': weightsCsv(backtest.weights),
  };
}
