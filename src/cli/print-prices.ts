import type { Inspection } from '../commands/inspect.ts';
import { significant, whole } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import { type Download, type Downloads, failureError } from '../io/download/download.ts';
import { plain, print, printJson, warn, warningText } from './output.ts';
import { table } from './table.ts';

export function printInspection(inspection: Inspection, json?: boolean): void {
  const { symbols, warnings } = inspection;
  const rows = symbols.map(({ symbol, bars, first, last: { date, ...fields } }) => [
    plain(symbol),
    whole(bars),
    first.date,
    date,
    significant(fields.close),
    Object.keys(fields).join(' '),
  ]);
  const read =
    rows.length > 0 && table(['Symbol', 'Bars', 'First', 'Last', 'Last close', 'Columns'], rows, [0, 2, 3, 5]);
  const noticed = warnings.map((warning) => `  • ${plain(warningText(warning))}`).join('\n');
  const findings = noticed ? `Noticed, and what is done about it:\n${noticed}` : 'Nothing is wrong with these prices.';
  if (json) printJson(inspection);
  else print([read, findings].filter(Boolean).join('\n\n'));
}

function summarize({ history: { symbol, time }, status }: Download) {
  return { symbol, bars: time.length, first: formatTime(time[0]), last: formatTime(time[time.length - 1]), status };
}

export function printDownloads({ downloads, failures, warnings }: Downloads, json?: boolean): void {
  const symbols = downloads.map(summarize);
  const rows = symbols.map(({ symbol, bars, first, last, status }) => [symbol, whole(bars), first, last, status]);
  if (json) printJson({ symbols, failures, warnings });
  else if (rows.length > 0) print(table(['Symbol', 'Bars', 'First', 'Last', 'Status'], rows, [0, 2, 3, 4]));
  if (downloads.length === 0) throw failureError(failures);
  for (const { symbol, message } of warnings) warn(`${symbol}: ${message}`);
}
