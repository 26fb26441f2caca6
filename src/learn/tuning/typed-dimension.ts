import type { SpaceConfig } from './space.ts';

const RANGE = /^(-?[\d.]*\d)\.\.(-?[\d.]*\d)(:log)?$/;
const WORDS: Readonly<Record<string, unknown>> = { true: true, false: false, none: null };

function choiceOf(text: string): unknown {
  if (Object.hasOwn(WORDS, text)) return WORDS[text];
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Reads `a,b,c`, `0.1..0.5` or `5..500:log`. Ends with no decimal point give whole numbers. */
export function dimensionOf(text: string): SpaceConfig[string] {
  const [, from, to, log] = RANGE.exec(text) ?? [];
  if (from === undefined) return text.split(/\s*,\s*/).map(choiceOf);
  return { from: Number(from), to: Number(to), log: log !== undefined, whole: !`${from}${to}`.includes('.') };
}
