// The entries of a study's `features`, as people write them.

/** A name or a formula; or a formula with a name, as `{ name, formula }` or `{ stretch: formula }`. */
export type FeatureEntry = string | number | Readonly<Record<string, string>>;

function textsOf(entry: FeatureEntry): string[] {
  if (typeof entry !== 'object') return [String(entry)];
  const { name, formula, ...others } = entry;
  if (formula === undefined || Object.keys(others).length > 0)
    return Object.entries(entry).map((pair) => pair.join(': '));
  return [name === undefined ? formula : `${name}: ${formula}`];
}

const hasOpenBracket = (text: string) => text.split('(').length > text.split(')').length;

/**
 * Each entry as one text, a named formula as `name: formula`. A flag, a form and YAML's `[a, b]` all cut a list at its
 * commas, even inside `sma(close, 50)`, so such pieces are joined again.
 */
export function featureEntries(given: string | readonly FeatureEntry[]): string[] {
  const entries: string[] = [];
  for (const text of [given].flat().flatMap(textsOf)) {
    if (hasOpenBracket(entries.at(-1) ?? '')) entries[entries.length - 1] += `, ${text}`;
    else entries.push(text);
  }
  return entries;
}

/** How a study's `features` lists a feature. */
export const entryOf = ({ name, entry = name }: { readonly name: string; readonly entry?: string }) => entry;
