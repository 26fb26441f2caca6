import { InputError } from '../../core/input-error.ts';
import { names } from '../tables/headers.ts';
import type { StyleOptions } from '../tables/read-columns.ts';
import { readTable, symbolColumn } from '../tables/read-table.ts';

const sectorHeaders = names('gics sector, sector name, sektor, secteur, setor, branche, 行业, industry, group');

/** Each symbol's sector. */
export async function readSectors(path: string, style?: StyleOptions): Promise<Map<string, string>> {
  const { columns, place } = await readTable(
    path,
    {
      symbol: symbolColumn,
      sector: { type: 'text', aliases: sectorHeaders },
    },
    style,
  );
  const sectors = new Map<string, string>();
  const spellings = new Map<string, string>();
  columns.symbol.forEach((symbol, row) => {
    const written = columns.sector[row];
    if (!symbol || !written) return;
    const sector = spellings.get(written.toLowerCase()) ?? written;
    spellings.set(written.toLowerCase(), sector);
    if ((sectors.get(symbol) ?? sector) !== sector) {
      throw new InputError(`${place(row)}: ${symbol} is in both ${sectors.get(symbol)} and ${sector}. Keep one.`);
    }
    sectors.set(symbol, sector);
  });
  return sectors;
}
