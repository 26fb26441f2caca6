import * as z from 'zod';
import { recipeNamed } from './registry.ts';

interface OptionSummary {
  readonly type?: string;
  readonly default?: unknown;
  readonly description?: string;
  readonly items?: OptionSummary;
}

/** A recipe's options, each as its JSON Schema. */
export function optionsOf(name: string): Record<string, OptionSummary> {
  const { properties = {} } = z.toJSONSchema(recipeNamed(name).options, { io: 'input', unrepresentable: 'any' });
  return properties as Record<string, OptionSummary>;
}

function readAs(text: string, { type, items = {} }: OptionSummary = {}): unknown {
  if (type === 'array') return text.split(',').map((item) => readAs(item.trim(), items));
  if (type === 'boolean') return { true: true, false: false }[text.toLowerCase()] ?? text;
  return type === 'number' || type === 'integer' ? Number(text) : text;
}

/** Options as typed, each read as its own type, so that a ticker such as 0700 stays text. */
export function settingsFrom(name: string, typed: Readonly<Record<string, string>>): Record<string, unknown> {
  const known = optionsOf(name);
  return Object.fromEntries(Object.entries(typed).map(([option, text]) => [option, readAs(text, known[option])]));
}
