// Every function by name: the basic ones, and each indicator of the registry.
import { barColumn, call, line } from './expression.ts';
import { BASIC_FUNCTIONS, type FormulaFunction, MAX_WINDOW } from './functions.ts';
import { INDICATORS } from './operations.ts';

type IndicatorName = keyof typeof INDICATORS;

/** A description, then any names that TA-Lib or pandas-ta use. The type asks for a line for each indicator. */
const INDICATOR_NOTES: Readonly<Record<IndicatorName, readonly [string, ...string[]]>> = {
  accumulationDistribution: ["Chaikin's accumulation/distribution line", 'ad'],
  adx: ['Average directional index: the strength of the trend, from 0 to 100'],
  aroon: ['How recent the highest high and the lowest low are, from 0 to 100'],
  aroonCrossover: ['1 where Aroon up takes the lead, -1 where Aroon down does, else 0'],
  atr: ['Average true range'],
  autocorrelation: ['Lag-1 autocorrelation'],
  bollinger: ['Bollinger bands', 'bbands', 'bb'],
  cci: ['Commodity channel index'],
  cfo: ["Chande's forecast oscillator"],
  change: ['x minus its value that many bars ago', 'diff', 'delta', 'mom'],
  cmf: ['Chaikin money flow, from -1 to 1'],
  dmi: ['The directional lines +DI and -DI'],
  donchian: ['Donchian channel, which takes in this bar'],
  ema: ['Exponential moving average'],
  exponentialSmoothing: ['Simple exponential smoothing'],
  fittedSmoothing: ['Exponential smoothing with the alpha that has forecast best so far'],
  fwma: ['Moving average with Fibonacci weights'],
  hma: ['Hull moving average'],
  holt: ["Holt's linear smoothing"],
  holtWinters: ['Additive Holt-Winters smoothing'],
  ichimoku: ["Ichimoku's lines, and its cloud as drawn at this bar"],
  keltner: ['Keltner channels', 'kc'],
  lsma: ['Least-squares moving average', 'linearreg', 'linreg'],
  macd: ['Moving average convergence/divergence'],
  mfi: ['Money flow index, from 0 to 100'],
  obv: ['On-balance volume'],
  parabolicSar: ['Parabolic stop and reverse', 'sar', 'psar'],
  rateOfChange: ['The return in percent, so that 5 is 5%', 'roc'],
  rsi: ['Relative strength index, from 0 to 100'],
  rvgi: ['Relative vigor index, from -1 to 1'],
  rvi: ['Relative volatility index, from 0 to 100'],
  sessionVwap: ['Volume-weighted average price since the first bar of the date'],
  sma: ['Simple moving average', 'ma'],
  stc: ['Schaff trend cycle, from 0 to 100'],
  stochastic: ['Stochastic oscillator, from 0 to 100', 'stoch'],
  stochasticRsi: ['Stochastic oscillator of the RSI, from 0 to 100', 'stochRsi'],
  supertrend: ['A trailing stop by the average true range; direction is 1 in a rise and -1 in a fall'],
  tsi: ['True strength index, from -100 to 100'],
  vwap: ['Volume-weighted average price of the last bars'],
  vwma: ['Volume-weighted moving average of the close'],
  williamsR: ['Williams %R, from -100 to 0', 'willr'],
  wma: ['Linearly weighted moving average'],
  zScore: ['Distance from the mean, in population standard deviations'],
};

/** An indicator checks its own options; a formula only sets a lower ceiling. */
const withinLimit = (value: number) => (value > MAX_WINDOW ? `at most ${MAX_WINDOW}` : undefined);

function indicatorFunction(name: IndicatorName): FormulaFunction {
  const indicator = INDICATORS[name];
  const { columns, defaults } = indicator;
  const [description, ...aliases] = INDICATOR_NOTES[name];
  const priceColumns = columns?.filter((column) => column !== 'time');
  return {
    name,
    group: 'indicators',
    description,
    aliases,
    inputs: priceColumns ?? ['x'],
    defaultInputs: (priceColumns ?? ['close']).map(barColumn),
    options: Object.entries(defaults).map(([name, value]) => ({ name, default: value, wanted: withinLimit })),
    lines: () => Object.keys(indicator(columns ? Object.fromEntries(columns.map((column) => [column, []])) : [])),
    hint: priceColumns && `It reads ${priceColumns.join(', ')} by itself.`,
    build(given, options, lineName) {
      const inputs = columns?.includes('time') ? given.toSpliced(columns.indexOf('time'), 0, barColumn('time')) : given;
      return lineName ? line(lineName, name, inputs, options) : call(name, inputs, options);
    },
  };
}

const FUNCTIONS = [...BASIC_FUNCTIONS, ...(Object.keys(INDICATOR_NOTES) as IndicatorName[]).map(indicatorFunction)];

export const FUNCTION_NAMES = FUNCTIONS.map(({ name }) => name);

/** Letter case and underscores do not matter in a built-in name, so `williams_r` is `williamsR`. */
export const nameKey = (name: string) => name.toLowerCase().replaceAll('_', '');

const byName = new Map(
  FUNCTIONS.flatMap((entry) => [entry.name, ...(entry.aliases ?? [])].map((name) => [nameKey(name), entry] as const)),
);

export const functionNamed = (name: string) => byName.get(nameKey(name));

/** Such as `bollinger(x, period = 20, deviations = 2)`. An indicator of bars shows no inputs, since it needs none. */
export function signatureOf({ name, inputs, defaultInputs = [], options = [] }: FormulaFunction): string {
  const shown = options.map((option) =>
    option.default === undefined ? option.name : `${option.name} = ${option.default}`,
  );
  return `${name}(${[...(defaultInputs.length > 1 ? [] : inputs), ...shown].join(', ')})`;
}

export interface FunctionDescription extends Pick<FormulaFunction, 'name' | 'group' | 'description'> {
  readonly signature: string;
  readonly aliases: readonly string[];
  /** The names of its outputs, as in `macd(close).signal`; empty if it has only one. */
  readonly lines: readonly string[];
}

/** Every function that a formula may call, for a manual or a form. */
export function formulaFunctions(): FunctionDescription[] {
  return FUNCTIONS.map((entry) => {
    const { name, group, description, aliases = [], lines } = entry;
    return { name, group, signature: signatureOf(entry), description, aliases, lines: lines?.() ?? [] };
  });
}
