import type { HeatMapBlock } from './document.ts';

/** At most `max` evenly spaced positions below `count`. The nearest to `needed` gives way to it. */
function evenPositions(count: number, max: number, needed: number): number[] {
  const size = Math.min(count, max);
  const stride = (count - 1) / (size - 1) || 1;
  return Array.from({ length: size }, (_, i) => Math.round(i * stride)).with(Math.round(needed / stride), needed);
}

/** The map with no more rows and columns than these. The marked cell stays. */
export function thinned(map: HeatMapBlock, max: { rows: number; columns: number }): HeatMapBlock {
  const { marked } = map;
  const rows = evenPositions(map.rows.values.length, max.rows, marked.row);
  const columns = evenPositions(map.columns.values.length, max.columns, marked.column);
  return {
    ...map,
    rows: { ...map.rows, values: rows.map((row) => map.rows.values[row]) },
    columns: { ...map.columns, values: columns.map((column) => map.columns.values[column]) },
    cells: rows.map((row) => columns.map((column) => map.cells[row][column])),
    marked: { ...marked, row: rows.indexOf(marked.row), column: columns.indexOf(marked.column) },
  };
}
