// Price files that are dropped on a run are examined once, and then kept for every later refresh.

import { openRun, type SavedRun } from '../../commands/daily/model.ts';
import { TestedCloses } from '../../commands/daily/newer-prices.ts';
import { readNewerFile, symbolsOf, underSymbols } from '../../commands/daily/prices.ts';
import { InputError } from '../../core/input-error.ts';
import { formatTime, isIntraday, parseIsoTime } from '../../core/time.ts';
import { someOf } from '../../core/words.ts';
import { lastTimeOf } from '../../live/universe-gaps.ts';
import type { PriceHistory } from '../../market/market.ts';
import type { Upload } from '../../report/api-types.ts';
import type { AddedFiles, NewerFile } from '../../report/app/daily-types.ts';
import { withFileNames } from '../uploads.ts';

interface Known {
  readonly run: SavedRun;
  readonly tested: TestedCloses;
  readonly kept: readonly NewerFile[];
}

/** Why a history should not take the place of what the run has for that stock. */
function objectionTo(history: PriceHistory, { run, tested, kept }: Known): string | undefined {
  const { symbol, time } = history;
  const own = run.record.stocks.find((stock) => stock.symbol === symbol);
  if (time.length === 0) return `It has no finished bar for ${symbol}.`;
  const owner = own ? undefined : tested.ownerOf(history);
  if (owner) return `It is named for ${symbol}, but its prices are those of ${owner}. Put ${owner} in its name.`;
  if (tested.isMisnamed(history)) return `${tested.mismatchWords(history)} Check the file's name.`;
  if (own && isIntraday(time) !== own.last.includes('T'))
    return `Its bars for ${symbol} are not of the length that was tested. Download it again with the same interval.`;
  const last = (kept.flatMap(({ stocks }) => stocks).find((stock) => stock.symbol === symbol) ?? own)?.last;
  if (last && lastTimeOf(history) < parseIsoTime(last))
    return `It ends on ${formatTime(lastTimeOf(history))}, and the run has prices for ${symbol} up to ${last}.`;
  return undefined;
}

async function examine({ name, path }: Upload, known: Known): Promise<NewerFile> {
  const { study, record } = known.run;
  const { finished } = underSymbols([...symbolsOf(record.stocks)], await readNewerFile(study, path));
  for (const history of finished) {
    const objection = objectionTo(history, known);
    if (objection) throw new InputError(`${name}: ${objection}`);
  }
  const lastOf = (history: PriceHistory) => formatTime(lastTimeOf(history), isIntraday(history.time));
  return { name, path, stocks: finished.map((history) => ({ symbol: history.symbol, last: lastOf(history) })) };
}

/** The files with one more, less those that no longer hold any stock's latest prices. */
export function withNewerFile(files: readonly NewerFile[], added: NewerFile): NewerFile[] {
  const replaced = symbolsOf(added.stocks);
  const rest = files.map((file) => ({ ...file, stocks: file.stocks.filter(({ symbol }) => !replaced.has(symbol)) }));
  return [...rest.filter(({ stocks }) => stocks.length > 0), added];
}

/** A file that is refused hides no good one. `newerFiles` are those to add to the ones that are `kept`. */
export async function examineFiles(request: {
  folder: string;
  files: readonly Upload[];
  kept: readonly NewerFile[];
}): Promise<AddedFiles> {
  const [run, tested] = await Promise.all([openRun(request.folder), TestedCloses.of(request.folder)]);
  const newerFiles: NewerFile[] = [];
  const refusals: string[] = [];
  let { kept } = request;
  for (const file of request.files) {
    try {
      const added = await examine(file, { run, tested, kept });
      newerFiles.push(added);
      kept = withNewerFile(kept, added);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(withFileNames(error.message, process.cwd()));
    }
  }
  const members = symbolsOf(run.record.stocks);
  const strangers = [...symbolsOf(newerFiles.flatMap(({ stocks }) => stocks))].filter((one) => !members.has(one));
  const remark = `Not in the study, and so given no orders: ${someOf(strangers)}. If a file is of one of its stocks, remove it here and name it for that stock.`;
  return { newerFiles, refusals, remarks: strangers.length > 0 ? [remark] : [] };
}
