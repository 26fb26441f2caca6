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

/** What was typed, as its option's type. What does not fit stays text, for the study's schema to refuse with its reason. */
export function readTyped(typed: string, schema: JsonSchema): unknown {
  const text = typed.trim();
  if (text === '') return undefined;
  const options = alternatives(schema);
  const number = text.endsWith('%') ? Number(`${text.slice(0, -1).trim()}e-2`) : Number(text);
  if (options.some(isNumeric) && Number.isFinite(number)) return number;
  if (/^[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  const list = options.find(({ type }) => type === 'array');
  return list ? text.split(',').flatMap((item) => readTyped(item, list.items ?? {}) ?? []) : text;
}

export function asTyped(value: unknown): string {
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return value.join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

/** The options with one changed. What is undefined is left out, and so is a section with nothing in it. */
export function withOption(options: Options | undefined, name: string, value: unknown): Options | undefined {
  const entries = Object.entries({ ...options, [name]: value }).filter(([, kept]) => kept !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
