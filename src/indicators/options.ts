import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';

export type NumericOptions = Readonly<Record<string, number>>;

interface Rule {
  readonly wanted: string;
  accepts(value: number): boolean;
}

const MAX_PERIOD = 1_000_000;

const bars: Rule = {
  wanted: `a whole number of bars from 1 to ${MAX_PERIOD}`,
  accepts: (value) => Number.isInteger(value) && value >= 1 && value <= MAX_PERIOD,
};
const weight: Rule = { wanted: 'a number above 0 and at most 1', accepts: (value) => value > 0 && value <= 1 };
const positive: Rule = { wanted: 'a number above 0', accepts: (value) => value > 0 && value < Infinity };

/** An option means the same in every indicator. Those not listed here count bars. */
const rules: Record<string, Rule> = {
  alpha: weight,
  beta: weight,
  gamma: weight,
  step: weight,
  maxStep: weight,
  deviations: positive,
  multiplier: positive,
};

/** Checks an indicator's options and fills in its defaults. */
export function resolveOptions<Options extends NumericOptions>(
  name: string,
  defaults: Options,
  given: unknown,
): Options {
  if (given === undefined) return defaults;
  if (typeof given !== 'object' || given === null) {
    throw new InputError(`${name}: options go in an object, such as ${JSON.stringify(defaults)}.`);
  }
  const resolved: Record<string, number> = { ...defaults };
  const known = Object.keys(defaults);
  for (const [key, value] of Object.entries(given)) {
    if (!known.includes(key)) {
      const cure = known.length > 0 ? suggest(key, known) : 'It takes none.';
      throw new InputError(`${name}: unknown option "${key}". ${cure}`);
    }
    if (value === undefined) continue;
    const { wanted, accepts } = rules[key] ?? bars;
    if (typeof value !== 'number' || !accepts(value)) {
      throw new InputError(
        `${name}: ${key} must be ${wanted}, not ${typeof value === 'string' ? `"${value}"` : value}.`,
      );
    }
    resolved[key] = value;
  }
  if (resolved.fast >= resolved.slow) {
    throw new InputError(`${name}: fast (${resolved.fast}) must be fewer bars than slow (${resolved.slow}).`);
  }
  return resolved as Options;
}
