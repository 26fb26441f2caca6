import { InputError } from '../core/input-error.ts';
import type { Bars, Stock } from '../market/market.ts';
import { neverInlined, type Output, type Series, skippingGaps, toColumn } from './columns.ts';
import { type NumericOptions, resolveOptions } from './options.ts';

type TimedBars = Bars & Pick<Stock, 'time'>;

/** A pure function that gives a value, or several named ones, for each bar, from that bar and earlier ones. */
export interface Indicator<Input, Options, Result> {
  (input: Input, options?: Partial<Options>): Result;
  /** The columns of a stock that it reads. Absent where it takes one series. */
  readonly columns?: readonly (keyof TimedBars)[];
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

function metadata<Options extends NumericOptions>({ name, defaults, warmUp }: Definition<never, Options, unknown>) {
  return {
    defaults: Object.freeze(defaults),
    warmUp: (options?: Partial<Options>) => warmUp(resolveOptions(name, defaults, options)),
  };
}

export function seriesIndicator<Options extends NumericOptions, Result extends Output>(
  definition: Definition<Float64Array, Options, Result>,
): Indicator<Series, Options, Result> {
  const { name, defaults } = definition;
  const compute = neverInlined(definition.compute);
  const indicator = (values: Series, options?: Partial<Options>) => {
    const resolved = resolveOptions(name, defaults, options);
    return skippingGaps([toColumn(values, `${name}: the series`)], ([complete]) => compute(complete, resolved));
  };
  return Object.assign(indicator, metadata(definition));
}

export function barsIndicator<Column extends keyof TimedBars, Options extends NumericOptions, Result extends Output>(
  definition: Definition<Pick<TimedBars, Column>, Options, Result> & { readonly columns: readonly Column[] },
): Indicator<Readonly<Record<Column, Series>>, Options, Result> {
  const { name, columns, defaults } = definition;
  const compute = neverInlined(definition.compute);
  const byName = (values: readonly Float64Array[]) =>
    Object.fromEntries(columns.map((column, i) => [column, values[i]])) as Pick<TimedBars, Column>;
  const subject = `${name} takes { ${columns.join(', ')} }`;
  const indicator = (bars: Readonly<Record<Column, Series>>, options?: Partial<Options>) => {
    const resolved = resolveOptions(name, defaults, options);
    const given = columns.map((column) => toColumn(bars?.[column], `${subject}: ${column}`));
    const lengths = given.map(({ length }) => length);
    if (lengths.some((length) => length !== lengths[0])) {
      throw new InputError(`${subject} of one length, not ${lengths.join(', ')}.`);
    }
    return skippingGaps(given, (complete) => compute(byName(complete), resolved));
  };
  return Object.assign(indicator, metadata(definition), { columns });
}
