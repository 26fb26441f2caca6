import { expect, test } from 'vitest';
import { toCsv } from '../../src/core/csv.ts';
import { savedValue } from '../../src/report/cells.ts';
import { meaningOf } from '../../src/report/glossary.ts';
import { costFacts } from '../../src/report/run/performance-blocks.ts';
import { dataForFiles, labelOfFile, withFiles } from '../../src/web/app/file-list.ts';
import { arrange, tableCsv } from '../../src/web/parts/table-rows.ts';

const columns = ['Stock', 'Why', 'Score'].map((title, i) => ({ title, value: (row) => row[i] }));
const rows = [
  ['MOS', 'momentum: high', 3],
  ['T', 'momentum: low', Number.NaN],
  ['MO', 'volatility: low', 1],
  ['=TXN', 'volatility: high', -2],
];
const found = (typed, order) => arrange(columns, rows, typed, order).map(([symbol]) => symbol);

test.each([
  ['MO', ['MO']],
  [' t ', ['T']],
  ['mo, t', ['T', 'MO']],
  ['m', ['MOS', 'MO']],
  ['momentum', ['MOS', 'T']],
  ['volatility high', ['=TXN']],
  ['MO high', []],
])('a search for "%s" finds %j', (typed, symbols) => {
  expect(found(typed)).toEqual(symbols);
});

test('a table is saved as it is filtered and sorted, and is safe in a spreadsheet', () => {
  expect(found('', { column: 2, sign: -1 })).toEqual(['MOS', 'MO', '=TXN', 'T']);
  expect(tableCsv(columns, arrange(columns, rows, 'high', { column: 2, sign: 1 }))).toBe(
    "Stock,Why,Score\n'=TXN,volatility: high,-2\nMOS,momentum: high,3\n",
  );
});

test('a saved number is the one on screen, and no file shows rounding error', () => {
  expect(savedValue(0.55 * 100, 'twoPlaces')).toBe(55);
  expect(savedValue(-0.123456, 'signedPercent')).toBe(-0.1235);
  expect(savedValue({ value: 1234.567, format: 'price' }, 'whole')).toBe(1234.57);
  expect(toCsv([0.55 * 100, 0.1 + 0.2, 1 / 3], { x: (x) => x })).toBe('x\n55\n0.3\n0.3333333333333333\n');
});

test.each([
  ['holding', 'holding at the same exposure'],
  ['cash', 'over cash'],
])('the break-even cost against %s names its yardstick', (yardstick, words) => {
  const [title] = costFacts({ costs: {}, performance: {}, yardstick }).find(([name]) => name.startsWith('Break-even'));
  expect(meaningOf(title)).toContain(words);
});

test('files of one name are both kept, each with its own reading options, and the demo gives way', () => {
  const [first, second] = ['1', '2'].map((id) => ({ name: 'A.csv', path: `uploads/${id}/A.csv` }));
  const both = withFiles([{ name: 'demo.csv', path: 'demo', isDemo: true }], [first, second, first]);
  expect(both.map((file) => labelOfFile(file, both))).toEqual(['A.csv', 'A.csv (2)']);
  expect(withFiles([first], [second], { replaces: true })).toEqual([second]);
  const data = dataForFiles({ files: { 'A.csv': { decimal: 'comma' } } }, [first], both);
  expect(data).toEqual({ files: { [first.path]: { decimal: 'comma' } } });
  expect(dataForFiles(data, both, [second])).toEqual({});
});
