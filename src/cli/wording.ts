import type { Command } from 'commander';
import type { Mention } from '../core/notice.ts';
import { flagsByOption } from './data-options.ts';

/** Where the terminal's words are not simply the flag of the same name. */
const WORDS: Readonly<Record<string, (value?: string) => string>> = {
  plugins: () => '--plugin FILE',
  prices: () => 'PRICES',
  space: () => '--try or --space',
  run: () => '"treecast run"',
  signals: (args) => (args === undefined ? '--signals' : '"treecast signals"'),
  serveQueue: () => '"treecast worker --queue URL"',
  fetchPrices: (args = '') => `"treecast fetch ${args.includes('full: true') ? '--full ' : ''}${args.split("'")[1]}"`,
};

let running: Command | undefined;

/** Which flags there are depends on the command. */
export function wordFor(command: Command): void {
  running = command;
}

/** An option as its flag or, where the running command has none, as its place in the config file. */
export function asFlag({ name, key, value }: Mention): string {
  if (name in WORDS) return WORDS[name](value);
  const ofData = Object.entries(flagsByOption()).find(([option]) => name === `data.${option}`)?.[1].long;
  const flag = ofData ?? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  if ((ofData || name === 'testFrom') && running?.options.every(({ long }) => long !== flag))
    return `${name}${key ? `.${key}` : ''}${value ? `: ${value}` : ''} in the config file`;
  if (key) return value === 'true' ? `${flag} ${key}` : `${flag} ${key}=${value ?? ''}`;
  return value ? `${flag} ${value}` : flag;
}
