import type { Mention } from '../core/notice.ts';
import { titleOf } from './option-schema.ts';

/** The options in `data` that the web app has fields for. */
export const READING_OPTIONS = ['dateOrder', 'decimal', 'encoding', 'sheet', 'timeZone', 'source', 'columns'];
/** The labels of the fields that are not made from a schema. */
export const LABELS = { refit: 'Refit if due', force: 'Allow stale or incomplete prices', cash: 'Cash in the account' };

const WORDS: Readonly<Record<string, (value: string) => string>> = {
  plugins: () => 'a plugin file',
  prices: () => 'newer prices',
  run: () => 'a run',
  signals: () => `"Refresh the signals"`,
  serveQueue: () => '"treecast worker" in a terminal',
  fetchPrices: (args) => `a ${args.includes('full: true') ? 'full ' : ''}download of ${args.split("'")[1]}`,
};

/** An option as the label of its field or, where the web app has none, as its place in the config file. */
export function asLabel({ name, key, value }: Mention): string {
  if (name in WORDS) return WORDS[name](value ?? '');
  const own = name.replace('data.', '');
  if (own !== name && !READING_OPTIONS.includes(own)) return `${name} in the config file`;
  const path = [own, key].flatMap((part) => (part && part !== 'set' ? titleOf(part) : []));
  const label = LABELS[name as keyof typeof LABELS] ?? path.join(': ');
  return value && value !== 'true' ? `"${label}" (${value})` : `"${label}"`;
}
