import { expect, test } from 'vitest';
import { thinned } from '../../src/report/heat-map.ts';
import { withReading } from '../../src/report/search/luck.ts';
import { sweepSections } from '../../src/report/search/sweep-sections.ts';
import { combinationsOf } from '../../src/search/sweep/grid.ts';

function chartOf(grid, sharpeOf) {
  const candidates = combinationsOf(grid).map((values) => ({ values, sharpe: sharpeOf(values) }));
  const winner = candidates.reduce((best, one) => (one.sharpe > best.sharpe ? one : best));
  const overfitting = withReading({ deflatedSharpe: 0.5, probability: 0.5 });
  return sweepSections({ sweep: { grid, winner, holdingSharpe: 1, trials: 1 }, candidates, overfitting })[0].blocks[0];
}

test('one name with several values is a line, in ascending order', () => {
  const { kind, series } = chartOf({ a: [3, 1, 2], b: [7] }, ({ a }) => 10 * a);
  expect([kind, series[0].x, series[0].y]).toEqual(['lines', [1, 2, 3], [10, 20, 30]]);
});

test("of three names, the two that matter most are mapped at the winner's value of the third", () => {
  expect(chartOf({ a: [2, 1], b: [1, 2], c: [1, 2, 3] }, ({ a, b, c }) => 100 * a + b - 10 * c)).toMatchObject({
    kind: 'heat-map',
    rows: { title: 'a', values: [1, 2] },
    columns: { title: 'c', values: [1, 2, 3] },
    cells: [
      [92, 82, 72],
      [192, 182, 172],
    ],
    marked: { row: 1, column: 0 },
    note: expect.stringContaining('b = 2'),
  });
});

test('a thinned map is in order, and keeps its marked cell wherever that is', () => {
  const values = Array.from({ length: 23 }, (_, i) => i);
  for (const peak of values) {
    const map = chartOf({ a: [0, 1], b: values }, ({ a, b }) => a - Math.abs(b - peak));
    for (const size of [2, 9, 15, 22]) {
      const { columns, cells, marked } = thinned(map, { rows: 5, columns: size });
      expect([...new Set(columns.values)].sort((a, b) => a - b)).toEqual(columns.values);
      expect([columns.values.length, columns.values[marked.column], cells[1][marked.column]]).toEqual([size, peak, 1]);
    }
  }
});
