// What `tune` is to try: options of the study, each with a list or a range.

import type { JsonSchema, Options } from '../../../report/api-types.ts';
import {
  defaultKind,
  kindOf,
  numberReading,
  optionAt,
  quantityOf,
  titleOf,
  variantsOf,
} from '../../../report/option-schema.ts';

const SECTIONS = ['label', 'learner', 'scorer', 'signal', 'trading.strategy', 'trading.sizing', 'trading.stops'];
const RANGE = /^(.+?)\.\.(.+?)(\s*:\s*log)?$/;

export const nameOf = (path: string) => path.split('.').slice(-2).map(titleOf).join(': ');

/** The options of this study that take a number or one of a few words. */
export function tunablePaths(root: JsonSchema, study: Options): string[] {
  return SECTIONS.flatMap((section) => {
    const { schema, value } = optionAt(root, study, section.split('.'));
    const kind = typeof value === 'string' ? value : ((value as Options | undefined)?.kind ?? defaultKind(schema));
    const { properties = {} } = variantsOf(schema).find((variant) => kindOf(variant) === kind) ?? schema;
    return Object.entries(properties)
      .filter(([name, option]) => !['seed', 'task'].includes(name) && (option.enum || quantityOf(option)))
      .map(([name]) => `${section}.${name}`);
  });
}

/** A list or a range with each number read in its option's unit, so that 5% is 0.05. */
export function readDimension(typed: string, schema: JsonSchema): { text: string; problem?: string } {
  const [, from, to, log] = RANGE.exec(typed.trim()) ?? [];
  const items = from ? [from, to] : typed.split(',').filter((item) => item.trim());
  if (items.length === 0) return { text: '', problem: 'Give the values to try, or remove it.' };
  const readings = items.map((item) => (item.trim() === 'none' ? undefined : numberReading(item, schema)));
  const problem = readings.find((reading) => reading?.problem)?.problem;
  const plain = items.map((item, i) => String(readings[i]?.value ?? item.trim()));
  if (!from) return { text: plain.join(','), problem };
  // Ends with no decimal point would give whole numbers alone.
  const end = (text: string) => (quantityOf(schema)?.type === 'number' && /^-?\d+$/.test(text) ? `${text}.0` : text);
  return { text: plain.map(end).join('..') + (log ? ':log' : ''), problem };
}

export function readSpace(space: unknown, root: JsonSchema, study: Options) {
  return Object.entries((space ?? {}) as Record<string, string>).map(([path, typed]) => {
    const { schema } = optionAt(root, study, path.split('.'));
    return { path, typed, schema, ...readDimension(typed, schema) };
  });
}
