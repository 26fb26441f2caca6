import type { DataOptions } from '../../market/data-options.ts';
import type { Extras } from '../../market/extras.ts';
import { styleOf } from '../../market/read-options.ts';
import { readMembership } from './membership.ts';
import { readOwnColumns } from './own-columns.ts';
import { readSectors } from './sectors.ts';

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
