import { InvalidArgumentError, Option } from 'commander';
import { type Quantity, readNumber } from '../core/read-number.ts';

/** Numbers are read as in the web app. */
const numberIn = (quantity: Quantity) => (text: string) => {
  const { value, problem } = readNumber(text, quantity);
  if (value === undefined) throw new InvalidArgumentError(problem as string);
  return value;
};

export const decimal = numberIn({});
export const fraction = numberIn({ unit: 'proportion', maximum: 1 });
export const money = numberIn({ unit: 'money' });

export function wholeNumber(text: string): number {
  const { value } = readNumber(text, { type: 'integer' });
  if (!Number.isInteger(value)) throw new InvalidArgumentError('Give a whole number.');
  return value as number;
}

export function count(text: string): number {
  const { value = 0 } = readNumber(text, { type: 'integer' });
  if (!Number.isInteger(value) || value < 1) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return value;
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
