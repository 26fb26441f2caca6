import { describe, expect, it } from 'vitest';
import { dateColumn, parseTable, symbolColumn } from '../../src/io/tables/read-table.ts';

const wanted = {
  date: dateColumn,
  symbol: symbolColumn,
  shares: { type: 'number', aliases: ['quantity'], optional: true },
} as const;
const read = (text, options = {}) => parseTable(Buffer.from(text), 'held.csv', wanted, options);

describe('a general table', () => {
  it('is found beneath titles, by aliases in any case, in the style of its file', async () => {
    const table = await read(
      'My holdings\n\nTICKER;Datum;Quantity\n0700;31.01.2024;1.200,5\n;;\nNA;01.02.2024;\nSource: my broker\n',
    );
    expect(table.columns.symbol).toEqual(['0700', 'NA']);
    expect([...table.columns.date]).toEqual([Date.UTC(2024, 0, 31), Date.UTC(2024, 1, 1)]);
    expect([...table.columns.shares]).toEqual([1200.5, Number.NaN]);
    expect(table.place(1)).toBe('held.csv, line 6');
  });

  it('may lack an optional column, and may be JSON', async () => {
    const table = await read('[{"date":"2024-01-31","symbol":"A"}]');
    expect(table.rowCount).toBe(1);
    expect(table.columns.shares).toBeUndefined();
  });

  it('gives its other columns of numbers on request', async () => {
    const { others } = await read('date,symbol,P/E,note\n2024-01-31,A,12.5,cheap\n', { otherNumbers: true });
    expect(others).toEqual({ 'P/E': Float64Array.of(12.5) });
  });

  it.each([
    ['date,amount\n2024-01-31,1\n', /line 1: no column is called symbol, among "date", "amount"/],
    ['date,symbol\n2024-01-31,A\n2024-02-30,B\n', /line 3: "2024-02-30" under "date" is not a date/],
    ['date,symbol,shares\n2024-01-31,A,many\n', /line 2: "many" under "shares" is not a number/],
    ['date,symbol\n01/02/2024,A\n', /`data.dateOrder: dmy` or `data.dateOrder: mdy`/],
    ['date,symbol,shares\n2024-01-31,A,1,200\n', /line 2: 4 cells, where the header has 3/],
    ['date,symbol,Symbol\n2024-01-31,A,B\n', /two columns are called "symbol"/],
  ])('names the line and the cure for %j', (text, message) => expect(read(text)).rejects.toThrow(message));
});

it('a table pasted inside a Markdown fence gives only its own rows', async () => {
  const { columns } = await read('```csv\ndate,symbol,shares\n2024-01-31,A,1\n2024-02-01,B,2\n```\n');
  expect([columns.symbol, [...columns.shares]]).toEqual([
    ['A', 'B'],
    [1, 2],
  ]);
});
