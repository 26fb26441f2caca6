// A result as plain records, CSV, JSON or a page, each with one call.

import type { Backtest } from '../backtest/backtest.ts';
import type { Order, TargetWeight, Trade } from '../backtest/types.ts';
import { type Cell, csvLine } from '../core/csv.ts';
import { InputError } from '../core/input-error.ts';
import { jsonWithLists } from '../core/json.ts';
import { suggest } from '../core/words.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import type { RangeForecasts } from '../forecast/range/forecast-ranges.ts';
import type { Range } from '../forecast/range/predict.ts';
import { documentHtml, studyHtml } from '../io/reports/report-files.ts';
import * as records from '../io/results/records.ts';
import { equityCsv, featuresCsv, predictionsCsv, tradesCsv, weightsCsv } from '../io/results/row-files.ts';
import { runRecordOf, runSignalsCsv } from '../io/results/run-folder.ts';
import {
  backtestDocument,
  crossValidationDocument,
  featuresDocument,
  rangesDocument,
} from '../report/library-documents.ts';
import type { FeatureTable } from '../study/feature-table.ts';
import type { StudyResult } from '../study/run-study.ts';
import type { CrossValidation } from '../validation/cross-validate.ts';

export type ConvertibleResult = StudyResult | Backtest | FeatureTable | RangeForecasts | CrossValidation;

export interface BacktestTables {
  readonly equity: records.EquityRecord;
  readonly trades: Trade;
  readonly orders: Order;
  readonly weights: TargetWeight;
}

/** The tables of a result, each with the type of its records. `main` is the one that is given by default. */
export type TablesOf<Result> = Result extends StudyResult
  ? BacktestTables & Record<'main' | 'predictions', records.PredictionRecord> & { signals: LatestSignal }
  : Result extends Backtest
    ? BacktestTables & { main: records.EquityRecord }
    : Result extends FeatureTable
      ? Record<'main' | 'features', records.FeatureRecord>
      : Result extends CrossValidation<infer Label>
        ? Record<'main' | 'predictions', records.TestedRecord<Label>> & {
            folds: records.FoldRecord;
            importances: CrossValidation['importances'][number];
          }
        : Record<'main' | 'ranges', records.StockDate & Range>;

interface Table {
  records(): readonly object[];
  /** For a table that a command writes too. Default: a column for each field of the records. */
  csv?(): string | Iterable<string> | undefined;
}

interface Forms {
  /** The main one first. */
  readonly tables: Readonly<Record<string, Table>>;
  json(): object;
  page(): Promise<string>;
}

const backtestTables = (result: Backtest): Forms['tables'] => ({
  equity: { records: () => records.equityRecords(result.curves), csv: () => equityCsv(result.curves) },
  trades: { records: () => result.trades, csv: () => tradesCsv(result.trades) },
  orders: { records: () => result.orders },
  weights: { records: () => result.weights, csv: () => weightsCsv(result.weights) },
});

const studyForms = (result: StudyResult): Forms => ({
  tables: {
    predictions: { records: () => records.predictionRecords(result), csv: () => predictionsCsv(result) },
    signals: { records: () => result.summary.signals, csv: () => runSignalsCsv(result.summary) },
    ...backtestTables(result.backtest),
  },
  json: () => ({
    ...result.summary,
    study: result.study,
    equity: records.equityRecords(result.backtest.curves),
    trades: result.backtest.trades,
  }),
  page: () => studyHtml(result, runRecordOf(result)),
});

const backtestForms = (result: Backtest): Forms => ({
  tables: backtestTables(result),
  json: () => ({ ...result, curves: undefined, equity: records.equityRecords(result.curves) }),
  page: () => documentHtml(backtestDocument(result)),
});

const featureForms = (result: FeatureTable): Forms => ({
  tables: { features: { records: () => records.featureRecords(result), csv: () => featuresCsv(result) } },
  json: () => ({ names: result.names, notices: result.notices, features: records.featureRecords(result) }),
  page: () => documentHtml(featuresDocument(result)),
});

const rangeForms = (result: RangeForecasts): Forms => ({
  tables: { ranges: { records: () => records.rangeRecords(result) } },
  json: () => ({ horizon: result.horizon, ranges: records.rangeRecords(result) }),
  page: () => documentHtml(rangesDocument(result)),
});

