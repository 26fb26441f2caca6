import { type NumberReading, readNumber, writeNumber } from '../core/read-number.ts';
import { capitalised } from '../core/words.ts';
import type { JsonSchema, Options } from './api-types.ts';

/** Where an option's own name would not do as a label. */
const TITLES: Readonly<Record<string, string>> = {
  label: 'Forecast',
  costBps: 'Flat cost, basis points',
  spreadBps: 'Spread, basis points',
  decimal: 'Decimal mark',
  validation: 'Testing',
  minLeaf: 'Fewest rows in a leaf',
  maxDepth: 'Greatest depth',
  signals: 'Signals or scores',
  series: 'Tickers of other markets',
  space: 'What to try',
  mask: 'Search the features too',
  quadraticRows: 'Rows for slow learners',
};

export const titleOf = (name: string) =>
  TITLES[name] ?? capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

export function resolved(schema: JsonSchema, root: JsonSchema): JsonSchema {
  const { $ref, ...own } = schema;
  const keys = own.propertyNames?.enum;
  if (keys)
    return {
      ...own,
      properties: Object.fromEntries(
        keys.map((key) => [key, { description: 'The header of this column, if it is not recognised.' }]),
      ),
    };
  return $ref ? { ...resolved(root.$defs?.[$ref.split('/').at(-1) as string] ?? {}, root), ...own } : schema;
}

export const kindOf = (variant: JsonSchema) => variant.properties?.kind?.const as string;

/** The variants of a choice such as the learner, less those that need a plugin. */
export const variantsOf = ({ oneOf = [] }: JsonSchema) =>
  oneOf.filter((variant) => kindOf(variant) && kindOf(variant) !== 'custom');

export function defaultKind(schema: JsonSchema): string | undefined {
  const named = (schema.default as Options | undefined)?.kind;
  return (named ?? variantsOf(schema).find((variant) => variant.properties?.kind.default)?.properties?.kind.default) as
    | string
    | undefined;
}

const alternatives = (schema: JsonSchema): JsonSchema[] => schema.anyOf?.flatMap(alternatives) ?? [schema];
const isNumeric = ({ type }: JsonSchema) => type === 'number' || type === 'integer';

export const takesDate = (schema: JsonSchema) => alternatives(schema).some(({ format }) => format === 'date');

/** The number that an option takes, if it takes one. */
export function quantityOf(schema: JsonSchema): JsonSchema | undefined {
  const numbers = alternatives(schema).filter(isNumeric);
  return numbers.length > 1 ? { type: 'number' } : numbers[0];
}

/** The reading of text that can only be meant as a number. */
export function numberReading(typed: string, schema: JsonSchema): NumberReading | undefined {
  const quantity = quantityOf(schema);
  const text = typed.trim();
  const others = alternatives(schema).filter((option) => !isNumeric(option));
  const mayBeOther = others.length > 0 && /^[\p{L}[{]/u.test(text);
  if (!quantity || text === '' || mayBeOther) return undefined;
  const reading = readNumber(text, quantity);
  const takesAnyText = others.some((option) => option.type === 'string' && !option.enum && !option.const);
  return takesAnyText && reading.value !== Number(text) ? undefined : reading;
}

/** What was typed, as its option's type. What does not fit stays text, for the study's schema to refuse. */
export function readTyped(typed: string, schema: JsonSchema): unknown {
  const text = typed.trim();
  if (text === '') return undefined;
  const reading = numberReading(text, schema);
  if (reading) return reading.value ?? text;
  if (/^[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  const options = alternatives(schema);
  const word = options.find((option) => option.const === text.toLowerCase())?.const;
  const list = options.find(({ type }) => type === 'array');
  return word ?? (list ? text.split(',').flatMap((item) => readTyped(item, list.items ?? {}) ?? []) : text);
}

export function asTyped(value: unknown, schema: JsonSchema = {}): string {
  if (typeof value === 'number') return writeNumber(value, quantityOf(schema) ?? {});
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return value.join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

/** The schema of one of a section's options, in the unit that the others give it. */
export function optionIn(section: JsonSchema, options: Options | undefined, name: string): JsonSchema {
  const schema = section.properties?.[name] ?? {};
  const unit = schema.unitSetBy && options?.[schema.unitSetBy];
  return unit && unit !== schema.unit ? { ...schema, unit: 'multiple' } : schema;
}

/** The schema and the value at a path into a config. */
export function optionAt(root: JsonSchema, config: unknown, path: readonly string[]) {
  return path.reduce(
    ({ schema, value }, name) => {
      const options = value as Options | undefined;
      const kind = options?.kind ?? defaultKind(schema);
      const section = variantsOf(schema).find((variant) => kindOf(variant) === kind) ?? schema;
      return { schema: resolved(optionIn(section, options, name), root), value: options?.[name] };
    },
    { schema: root, value: config },
  );
}

/** As `withOption`. What was typed into options whose unit that changes is read again, so 5% never becomes 0.05 ATRs. */
export function withTypedOption(section: JsonSchema, options: Options | undefined, name: string, value: unknown) {
  let changed = withOption(options, name, value);
  for (const [other, { unitSetBy }] of Object.entries(section.properties ?? {})) {
    if (unitSetBy !== name) continue;
    const typed = asTyped(options?.[other], optionIn(section, options, other));
    changed = withOption(changed, other, readTyped(typed, optionIn(section, changed, other)));
  }
  return changed;
}

const isSection = (value: unknown): value is Options => value?.constructor === Object;
export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The settings of `to`, with whatever the user had changed from those of `from`. */
export function withChangesKept(current: unknown, from: unknown, to: unknown): unknown {
  if (current === undefined || isSame(current, from)) return to;
  const [before, after] = [from, to].map((part) => (isSection(part) ? part : {}));
  if (!isSection(current) || (current.kind !== undefined && current.kind !== after.kind)) return current;
  return Object.keys({ ...after, ...current }).reduce<Options | undefined>(
    (kept, name) => withOption(kept, name, withChangesKept(current[name], before[name], after[name])),
    undefined,
  );
}

/** The options with one changed. What is undefined is left out, and so is a section with nothing in it. */
export function withOption(options: Options | undefined, name: string, value: unknown): Options | undefined {
  const entries = Object.entries({ ...options, [name]: value }).filter(([, kept]) => kept !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
