import { type Command, InvalidArgumentError, Option } from 'commander';
import type { DataOptions } from '../market/data-options.ts';

const another = (text: string, earlier: string[] = []) => [...earlier, text];

function anotherPair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  // A ticker may hold "=" itself, as EURUSD=X does.
  const [, name, value] = /^(.+?(?:=[XF](?==))?)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give a name and a value with "=" between them.');
  return { ...earlier, [name]: value };
}

export const sourceOption = () =>
  new Option('--source <service>', 'where tickers come from (default: yahoo)').choices(['yahoo', 'tiingo']);

/** The flag for each option. */
export const flagsByOption = (): Record<Exclude<keyof DataOptions, 'files'>, Option> => ({
  from: new Option('--from <date>', 'the first date of prices to use'),
  to: new Option('--to <date>', 'the last date of prices to use'),
  adjust: new Option('--no-adjust', 'use quoted closes, without dividends'),
  inferSplits: new Option('--no-infer-splits', 'take no jump for an unlisted split or a change of unit'),
  series: new Option('--series <prices>', 'another market as an input; repeat for more').argParser(another),
  sectors: new Option('--sectors <file>', 'a table of symbols and sectors'),
  ownColumns: new Option('--own-columns <file>', 'your own figures by publication date; repeat for more').argParser(
    another,
  ),
  membership: new Option('--membership <file>', 'when each stock joined and left the universe'),
  exchanges: new Option('--exchange <symbol=zone>', 'where a symbol trades, such as NIKKEI=Asia/Tokyo').argParser(
    anotherPair,
  ),
  source: sourceOption(),
  offline: new Option('--offline', 'take tickers from the cache, and download nothing'),
  dateOrder: new Option('--date-order <order>', 'how to read dates such as 01/02/03').choices(['dmy', 'mdy', 'ymd']),
  decimal: new Option('--decimal <mark>', 'the decimal mark in numbers').choices(['point', 'comma']),
  encoding: new Option('--encoding <name>', 'the encoding of text files, such as gbk or windows-1252 (default: UTF-8)'),
  columns: new Option('--column <field=header>', 'name an unknown column, such as close=Settle').argParser(anotherPair),
  sheet: new Option('--sheet <name>', 'the one sheet of a workbook to read'),
  timeZone: new Option('--time-zone <zone>', "the exchange's time zone, for files stamped in UTC"),
});

/** Adds the flags that commands that take prices share: all of them, or those that are `wanted`. */
export function addDataOptions(command: Command, wanted = (_name: string) => true): Command {
  for (const option of Object.values(flagsByOption()))
    if (wanted(option.attributeName())) command.addOption(option.helpGroup('Prices:'));
  return command;
}

/** Only the options that were given, so that they can be laid over a config file's. */
export function dataOptionsFrom(flags: object): DataOptions {
  const given = Object.entries(flagsByOption()).flatMap(([name, option]) => {
    const value = (flags as Record<string, unknown>)[option.attributeName()];
    return value === undefined || (option.negate && value) ? [] : [[name, value]];
  });
  return Object.fromEntries(given);
}
