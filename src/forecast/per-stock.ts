// One model for each stock, in place of one for all.

import { atMost } from '../core/numeric/random.ts';
import { median } from '../core/numeric/statistics.ts';
import type { Forecast, Forecaster } from './forecaster.ts';
import { pickObservations, type StockObservations } from './observations.ts';

const MIN_OWN_ROWS = 60;

function rowsBySymbol({ stock, market }: StockObservations, rows: Iterable<number>): [string, Int32Array][] {
  const groups = market.stocks.map((): number[] => []);
  for (const row of rows) groups[stock[row]].push(row);
  return groups.flatMap((group, i) => (group.length > 0 ? [[market.stocks[i].symbol, Int32Array.from(group)]] : []));
}

/** A stock that is too new for a model of its own shares one, fitted on one stock's worth of everyone's rows. */
export async function fitEachStock(
  data: StockObservations,
  rows: Int32Array,
  seed: number,
  fit: (rows: Int32Array) => Promise<Forecaster>,
): Promise<Forecaster> {
  const groups = rowsBySymbol(data, rows);
  const longest = Math.max(...groups.map(([, own]) => own.length));
  const shared = await fit(atMost(longest, rows, seed));
  const able = groups.filter(([, own]) => own.length >= MIN_OWN_ROWS);
  const byStock = await Promise.all(able.map(async ([symbol, own]) => ({ symbol, forecaster: await fit(own) })));
  const thresholds = [shared, ...byStock.map(({ forecaster }) => forecaster)].map(({ threshold }) => threshold);
  return { ...shared, threshold: median(thresholds), byStock };
}

export async function forecastEachStock(
  { byStock = [], ...shared }: Forecaster,
  rows: StockObservations,
  forecast: (forecaster: Forecaster, rows: StockObservations) => Promise<Forecast>,
): Promise<Forecast> {
  const { rowCount } = rows.x;
  const width = Math.max(1, shared.model.classCount);
  const outputs = new Float64Array(rowCount * width);
  const calls = new Float64Array(rowCount);
  const score = new Float64Array(rowCount);
  for (const [symbol, own] of rowsBySymbol(rows, rows.stock.keys())) {
    const forecaster = byStock.find((known) => known.symbol === symbol)?.forecaster ?? shared;
    const made = await forecast(forecaster, pickObservations(rows, own));
    own.forEach((row, i) => {
      outputs.set(made.outputs.subarray(i * width, (i + 1) * width), row * width);
      calls[row] = made.calls[i];
      score[row] = made.score[i];
    });
  }
  return { outputs, calls, score };
}
