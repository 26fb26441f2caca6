import { InputError } from '../../core/input-error.ts';
import type { DataOptions } from '../../market/data-options.ts';
import type { Extras } from '../../market/extras.ts';
import type { StyleOptions } from '../../market/read-options.ts';
import { styleOf } from '../../market/read-options.ts';
import { names } from '../tables/headers.ts';
import { readTable, symbolColumn } from '../tables/read-table.ts';
import { readMembership } from './membership.ts';
import { readOwnColumns } from './own-columns.ts';

const sectorHeaders = names('gics sector, sector name, sektor, secteur, setor, branche, 行业, industry, group');

/** Each symbol's sector. */
async function readSectors(path: string, style?: StyleOptions): Promise<Map<string, string>> {
  const wanted = { symbol: symbolColumn, sector: { type: 'text', aliases: sectorHeaders } } as const;
  const { columns, place } = await readTable(path, wanted, style);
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

/** The extra inputs that are tables, as opposed to prices. */
export async function readExtras(options: DataOptions): Promise<Extras> {
  const { sectors, ownColumns = [], membership } = options;
  const style = styleOf(options);
  return {
    sectors: sectors ? await readSectors(sectors, style) : undefined,
    ownColumns: (await Promise.all(ownColumns.map((path) => readOwnColumns(path, style)))).flat(),
    membership: membership ? await readMembership(membership, style) : undefined,
  };
}
