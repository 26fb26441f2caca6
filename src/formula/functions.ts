// The functions that a formula may call, besides the indicators.
import type { NumericOptions } from '../indicators/options.ts';
import { call, constant, type Expression, line } from './expression.ts';
import type { OperationName } from './operations.ts';

export const MAX_WINDOW = 10_000;

/** An argument that is the same number on every bar. */
export interface Option {
  readonly name: string;
  readonly default?: number;
  /** What it must be, if `value` is not that. */
  wanted(value: number): string | undefined;
}

export interface FormulaFunction {
  readonly name: string;
  readonly group: 'arithmetic' | 'conditions' | 'rolling' | 'across stocks' | 'indicators';
  readonly description: string;
  /** What Qlib, pandas, TA-Lib or Pine Script call it. */
  readonly aliases?: readonly string[];
  /** The names of its first arguments, which are series. One called `condition` must be one. */
  readonly inputs: readonly string[];
  /** What stands for the inputs when all are left out. */
  readonly defaultInputs?: readonly Expression[];
  readonly options?: readonly Option[];
  /** The names of its outputs, if it has several. */
  lines?(): readonly string[];
  /** Added to the error when it is called wrongly, for those who meant another function. */
  readonly hint?: string;
  build(inputs: readonly Expression[], options: NumericOptions, line?: string): Expression;
}

type Definition = Omit<FormulaFunction, 'name' | 'group'>;

const barCount = (name: string, min: number): Option => ({
  name,
  wanted: (value) =>
    Number.isInteger(value) && value >= min && value <= MAX_WINDOW
      ? undefined
      : `a whole number of bars from ${min} to ${MAX_WINDOW}`,
});
const PERIOD = barCount('period', 1);
/** A spread or a line takes two points. */
const FIT_PERIOD = barCount('period', 2);
const LAG: Option = { ...barCount('bars', 0), default: 1 };
const FRACTION: Option = {
  name: 'fraction',
  wanted: (value) => (value >= 0 && value <= 1 ? undefined : 'from 0 to 1'),
};

/** One operation, called as it is. */
const plain = (
  operation: OperationName,
  inputs: string,
  description: string,
  more?: Partial<Definition>,
): Definition => ({
  description,
  inputs: inputs.split(' '),
  build: (given, options) => call(operation, given, options),
  ...more,
});

/** One output of a rolling operation that has several. */
const part = (operation: OperationName, name: string, description: string, more?: Partial<Definition>): Definition => ({
  description,
  inputs: ['x'],
  options: [PERIOD],
  build: (inputs, options) => line(name, operation, inputs, options),
  ...more,
});

const lag = (x: Expression, bars: number) => (bars === 0 ? x : call('lag', [x], { bars }, x.isCondition));

function quantile(inputs: readonly Expression[], period: number, fraction: number): Expression {
  // Rounded, since 1 - 0.8 is not quite 0.2, and the two should share a pass.
  const tail = Number(Math.min(fraction, 1 - fraction).toFixed(15));
  return line(fraction > 0.5 ? 'upper' : 'lower', 'order', inputs, { period, tail });
}

const arithmetic: Record<string, Definition> = {
  abs: plain('abs', 'x', 'The size, without the sign'),
  sign: plain('sign', 'x', '-1, 0 or 1'),
  log: plain('log', 'x', 'The natural logarithm', { aliases: ['ln'] }),
  exp: plain('exp', 'x', 'e to the power of x'),
  sqrt: plain('sqrt', 'x', 'The square root'),
  round: plain('round', 'x', 'The nearest whole number, halves going up'),
  floor: plain('floor', 'x', 'Rounded down'),
  ceil: plain('ceil', 'x', 'Rounded up'),
  greatest: plain('greatest', 'x y', 'The larger of two values', { aliases: ['greater'] }),
  least: plain('least', 'x y', 'The smaller of two values', { aliases: ['less'] }),
  fillna: plain('fillna', 'x y', 'x, or y where x is unknown', {
    aliases: ['coalesce'],
    build: ([x, y]) => call('fillna', [x, y], {}, x.isCondition && y.isCondition),
  }),
  lag: {
    description: 'x as it was that many bars ago; also written x[bars]',
    aliases: ['shift', 'ref', 'delay'],
    inputs: ['x'],
    options: [LAG],
    hint: 'A formula cannot look ahead: 1 is the bar before.',
    build: ([x], { bars }) => lag(x, bars),
  },
  returns: {
    description: 'x / lag(x, bars) - 1, so that 0.05 is 5%',
    aliases: ['pctChange'],
    inputs: ['x'],
    options: [LAG],
    hint: 'A formula cannot look ahead: 1 is the return into this bar.',
    build: ([x], { bars }) => call('subtract', [call('divide', [x, lag(x, bars)]), constant(1)]),
  },
};

