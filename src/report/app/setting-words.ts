import type { Options } from '../api-types.ts';
import { titleOf } from '../option-schema.ts';

const MAX_LISTED = 20;

const isGroup = (value: unknown): value is Options =>
  typeof value === 'object' && value !== null && (!Array.isArray(value) || value.some(isGroup));

/** A file goes by its name. A formula has spaces or brackets about its slashes. */
const wordOf = (value: unknown) =>
  typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value).replace(/^[^()]*[/\\](?=[^/\\]+\.[a-z]+$)/i, '');

const inWords = (value: unknown) => [value].flat().slice(0, MAX_LISTED).map(wordOf).join(', ') || 'none';

/** `label.horizon` as the set-up form words it, "Forecast: horizon". A list's items count from 1. */
function optionName(path: readonly string[]): string {
  const [section, ...keys] = path[0] === 'trading' ? path.slice(1) : path;
  const words = keys.map((key) => (/^\d+$/.test(key) ? Number(key) + 1 : titleOf(key).toLowerCase()));
  return [titleOf(section), ...words].join(': ');
}

/** Each setting's name and value. */
function namedValues(value: unknown, path: readonly string[] = []): [string, string][] {
  if (!isGroup(value)) return [[optionName(path), inWords(value)]];
  return Object.entries(value).flatMap(([key, part]) => namedValues(part, key === 'kind' ? path : [...path, key]));
}

/** The default kind of forecast is named only because its options need it. */
function listed({ label, ...settings }: Options) {
  const { kind, ...options } = (label ?? {}) as Options;
  return namedValues({ label: kind === 'move' ? options : (label ?? {}), ...settings });
}

/** Such as "Forecast: horizon 5", for settings that are not the defaults. */
export const settingsInWords = (settings: Options) =>
  listed(settings).map(([name, value]) => `${name}${name.includes(':') ? '' : ':'} ${value}`);

interface Settings {
  readonly settings: Options;
  readonly study: Options;
}

/** A row of name, one value and the other, for each setting that either study changed and the two do not share. */
export function differingSettings(...pair: readonly Settings[]): string[][] {
  const own = pair.map(({ settings }) => new Map(listed(settings)));
  const all = pair.map(({ study }) => new Map(namedValues(study)));
  const settingOf = (name: string, side: number) => {
    const hasDefaultLearner = /^(Learner|Scorer)\b/.test(name) && !own[side].has(name.split(':')[0]);
    return own[side].get(name) ?? (hasDefaultLearner ? 'default' : (all[side].get(name) ?? 'default'));
  };
  return [...new Set(own.flatMap((one) => [...one.keys()]))]
    .map((name) => [name, settingOf(name, 0), settingOf(name, 1)])
    .filter(([, a, b]) => a !== b);
}
