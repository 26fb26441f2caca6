import { InputError } from '../input/input-error.ts';
import type { Bars } from '../market/market.ts';
import { type Output, type Series, skippingGaps, toColumn } from './columns.ts';
import { compiledApart, rehearsed } from './compiling.ts';
import { type Settings, settle } from './options.ts';

/** A pure function that gives a value, or several named ones, for each bar, from that bar and earlier ones. */
export interface Indicator<Input, Options, Result> {
  (input: Input, options?: Partial<Options>): Result;
  /** The columns of `Bars` that it reads. Absent where it takes one series. */
  readonly columns?: readonly (keyof Bars)[];
  readonly defaults: Readonly<Options>;
  /** How many bars pass before all of its lines have a value. */
  warmUp(options?: Partial<Options>): number;
}

interface Definition<Input, Options, Result> {
  readonly name: string;
  readonly defaults: Options;
  warmUp(options: Options): number;
  /** Gets checked options, and columns of one length with no missing value. */
  compute(input: Input, options: Options): Result;
}

function declarations<Options extends Settings>({ name, defaults, warmUp }: Definition<never, Options, unknown>) {
  return {
    defaults: Object.freeze(defaults),
    warmUp: (options?: Partial<Options>) => warmUp(settle(name, defaults, options)),
  };
}

export function seriesIndicator<Options extends Settings, Result extends Output>(
  definition: Definition<Float64Array, Options, Result>,
): Indicator<Series, Options, Result> {
  const { name, defaults } = definition;
  const compute = compiledApart(definition.compute);
  const formula = rehearsed(([values], options: Options) => compute(values, options));
  const indicator = (values: Series, options?: Partial<Options>) => {
    const settings = settle(name, defaults, options);
    return skippingGaps([toColumn(values, `${name}: the series`)], (complete) => formula(complete, settings));
  };
  return Object.assign(indicator, declarations(definition));
}

export function barsIndicator<Column extends keyof Bars, Options extends Settings, Result extends Output>(
  definition: Definition<Pick<Bars, Column>, Options, Result> & { readonly columns: readonly Column[] },
): Indicator<Readonly<Record<Column, Series>>, Options, Result> {
  const { name, columns, defaults } = definition;
  const compute = compiledApart(definition.compute);
  const formula = rehearsed((values, options: Options) => {
    const named = Object.fromEntries(columns.map((column, i) => [column, values[i]]));
    return compute(named as Pick<Bars, Column>, options);
  });
  const subject = `${name} takes { ${columns.join(', ')} }`;
  const indicator = (bars: Readonly<Record<Column, Series>>, options?: Partial<Options>) => {
    const settings = settle(name, defaults, options);
    const given = columns.map((column) => toColumn(bars?.[column], `${subject}: ${column}`));
    const lengths = given.map(({ length }) => length);
    if (lengths.some((length) => length !== lengths[0])) {
      throw new InputError(`${subject} of one length, not ${lengths.join(', ')}.`);
    }
    return skippingGaps(given, (complete) => formula(complete, settings));
  };
  return Object.assign(indicator, declarations(definition), { columns });
}
