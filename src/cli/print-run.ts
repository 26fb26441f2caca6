import { join } from 'node:path';
import type { Run } from '../commands/run.ts';
import { percent, signedPercent, significant, threePlaces, whole, wholePercent } from '../core/format.ts';
import { counted } from '../core/words.ts';
import { spanInWords, stocksInWords } from '../report/run-words.ts';
import { allowingWords, intervalWords, QUESTION_TITLES, STATUS_TONES, STATUS_WORDS } from '../report/verdict-words.ts';
import type { Summary } from '../study/summary.ts';
import type { Findings, Question } from '../verdict/verdict.ts';
import { plain, print, printDataWarnings, printJson, warn } from './output.ts';
import { accountsTable, costLines } from './print-backtest.ts';
import { toned } from './print-document.ts';
import { SIGNAL_MARKS, signalsTable } from './print-signals.ts';
import { table } from './table.ts';
import { colors } from './terminal.ts';

const SIGNALS_SHOWN = 10;

const section = (title: string, ...parts: string[]) => `${colors.bold(title)}\n${parts.filter(Boolean).join('\n\n')}`;

function verdictLines(findings: Findings): string {
  const lines = Object.entries(findings).flatMap(([question, finding]) => {
    const { status, summary, measure } = finding;
    const interval = intervalWords(question as Question, finding);
    const title = `  ${QUESTION_TITLES[question as Question]}: ${toned(STATUS_WORDS[status], STATUS_TONES[status])}`;
    return [title, `    ${summary}`, ...(interval ? [colors.dim(`    ${interval}: ${measure}`)] : [])];
  });
  return lines.join('\n');
}

function scoreRows({ classes, regression, logLossSkill, rankIc, tradableRankIc }: Summary['forecast']): string[][] {
  return [
    classes && ['Log-loss skill', threePlaces(logLossSkill), '0'],
    classes && ['Accuracy', percent(classes.called.accuracy), percent(classes.majorityAccuracy)],
    classes && [
      'Balanced accuracy',
      percent(classes.balanced.balancedAccuracy),
      percent(classes.chance.balancedAccuracy),
    ],
    regression && ['RMSE', significant(regression.model.rmse), significant(regression.naive.rmse)],
    regression && ['R²', threePlaces(regression.model.r2), threePlaces(regression.naive.r2)],
    Number.isFinite(rankIc) && ['Rank IC', threePlaces(rankIc), '0'],
    Number.isFinite(tradableRankIc) && ['Tradable rank IC', threePlaces(tradableRankIc), '0'],
  ].filter((row) => Array.isArray(row));
}

function testedSections({ forecast, folds, horizon, backtest, trading }: Summary): string[] {
  const outcomes = forecast.bySignal.map(({ signal, rows, meanReturn, upShare }) => [
    SIGNAL_MARKS[signal],
    whole(rows),
    signedPercent(meanReturn),
    wholePercent(upShare),
  ]);
  const { holding, atExposure, rebalanced } = trading.benchmarks;
  return [
    section(
      `Forecasts, ${trading.from} to ${trading.to}, in ${counted(folds.length, 'fold')}`,
      table(['', 'Model', 'No skill'], scoreRows(forecast)),
      table(['Signal', 'Count', `Next ${counted(horizon, 'bar')}`, 'Rose'], outcomes),
    ),
    section(
      'Backtest, after costs',
      accountsTable(backtest, [holding, atExposure, rebalanced]),
      costLines(trading.costs),
    ),
  ];
}

function runText({ record, folder }: Run): string {
  const { findings, leaks, signals, folds, trials, stocks } = record;
  const parts = [
    ...leaks.map((leak) => colors.red(`LEAKS THE FUTURE: ${leak}`)),
    section(
      `Verdict on ${plain(stocksInWords(stocks))}, ${spanInWords(stocks)}${allowingWords(trials)}`,
      verdictLines(findings),
    ),
    ...(folds.length > 0 ? testedSections(record) : []),
    ...(signals.length > 0
      ? [section('Latest signals, for the next bar', signalsTable(signals, record, SIGNALS_SHOWN))]
      : []),
    `Report: ${plain(join(folder, 'report.html'))}`,
  ];
  return parts.join('\n\n');
}

export function printRun(run: Run, json?: boolean): void {
  const { record, folder } = run;
  printDataWarnings(record.warnings, record.folds.length > 0 ? record.trading : undefined);
  record.notices.forEach(warn);
  if (json) printJson({ ...record, folder });
  else print(runText(run));
}
