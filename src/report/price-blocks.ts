import type { DataWarning } from '../market/market.ts';
import type { Summary } from '../study/summary.ts';
import type { PricesRead } from './api-types.ts';
import { type RecordColumn, tableOf } from './cells.ts';
import type { Block, TableBlock } from './document.ts';

type StockSpan = Pick<Summary['stocks'][number], 'symbol' | 'first' | 'last' | 'bars'>;

/** Each stock's first and last date and its count of bars, then any `more` columns. */
export function stocksTable<Row extends StockSpan>(stocks: readonly Row[], ...more: RecordColumn<Row>[]): TableBlock {
  const columns: RecordColumn<Row>[] = [
    { title: 'Stock', cell: ({ symbol }) => symbol },
    { title: 'First bar', cell: ({ first }) => first },
    { title: 'Last bar', cell: ({ last }) => last },
    { title: 'Bars', format: 'whole', cell: ({ bars }) => bars },
  ];
  return tableOf([...columns, ...more], stocks);
}

export function inspectedTable({ symbols }: PricesRead): TableBlock {
  return stocksTable(
    symbols.map(({ first, last: { date, ...fields }, ...stock }) => ({
      ...stock,
      first: first.date,
      last: date,
      fields,
    })),
    { title: 'Last close', format: 'price', cell: ({ fields }) => fields.close ?? null },
    { title: 'Columns', cell: ({ fields }) => Object.keys(fields).join(' ') },
  );
}

export function warningsBlock(warnings: readonly DataWarning[]): Block {
  if (warnings.length === 0)
    return { kind: 'text', tone: 'good', text: 'The checks found nothing wrong with these prices.' };
  return {
    kind: 'table',
    title: 'What was wrong with the prices',
    note: 'Each row says what was found and what was done about it.',
    columns: [{ title: 'Stock' }, { title: 'Date' }, { title: 'Finding' }],
    rows: warnings.map(({ symbol, date, message }) => [symbol, date ?? '', message]),
  };
}
