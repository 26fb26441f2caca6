import { strToU8, zipSync } from 'fflate';

/** An .xlsx file with these tabs of rows. A tab that is null holds a chart. */
export function workbook(tabs) {
  const names = Object.keys(tabs);
  const cell = (value, column, row) => {
    const place = `r="${'ABCDEFGH'[column]}${row + 1}"`;
    return typeof value === 'number'
      ? `<c ${place}><v>${value}</v></c>`
      : `<c ${place} t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const xml = (rows) =>
    rows.map(
      (cells, row) => `<row r="${row + 1}">${cells.map((value, column) => cell(value, column, row)).join('')}</row>`,
    );
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const kind = (i) => (tabs[names[i]] ? 'worksheet' : 'chartsheet');
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, i) => `<Relationship Id="r${i}" Type="${type}/${kind(i)}" Target="${kind(i)}s/sheet${i}.xml"/>`).join('')}</Relationships>`,
    ...Object.fromEntries(
      names.map((name, i) => [
        `xl/${kind(i)}s/sheet${i}.xml`,
        tabs[name] ? `<worksheet><sheetData>${xml(tabs[name]).join('')}</sheetData></worksheet>` : '<chartsheet/>',
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));
}
