import { inline } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import { parseIsoTime } from '../core/time.ts';
import { type ObservedRows, observe } from '../dataset/dataset.ts';
import type { Feature } from '../dataset/features/feature.ts';
import { featuresNamed } from '../dataset/features/feature-sets.ts';
import { firstCurrentDay, type LatestSignal, latestRows, signalsAt } from '../forecast/latest-signals.ts';
import type { SavedModel } from '../forecast/saved-model.ts';
import { SIGNAL_NAMES, type Signals } from '../forecast/signals.ts';
import { engineOn } from '../learn/engine.ts';
import type { Market } from '../market/market.ts';
import type { Plugins } from '../study/plugins.ts';
import type { Study } from '../study/schema.ts';
import { observeNewcomers } from './newcomers.ts';

export interface Forecasting {
  readonly study: Study;
  readonly model: SavedModel;
  readonly plugins?: Plugins;
}

/** The model's own columns, even where these prices would allow more features or fewer. */
function featuresOf({ study, model, plugins }: Forecasting, market: Market): Feature[] {
  const offered = featuresNamed(study.features, market, plugins?.features);
  return model.features.map((wanted) => {
    const feature = offered.find(({ name }) => name === wanted);
    if (feature) return feature;
    throw new InputError(
      `The model needs the feature "${wanted}", which the study's inputs no longer give. Restore them, or run the study again.`,
    );
  });
}

function latestSignals(model: SavedModel, observed: ObservedRows, wanted: ReadonlySet<string>) {
  const rows = latestRows(observed).filter((row) => wanted.has(observed.market.stocks[observed.stock[row]].symbol));
  return signalsAt(model, observed, rows, engineOn(inline));
}

/** The latest signals of the wanted stocks of a model's universe. */
export function universeSignals(by: Forecasting, universe: Market, wanted: ReadonlySet<string>) {
  return latestSignals(by.model, observe(universe, featuresOf(by, universe), firstCurrentDay(universe)), wanted);
}

/** The same for stocks from outside it. `market` holds them and the universe. */
export function newcomerSignals(by: Forecasting, market: Market, wanted: ReadonlySet<string>) {
  const observed = observeNewcomers(
    market,
    new Set(by.model.universe),
    featuresOf(by, market),
    firstCurrentDay(market),
  );
  return latestSignals(by.model, observed, wanted);
}

/** The signals of the last bar, as a strategy takes them. */
export function lastBarSignals({ stocks, calendar }: Market, signals: readonly LatestSignal[]): Signals {
  const lastDay = calendar.length - 1;
  const today = signals.filter(({ date }) => countBelow(calendar, parseIsoTime(date)) === lastDay);
  const bySymbol = new Map(today.map((signal) => [signal.symbol, signal]));
  const rows = stocks.flatMap(({ symbol }, stock) => {
    const signal = bySymbol.get(symbol);
    return signal ? { ...signal, stock } : [];
  });
  return {
    day: new Int32Array(rows.length).fill(lastDay),
    stock: Int32Array.from(rows, ({ stock }) => stock),
    signal: Int8Array.from(rows, ({ signal }) => SIGNAL_NAMES.indexOf(signal) - 1),
    score: Float64Array.from(rows, ({ score }) => score),
    ...(signals[0]?.expectedReturn === undefined
      ? { probabilities: Float64Array.from(rows.flatMap(({ pSell, pHold, pBuy }) => [pSell, pHold, pBuy])) }
      : { expectedReturn: Float64Array.from(rows, ({ expectedReturn = NaN }) => expectedReturn) }),
  };
}
