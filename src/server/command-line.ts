// The words for a terminal that do what a request does.

import { resolve } from 'node:path';
import { namesTickers } from '../commands/inputs/gather-prices.ts';
import { toYaml } from '../io/config-file.ts';
import type { Options } from '../report/api-types.ts';

/** For a POSIX shell. */
const quoted = (word: string) =>
  /^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const commandLine = (...words: string[]) => ['treecast', ...words].map(quoted).join(' ');

export const asPairs = (flag: string, values: object) =>
  Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);

/** Each option as the flag of its name. One that holds an object is a repeated flag of pairs. */
export function asFlags(options: Options): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (typeof value === 'boolean') return value ? [flag] : [];
    return value?.constructor === Object ? asPairs(flag, value) : [flag, String(value)];
  });
}

/** Tickers as they are, and files by their whole paths. */
export const pricesFrom = (workspace: string, prices: readonly string[]) =>
  prices.map((name) => (namesTickers(name, workspace) ? name : resolve(workspace, name)));

/** What `chosen` holds, each with its value in `full`. */
function shapedLike(chosen: unknown, full: unknown): unknown {
  if (chosen?.constructor !== Object) return full;
  return Object.fromEntries(Object.keys(chosen).map((name) => [name, (full as Options)[name]]));
}

/** A config as it was sent, with its paths taken from `located`, so that it runs from any folder. */
export function configFile(config: Options, located: Options): string {
  const { prices, signals, weights } = located;
  const { benchmark } = located.trading as Options;
  const trading = benchmark ? { ...(config.trading as Options), benchmark } : config.trading;
  return toYaml({
    ...config,
    signals,
    weights,
    trading,
    data: shapedLike(config.data, config.data && located.data),
    prices,
  });
}