const conditions: Record<string, Definition> = {
  if: {
    description: 'x where the condition holds, and y where it does not; also written condition ? x : y',
    aliases: ['iif', 'where'],
    inputs: ['condition', 'x', 'y'],
    build: ([condition, x, y]) => call('choose', [condition, x, y], {}, x.isCondition && y.isCondition),
  },
  crossover: plain('crossover', 'x y', 'Whether x is above y, and was not on the bar before', {
    aliases: ['crossAbove', 'crossesAbove'],
  }),
  crossunder: plain('crossover', 'x y', 'Whether x is below y, and was not on the bar before', {
    aliases: ['crossBelow', 'crossesBelow'],
    build: ([x, y]) => call('crossover', [y, x]),
  }),
  any: {
    description: 'Whether the condition held on any of the last bars',
    inputs: ['condition'],
    options: [PERIOD],
    build: (inputs, options) => call('less', [constant(0), call('sum', inputs, options)]),
  },
  all: {
    description: 'Whether the condition held on all of the last bars',
    inputs: ['condition'],
    options: [PERIOD],
    build: (inputs, options) => call('equal', [constant(options.period), call('sum', inputs, options)]),
  },
  barsSince: plain('barsSince', 'condition', 'Bars since the condition last held: 0 while it does'),
};

const rolling: Record<string, Definition> = {
  sum: plain('sum', 'x', 'The total; of a condition, how often it held', { options: [PERIOD], aliases: ['tsSum'] }),
  mean: part('moments', 'means', 'The mean', { aliases: ['average', 'avg', 'tsMean'] }),
  std: part('moments', 'stds', 'The sample standard deviation', {
    options: [FIT_PERIOD],
    aliases: ['stdev', 'stddev'],
  }),
  max: part('max', 'value', 'The highest value', {
    aliases: ['highest', 'tsMax'],
    hint: 'For the larger of two values, write greatest(x, y).',
  }),
  min: part('min', 'value', 'The lowest value', {
    aliases: ['lowest', 'tsMin'],
    hint: 'For the smaller of two values, write least(x, y).',
  }),
  argmax: part(
    'max',
    'position',
    'Where the highest value first stands, from 1 for the oldest bar to period for this one',
    {
      aliases: ['idxMax', 'tsArgmax'],
    },
  ),
  argmin: part('min', 'position', 'The same for the lowest value', { aliases: ['idxMin', 'tsArgmin'] }),
  median: {
    description: 'The middle value',
    inputs: ['x'],
    options: [PERIOD],
    build: (inputs, { period }) => quantile(inputs, period, 0.5),
  },
  quantile: {
    description: 'The value that this fraction of the window lies below, interpolated linearly',
    inputs: ['x'],
    options: [PERIOD, FRACTION],
    build: (inputs, { period, fraction }) => quantile(inputs, period, fraction),
  },
  rank: {
    description: "This bar's rank among the last bars, from 1 / period for the lowest to 1 for the highest",
    aliases: ['tsRank'],
    inputs: ['x'],
    options: [PERIOD],
    hint: 'For a rank across stocks, write csRank(x).',
    // Any tail gives the rank. With this one it shares a pass with Alpha158's quantiles.
    build: (inputs, { period }) => line('rank', 'order', inputs, { period, tail: 0.2 }),
  },
  corr: plain('correlation', 'x y', "Pearson's correlation", {
    options: [FIT_PERIOD],
    aliases: ['correlation', 'correl'],
  }),
  cov: plain('covariance', 'x y', 'The sample covariance', { options: [FIT_PERIOD], aliases: ['covariance'] }),
  slope: part('regression', 'slope', 'The rise per bar of the least-squares line', { options: [FIT_PERIOD] }),
  rSquared: part('regression', 'rSquared', 'The fraction of the variance that the line explains', {
    options: [FIT_PERIOD],
    aliases: ['rsquare'],
  }),
  residual: part('regression', 'residual', "This bar's distance above the line", {
    options: [FIT_PERIOD],
    aliases: ['resi'],
  }),
};

const acrossStocks: Record<string, Definition> = {
  csRank: plain(
    'csRank',
    'x',
    "The cross-sectional rank among that bar's stocks, from 0 to 1; the top tenth is above 0.9",
  ),
  csMean: plain('csMean', 'x', "The cross-sectional mean over that bar's stocks"),
};

const inGroup = (group: FormulaFunction['group'], definitions: Record<string, Definition>) =>
  Object.entries(definitions).map(([name, definition]): FormulaFunction => ({ name, group, ...definition }));

export const BASIC_FUNCTIONS: readonly FormulaFunction[] = [
  ...inGroup('arithmetic', arithmetic),
  ...inGroup('conditions', conditions),
  ...inGroup('rolling', rolling),
  ...inGroup('across stocks', acrossStocks),
];
