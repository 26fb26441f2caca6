import { InputError } from '../../core/input-error.ts';
import type { MembershipSpell } from '../../market/extras.ts';
import type { StyleOptions } from '../../market/read-options.ts';
import { names } from '../tables/headers.ts';
import { dateColumn, optionalTime, readTable, symbolColumn, type Table } from '../tables/read-table.ts';

const wanted = {
  symbol: { type: 'text', aliases: [...symbolColumn.aliases, ...names('tickers, symbols, members, constituents')] },
  start: optionalTime(
    names(`start date, from, from date, joined, join date, added, add date,
    inclusion date, valid from, date added, entry, entry date, in, in date, since`),
  ),
  end: optionalTime(
    names(`end date, to, to date, left, leave date, removed, removal date,
    exclusion date, valid to, date removed, exit, exit date, out, out date, until, thru`),
  ),
  date: { ...dateColumn, optional: true },
  action: { type: 'text', aliases: names('change, event'), optional: true },
} as const;

type Members = Table<typeof wanted>;
/** A spell whose end is still to be found. */
type Stay = Omit<MembershipSpell, 'end'> & { end: number };

const JOINS = /^(add|join|in$|enter|entry|includ)/i;
const LEAVES = /^(remov|delet|drop|le(ave|ft)|out$|exit|exclu)/i;

/** A row for each stay: an empty start means always, and an empty end means still. */
function fromSpells({ columns: { symbol: symbols, start: starts, end: ends }, place }: Members): MembershipSpell[] {
  const dateOr = (open: number, date = NaN) => (Number.isNaN(date) ? open : date);
  return symbols.map((symbol, row) => {
    const spell = { symbol, start: dateOr(-Infinity, starts?.[row]), end: dateOr(Infinity, ends?.[row]) };
    if (spell.end < spell.start)
      throw new InputError(`${place(row)}: ${symbol} leaves before it joins. Check its dates.`);
    return spell;
  });
}

function rowsByDate(dates: Float64Array, { place }: Members): number[] {
  const undated = dates.findIndex(Number.isNaN);
  if (undated >= 0) throw new InputError(`${place(undated)}: the date is missing. Fill it in, or remove the row.`);
  return [...dates.keys()].sort((a, b) => dates[a] - dates[b]);
}

/** A row for each joining and leaving. A stock whose first row is its leaving was always in until then. */
function fromChanges(table: Members, dates: Float64Array, actions: readonly string[]): MembershipSpell[] {
  const stays = new Map<string, Stay[]>();
  for (const row of rowsByDate(dates, table)) {
    const symbol = table.columns.symbol[row];
    const joins = JOINS.test(actions[row]);
    if (!joins && !LEAVES.test(actions[row])) {
      throw new InputError(`${table.place(row)}: "${actions[row]}" is not a change. Write "add" or "remove".`);
    }
    const own = stays.get(symbol) ?? (joins ? [] : [{ symbol, start: -Infinity, end: Infinity }]);
    stays.set(symbol, own);
    if (joins) own.push({ symbol, start: dates[row], end: Infinity });
    else for (const stay of own) stay.end = Math.min(stay.end, dates[row]);
  }
  return [...stays.values()].flat();
}

/** The whole list on each date, which holds until the next. A cell may hold many symbols. */
function fromSnapshots(table: Members, dates: Float64Array): MembershipSpell[] {
  const distinct = [...new Set(dates.toSorted())];
  const nextDate = new Map(distinct.map((date, i) => [date, distinct[i + 1] ?? Infinity]));
  const spells: MembershipSpell[] = [];
  const latest = new Map<string, Stay>();
  for (const row of rowsByDate(dates, table)) {
    for (const symbol of table.columns.symbol[row].split(/[,;\s]+/)) {
      let stay = latest.get(symbol);
      if (!stay || stay.end < dates[row]) {
        stay = { symbol, start: dates[row], end: Infinity };
        latest.set(symbol, stay);
        spells.push(stay);
      }
      stay.end = nextDate.get(dates[row]) as number;
    }
  }
  return spells;
}

function spellsOf(table: Members, path: string): MembershipSpell[] {
  const { start, end, date, action } = table.columns;
  if (start || end) return fromSpells({ ...table, columns: { ...table.columns, start: start ?? date } });
  if (date) return action ? fromChanges(table, date, action) : fromSnapshots(table, date);
  throw new InputError(`${path}: a membership list needs dates. Give it the columns symbol, start and end.`);
}

/** When each stock was in the universe. */
export async function readMembership(path: string, style: StyleOptions): Promise<MembershipSpell[]> {
  return spellsOf(await readTable(path, wanted, style), path).filter(({ symbol }) => symbol !== '');
}
