// What a checked formula is made of, and all that the evaluator can run. No operation reads a later bar.

import { lagged } from '../core/numeric/columns.ts';
import type { Allocate, Output } from '../indicators/columns.ts';
import type { Indicator } from '../indicators/indicator.ts';
import type { NumericOptions } from '../indicators/options.ts';
import * as registry from '../indicators/registry.ts';
import { rollingMeanAndStd, rollingSum } from '../indicators/rolling.ts';
import type { Stock } from '../market/market.ts';
import type { CrossSection } from './cross-section.ts';
import { ARITHMETIC, type ElementwiseKernel, LOGIC } from './elementwise.ts';
import { barsSince, rollingCovariance, rollingExtreme, rollingOrder, rollingRegression } from './windows.ts';

type SeriesKernel = (inputs: readonly Float64Array[], options: NumericOptions, allocate: Allocate) => Output;

export type Operation = { warmUp?(options: NumericOptions): number } & (
  | { readonly kind: 'elementwise'; readonly compute: ElementwiseKernel }
  | { readonly kind: 'time-series'; readonly compute: SeriesKernel }
  | { readonly kind: 'cross-section'; compute(section: CrossSection, stock: Stock, values: Float64Array): Float64Array }
);

export type AnyIndicator = Indicator<unknown, NumericOptions, Output>;

export const INDICATORS = registry as Readonly<Record<keyof typeof registry, AnyIndicator>>;

const rolling = (compute: SeriesKernel): Operation => ({
  kind: 'time-series',
  warmUp: ({ period }) => period - 1,
  compute,
});

function ofIndicator(indicator: AnyIndicator): Operation {
  const { columns, warmUp } = indicator;
  const inputOf = (inputs: readonly Float64Array[]) =>
    columns ? Object.fromEntries(columns.map((column, i) => [column, inputs[i]])) : inputs[0];
  return { kind: 'time-series', warmUp, compute: (inputs, options) => indicator(inputOf(inputs), options) };
}

const elementwise = (compute: ElementwiseKernel): Operation => ({ kind: 'elementwise', compute });

const operationsOf = <Name extends string, Item>(items: Record<Name, Item>, make: (item: Item) => Operation) =>
  Object.fromEntries(Object.entries<Item>(items).map(([name, item]) => [name, make(item)])) as Record<Name, Operation>;

const operations = {
  ...operationsOf({ ...ARITHMETIC, ...LOGIC }, elementwise),
  ...operationsOf(INDICATORS, ofIndicator),
  crossover: { ...elementwise(LOGIC.crossover), warmUp: () => 1 },
  lag: { kind: 'time-series', warmUp: ({ bars }) => bars, compute: ([x], { bars }) => lagged(x, bars) },
  barsSince: { kind: 'time-series', compute: ([condition]) => barsSince(condition) },
  sum: rolling(([x], { period }, allocate) => rollingSum(x, period, allocate)),
  moments: rolling(([x], { period }, allocate) => rollingMeanAndStd(x, period, 1, allocate)),
  max: rolling(([x], { period }, allocate) => rollingExtreme(x, period, 1, allocate)),
  min: rolling(([x], { period }, allocate) => rollingExtreme(x, period, -1, allocate)),
  order: rolling(([x], { period, tail }, allocate) => rollingOrder(x, period, tail, allocate)),
  regression: rolling(([x], { period }, allocate) => rollingRegression(x, period, allocate)),
  correlation: rolling(([x, y], { period }, allocate) => rollingCovariance(x, y, period, true, allocate)),
  covariance: rolling(([x, y], { period }, allocate) => rollingCovariance(x, y, period, false, allocate)),
  csRank: { kind: 'cross-section', compute: (section, stock, values) => section.rank(stock, values) },
  csMean: { kind: 'cross-section', compute: (section, stock) => section.mean(stock) },
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof operations;

export const OPERATIONS: Readonly<Record<OperationName, Operation>> = operations;
