// Writes the least that makes an .xlsx file.
import { strToU8, zipSync } from 'fflate';

const STYLES = '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>';

/** `sheets` has the rows of each sheet by its name, or else the XML of its rows. */
export function workbookOf(sheets) {
  const each = (write) => Object.keys(sheets).map(write).join('');
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets>${each((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="s${i}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="t" Type="${type}/styles" Target="styles.xml"/>${each((_, i) => `<Relationship Id="s${i}" Type="${type}/worksheet" Target="worksheets/sheet${i}.xml"/>`)}</Relationships>`,
    'xl/styles.xml': STYLES,
  };
  for (const [i, rows] of Object.values(sheets).entries()) {
    const xml = typeof rows === 'string' ? rows : rows.map(rowXml).join('');
    parts[`xl/worksheets/sheet${i}.xml`] = `<worksheet><sheetData>${xml}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

function rowXml(cells, index) {
  const xml = cells.map((value, column) => {
    const at = `r="${String.fromCharCode(65 + column)}${index + 1}"`;
    if (value instanceof Date) return `<c ${at} s="1"><v>${value / 86_400_000 + 25_569}</v></c>`;
    if (typeof value === 'string') return `<c ${at} t="inlineStr"><is><t>${value}</t></is></c>`;
    return `<c ${at}${typeof value === 'boolean' ? ' t="b"' : ''}><v>${Number(value)}</v></c>`;
  });
  return `<row r="${index + 1}">${xml.join('')}</row>`;
}
