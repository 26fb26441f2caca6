// A config may leave out any option, but a run's study.yaml lists them all: one that is missing has been lost.
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/input-error.ts';
import { someOf } from '../../core/words.ts';

/** What every study.yaml has, down to its last line, for a result.json that does not hold the study. */
const ALWAYS_SAVED = ['label', 'signal', 'validation', 'trading.strategy', 'trading.stops', 'trading.riskFreeRate'];

/** These say where the prices are and how to read them, which a user may have to change. */
const isOfInputs = (path: string) => /^(format|prices|data|trading\.benchmark)\b/.test(path);

const isSection = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function optionPaths(options: object, prefix = ''): string[] {
  return Object.entries(options).flatMap(([key, value]) =>
    isSection(value) ? optionPaths(value, `${prefix}${key}.`) : prefix + key,
  );
}

const valueAt = (options: object, path: string) =>
  path.split('.').reduce<unknown>((section, key) => (section as Record<string, unknown> | undefined)?.[key], options);

/** Refuses a saved study that has lost options of the `tested` one, and returns those that were edited. */
export function checkSavedStudy(path: string, saved: object, tested?: object): string[] {
  const expected = tested ? optionPaths(tested).filter((option) => !isOfInputs(option)) : ALWAYS_SAVED;
  const isLost = (option: string) =>
    valueAt(saved, option) === undefined && (!tested || valueAt(tested, option) != null);
  const lost = expected.filter(isLost).map((option) => {
    const [section] = option.split('.');
    return section in saved ? option : section;
  });
  if (lost.length > 0)
    throw new InputError(
      `${path} is incomplete: it has lost ${someOf([...new Set(lost)])}, so it is not the study that was tested. Restore the file, or run the study again.`,
    );
  if (!tested) return [];
  const options = new Set([...expected, ...optionPaths(saved).filter((option) => !isOfInputs(option))]);
  return [...options].filter(
    (option) => !isDeepStrictEqual(valueAt(saved, option), valueAt(tested, option) ?? undefined),
  );
}
