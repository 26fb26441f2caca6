import { InvalidArgumentError } from 'commander';
import type { SpaceConfig } from '../learn/tuning/space.ts';

const RANGE = /^(-?[\d.]*\d)\.\.(-?[\d.]*\d)(:log)?$/;
const WORDS: Readonly<Record<string, unknown>> = { true: true, false: false, none: null };

function choiceOf(text: string): unknown {
  if (Object.hasOwn(WORDS, text)) return WORDS[text];
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

function dimensionOf(text: string): SpaceConfig[string] {
  const [, from, to, log] = RANGE.exec(text) ?? [];
  if (from === undefined) return text.split(/\s*,\s*/).map(choiceOf);
  return { from: Number(from), to: Number(to), log: log !== undefined, whole: !`${from}${to}`.includes('.') };
}

/** Adds `path=a,b,c`, `path=0.1..0.5` or `path=5..500:log` to a space. Ends with no decimal point give whole numbers. */
export function anotherDimension(text: string, earlier: SpaceConfig = {}): SpaceConfig {
  const [, path, values] = /^\s*([^=\s]+)\s*=\s*([^,\s].*?)[,\s]*$/.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('Write it like label.horizon=5,10,20 or signal.share=0.1..0.5.');
  return { ...earlier, [path]: dimensionOf(values) };
}
