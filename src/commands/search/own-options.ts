import type * as z from 'zod';
import { parseOptions } from '../../core/parse-options.ts';
import type { CommandOptions } from './command.ts';

/** Checks a command's own options, which share one object with those that say how to run it. */
export function ownOptions<Schema extends z.ZodType>(schema: Schema, options: CommandOptions, command: string) {
  const { out, plugins, queue, threads, executor, onProgress, signal, ...own } = options;
  return parseOptions(schema, own, command);
}
