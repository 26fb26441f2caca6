import { InvalidArgumentError, Option } from 'commander';

export function decimal(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !Number.isFinite(value)) throw new InvalidArgumentError('Give a number, such as 0.05.');
  return value;
}

/** 0.05 or 5%, as in the web app. */
export const fraction = (text: string) => (text.endsWith('%') ? decimal(text.slice(0, -1)) / 100 : decimal(text));

export function wholeNumber(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function count(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

export const commaList = (text: string) => text.split(',').map((item) => item.trim());

export const jsonOption = () => new Option('--json', 'print one JSON document in place of tables');

export const threadsOption = () =>
  new Option('--threads <count>', 'worker threads (default: one a core)').argParser(wholeNumber);

export const seedOption = () =>
  new Option('--seed <number>', 'fixes every random choice (default: 1)').argParser(wholeNumber);

export const outOption = () =>
  new Option('--out <folder>', 'where to write the results (default: a new folder under runs/)');

export const pluginOption = () =>
  new Option('--plugin <file>', 'a JavaScript or TypeScript module with your own features, labels or strategies');
