import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { jsonSheets } from '../tables/formats/json.ts';
import { type Content, openFile } from '../tables/formats/open-file.ts';
import { listHeaders, looksLikeTicker } from '../tables/headers.ts';
import { isBlank, placeOf, quote, type Sheet } from '../tables/sheet.ts';
import { isTimeLike } from '../tables/stamps.ts';
import { findLayout } from './layouts/find-layout.ts';
import { type Layout, NoPricesError } from './layouts/layout.ts';
import type { SourcedReading } from './merge-histories.ts';
import { readSheet } from './read-sheet.ts';
import { symbolOfFile } from './symbol-names.ts';
import { fromYahooChart, isYahooChart } from './yahoo-chart.ts';

function chooseSheets(sheets: readonly Sheet[], { sheet: wanted }: ReadOptions): readonly Sheet[] {
  if (!wanted || !sheets[0]?.tab) return sheets;
  const chosen = sheets.filter(({ tab }) => tab?.toLowerCase() === wanted.toLowerCase());
  if (chosen.length > 0) return chosen;
  const tabs = listHeaders(sheets.map(({ tab }) => tab));
  throw new InputError(
    `${sheets[0].fileName}: no sheet is called ${quote(wanted)}. Set \`data.sheet\` to one of ${tabs}.`,
  );
}

function tryLayout(sheet: Sheet, options: ReadOptions): Layout | NoPricesError {
  try {
    return findLayout(sheet, options);
  } catch (error) {
    if (error instanceof NoPricesError) return error;
    throw error;
  }
}

/** Every sheet that holds prices. Where there are several, each tab's name is its symbol. */
function readSheets(sheets: readonly Sheet[], fileName: string, options: ReadOptions): SourcedReading[] {
  const filled = chooseSheets(sheets, options).filter(({ head }) => head.some((row) => !row.every(isBlank)));
  const attempts = filled.map((sheet) => tryLayout(sheet, options));
  const layouts = attempts.filter((attempt): attempt is Layout => !(attempt instanceof NoPricesError));
  if (layouts.length === 0) {
    throw attempts[0] ?? new InputError(`${fileName}: there is no table in it. Check that the file holds prices.`);
  }
  const readings = layouts.map((layout) => {
    const { tab = '' } = layout.sheet;
    const isNamedByTab = layouts.length > 1 ? !/^(19|20)\d\d$/.test(tab) : sheets.length > 1 && looksLikeTicker(tab);
    const symbol = isNamedByTab ? tab : symbolOfFile(fileName);
    return { source: placeOf(layout.sheet), ...readSheet(layout, symbol, options) };
  });
  const { symbol } = readings[0].histories[0];
  attempts.forEach((attempt, i) => {
    const mayHoldPrices = attempt instanceof NoPricesError && filled[i].head.some((row) => row.some(isTimeLike));
    if (mayHoldPrices)
      readings[0].warnings.push(dataWarning('sheet-skipped', 'medium', `Passed over ${attempt.message}`, symbol));
  });
  return readings;
}

function readContent(content: Content, options: ReadOptions): SourcedReading[] {
  if ('sheets' in content) return readSheets(content.sheets, content.fileName, options);
  const { json, fileName } = content;
  if (!isYahooChart(json)) return readSheets(jsonSheets(json, fileName), fileName, options);
  return [{ source: fileName, ...fromYahooChart(json, fileName, options) }];
}

/** A reading of each table in a file, still to be merged. */
export async function parseFile(bytes: Uint8Array, fileName: string, options: ReadOptions): Promise<SourcedReading[]> {
  const contents = await openFile(bytes, fileName, { encoding: options.encoding });
  const readings = contents.flatMap((content) => readContent(content, options));
  if (readings.some(({ histories }) => histories.length > 0)) return readings;
  throw new InputError(`${fileName}: there are no prices in it. Save or download it again.`);
}
