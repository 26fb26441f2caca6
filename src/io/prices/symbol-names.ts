import { partitionsOf } from '../tables/headers.ts';
import { cellText, type Row } from '../tables/sheet.ts';
import { priceHeaders } from './layouts/price-headers.ts';

const EXTENSIONS = /(\.(csv|tsv|txt|prn|dat|json|jsonl|ndjson|xlsx|xlsm|parquet|pq|gz|zip))+$/i;
const COPY_NUMBER = / ?\(\d+\)$/;

// The names that sites give their downloads.
const FILE_NAMES = [
  /^(.+?)(?: Stock Price History|[ _-]+Historical[ _]Data| - Historische Daten| - Données Historiques| Dados Históricos)$/i,
  /^(?:Datos históricos|Dane historyczne dla)(?: del?)? (.+)$/i,
  /^(\w+)-\d+(?:[smhdw]|mo)-\d{4}-\d\d(?:-\d\d)?$/,
  /^Download Data - (?:[A-Z]+_)+(\S+)$/,
  /^Quote-Equity-(.+)-EQ-[\d-]+(?:to-[\d-]+)?$/,
  /^(.+)-\d\d-\d\d-\d{4}-to-\d\d-\d\d-\d{4}$/,
  /^(.+)\.Last$/,
  /^MacroTrends_Data_Download_(.+)$/,
  /^(?:daily|weekly|monthly)_(?:adjusted_)?([A-Z][A-Z\d.-]*)$/,
  /^[A-Z_]+_([^_,]+), \d*[DWM]?(?:_\w+)?$/,
  /^([A-Za-z\d.]+)_(?:Daily|Weekly|Monthly|[MH]\d+)_\d{12}_\d{12}$/,
];

const firstCapture = (patterns: readonly RegExp[], text: string) =>
  patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);

export function symbolOfFile(fileName: string): string {
  const partition = partitionsOf(fileName).find(([key]) => /^(symbol|id)$/.test(priceHeaders.match(key)?.field ?? ''));
  if (partition) return partition[1];
  const base = fileName.split(/[\\/]/).at(-1) ?? fileName;
  const stem = base.replace(EXTENSIONS, '').replace(COPY_NUMBER, '').trim() || base;
  return firstCapture(FILE_NAMES, stem) ?? stem;
}

// LSEG's "NVDA.O History   Daily", and Bloomberg's "Security" beside "NVDA US Equity".
const TITLES = [/^(\S+) History\s+(?:Daily|Weekly|Monthly)/, /^Security\t([^\t]+)/];

/** The instrument, where only a row above the table names it. */
export function symbolInTitles(titles: readonly Row[]): string | undefined {
  return titles.map((row) => firstCapture(TITLES, row.slice(0, 2).map(cellText).join('\t'))).find(Boolean);
}