function crossValidationForms(result: CrossValidation): Forms {
  const { learner, scores, folds, leaks, classes, importances } = result;
  return {
    tables: {
      predictions: { records: () => records.testedRecords(result) },
      folds: { records: () => records.foldRecords(result) },
      importances: { records: () => importances },
    },
    json: () => ({ learner, scores, folds, leaks, classes, importances, predictions: records.testedRecords(result) }),
    page: () => documentHtml(crossValidationDocument(result)),
  };
}

/** Each kind of result, by a field that it alone has. */
const FORMS = {
  dataset: studyForms,
  curves: backtestForms,
  names: featureForms,
  q05: rangeForms,
  truth: crossValidationForms,
};

function findForms(name: string, result: unknown): Forms | undefined {
  if (result instanceof Promise) throw new InputError(`${name} got a promise. Put await before the call that made it.`);
  const [, formsOf] = Object.entries(FORMS).find(([field]) => field in Object(result)) ?? [];
  return formsOf?.(result as never);
}

function formsOf(name: string, result: unknown): Forms {
  const forms = findForms(name, result);
  if (forms) return forms;
  throw new InputError(
    `${name} takes the whole result of runStudy, run, backtest, featureTable, forecastRanges or crossValidate.`,
  );
}

function tableOf(name: string, result: unknown, table = 'main'): Table {
  const { tables } = formsOf(name, result);
  if (table === 'main') return Object.values(tables)[0];
  if (Object.hasOwn(tables, table)) return tables[table];
  throw new InputError(`${name}: this result has no table "${table}". ${suggest(String(table), Object.keys(tables))}`);
}

/**
 * One of a result's tables as an array of plain objects. Default: its main one, such as a study's predictions.
 *
 * @example
 * const study = await runStudy(buildMarket(simulatePrices({ stocks: 2, bars: 300 })));
 * console.table(toRecords(study).slice(-3));
 * console.log(toRecords(study, 'equity').at(-1)?.equity);
 */
export function toRecords<Result extends ConvertibleResult, Name extends keyof TablesOf<Result> = 'main'>(
  result: Result,
  table?: Name,
): TablesOf<Result>[Name][] {
  return [...tableOf('toRecords', result, table as string).records()] as TablesOf<Result>[Name][];
}

function recordsCsv(rows: readonly object[]): string {
  const fields = new Set<string>();
  for (const row of rows) for (const field in row) fields.add(field);
  // A class's label keeps its own letters.
  const titleOf = (field: string) =>
    field.startsWith('p_') ? field : field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const cellOf = (value: Cell | boolean) => (typeof value === 'boolean' ? String(value) : value);
  const lines = rows.map((row) => csvLine(Array.from(fields, (field) => cellOf(row[field as keyof object]))));
  return rows.length === 0 ? '' : csvLine(Array.from(fields, titleOf)) + lines.join('');
}

/**
 * One of a result's tables as CSV, the same as any file of it that a command writes.
 *
 * @example
 * const ranges = forecastRanges(buildMarket(simulatePrices({ stocks: 1, bars: 25 })));
 * console.log(toCsv(ranges));
 */
export function toCsv<Result extends ConvertibleResult>(result: Result, table?: keyof TablesOf<Result>): string {
  const { records, csv } = tableOf('toCsv', result, table as string);
  const text = csv?.() ?? recordsCsv(records());
  return typeof text === 'string' ? text : [...text].join('');
}

/**
 * Any result as JSON, with ISO dates, lists for typed arrays, and null for a figure that does not exist.
 *
 * @example
 * const study = await runStudy(buildMarket(simulatePrices({ stocks: 2, bars: 300 })));
 * console.log(JSON.parse(toJson(study)).verdict);
 */
export function toJson(result: object): string {
  return jsonWithLists(findForms('toJson', result)?.json() ?? result);
}

/**
 * A result as the text of one HTML page that works offline.
 *
 * @example
 * const study = await runStudy(buildMarket(simulatePrices({ stocks: 2, bars: 300 })));
 * const page = await toReport(study); // Save it as report.html.
 * console.log(page.length);
 */
export async function toReport(result: ConvertibleResult): Promise<string> {
  return formsOf('toReport', result).page();
}
