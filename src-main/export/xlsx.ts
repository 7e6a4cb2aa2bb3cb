import { escapeUTF8 } from 'entities';
import type { NamedContent } from './destination.ts';
import { type Block, type Column, fitCell, type Sheet, type Spelling, startsLikeFormula, type Value } from './sheet.ts';
import { XML_DECLARATION } from './xml.ts';
import { writeZip } from './zip.ts';

/** Excel's 1,048,576, less the header. */
const MAX_SHEET_ROWS = 1_048_575;
/** Excel is particular about ZIP64, without which a part must stay under 4 GB. */
const MAX_SHEET_BYTES = 4e9;
const MAX_NAME = 31;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const ROW_END = '</row>';
/** Stands for the number of its row in a cell that is spelt before that is known. No escaped text holds it. */
const ROW_NUMBER = '\0';

const STYLE = { header: 1, literal: 2 };
const STYLES = `<styleSheet ${MAIN}>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill><fill><patternFill patternType="solid"><fgColor rgb="FFE9EDF2"/></patternFill></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="3"><xf xfId="0"/><xf xfId="0" fontId="1" fillId="2" applyFont="1" applyFill="1"/><xf xfId="0" quotePrefix="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

// ECMA-376, ST_Xstring: what XML cannot hold is written as _xHHHH_, and so is the start of text that looks like that.
const UNWRITABLE = /[^\t\n\x20-\ufffd]|_(?=x[\da-fA-F]{4}_)/g;
const xString = (text: string) =>
  escapeUTF8(text).replace(
    UNWRITABLE,
    (mark) => `_x${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

function textCell(place: string, text: string, style?: number): string {
  const space = /^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : '';
  return `<c r="${place}" t="inlineStr"${style ? ` s="${style}"` : ''}><is><t${space}>${xString(fitCell(text))}</t></is></c>`;
}

function cell(place: string, value: Value): string {
  // The style keeps it text even after someone has edited the cell.
  if (typeof value === 'string') return textCell(place, value, startsLikeFormula(value) ? STYLE.literal : undefined);
  if (typeof value === 'boolean') return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
  return Number.isFinite(value) ? `<c r="${place}"><v>${value}</v></c>` : '';
}

const letters = (column: number): string =>
  (column >= 26 ? letters(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

const WIDE = /url|source|target|found_on|redirect|canonical|title|description|h1|evidence|cause|example|before|after/;
const widthOf = ({ name, type }: Column) => Math.max(name.length + 5, type !== 'text' ? 10 : WIDE.test(name) ? 55 : 24);

function opening(columns: Column[]): string {
  const widths = columns.map(
    (column, at) => `<col min="${at + 1}" max="${at + 1}" width="${widthOf(column)}" customWidth="1"/>`,
  );
  return `${XML_DECLARATION}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><sheetFormatPr defaultRowHeight="15" customHeight="1"/><cols>${widths.join('')}</cols><sheetData><row r="1">${columns.map(({ name }, at) => textCell(`${letters(at)}1`, name, STYLE.header)).join('')}${ROW_END}`;
}

/** Takes up to `most` rows from a block and numbers them from `first`. Returns them, and what is left. */
function numbered({ bytes, rows }: Block, first: number, most: number): [Block, Block | undefined] {
  // As Latin-1, every byte is one character and comes back as it was.
  const taken = bytes.toString('latin1').split(ROW_END, Math.min(rows, most));
  const text = taken.map((row, at) => row.replaceAll(ROW_NUMBER, String(first + at)) + ROW_END).join('');
  const end = taken.reduce((sum, row) => sum + row.length + ROW_END.length, 0);
  return [
    { bytes: Buffer.from(text, 'latin1'), rows: taken.length },
    rows > most ? { bytes: bytes.subarray(end), rows: rows - most } : undefined,
  ];
}

interface Tab {
  name: string;
  lastColumn: string;
  rows: number;
}

function freeName(wanted: string, tabs: Tab[]): string {
  const plain = wanted.replace(/[\\/?*[\]:'\p{Cc}]/gu, ' ').trim() || 'data';
  for (let number = 1; ; number++) {
    const ending = number > 1 ? ` (${number})` : '';
    const name = plain.slice(0, MAX_NAME - ending.length) + ending;
    if (!tabs.some((tab) => tab.name.toLowerCase() === name.toLowerCase())) return name;
  }
}

/** Adds to `tabs` as many as the rows need. */
async function* worksheets({ name, columns, blocks }: Sheet, tabs: Tab[], maxRows: number) {
  const places = columns.map((_, column) => letters(column) + ROW_NUMBER);
  const spell: Spelling = (value, column) =>
    (column === 0 ? `<row r="${ROW_NUMBER}">` : '') +
    cell(places[column] as string, value) +
    (column < columns.length - 1 ? '' : ROW_END);
  const source = blocks(spell)[Symbol.asyncIterator]();
  const next = async (): Promise<Block | undefined> => (await source.next()).value;
  let waiting = await next();

  async function* content(tab: Tab) {
    yield opening(columns);
    for (let size = 0; waiting && tab.rows < maxRows && size < MAX_SHEET_BYTES;) {
      const [block, rest] = numbered(waiting, tab.rows + 2, maxRows - tab.rows);
      tab.rows += block.rows;
      size += block.bytes.length;
      yield block.bytes;
      waiting = rest ?? (await next());
    }
    yield `</sheetData><autoFilter ref="A1:${tab.lastColumn}${tab.rows + 1}"/></worksheet>`;
  }

  try {
    do {
      const tab = { name: freeName(name, tabs), lastColumn: letters(columns.length - 1), rows: 0 };
      yield { name: `xl/worksheets/sheet${tabs.push(tab)}.xml`, content: content(tab) };
    } while (waiting);
  } finally {
    await source.return?.();
  }
}

function* framework(tabs: Tab[]): Generator<NamedContent> {
  const part = (name: string, xml: string) => ({ name, content: [XML_DECLARATION + xml] });
  const each = (spell: (tab: Tab, number: number) => string) => tabs.map((tab, at) => spell(tab, at + 1)).join('');
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`;
  const relations = (list: string) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list}</Relationships>`;
  const typed = (name: string, type: string) =>
    `<Override PartName="/xl/${name}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

  const sheets = each(
    ({ name }, number) => `<sheet name="${escapeUTF8(name)}" sheetId="${number}" r:id="rId${number}"/>`,
  );
  const filters = each(
    ({ name, lastColumn, rows }, number) =>
      `<definedName name="_xlnm._FilterDatabase" localSheetId="${number - 1}" hidden="1">'${escapeUTF8(name)}'!$A$1:$${lastColumn}$${rows + 1}</definedName>`,
  );
  yield part(
    'xl/workbook.xml',
    `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${sheets}</sheets><definedNames>${filters}</definedNames></workbook>`,
  );
  yield part('xl/styles.xml', STYLES);
  yield part(
    'xl/_rels/workbook.xml.rels',
    relations(
      each((_, number) => relation(`rId${number}`, 'worksheet', `worksheets/sheet${number}.xml`)) +
        relation(`rId${tabs.length + 1}`, 'styles', 'styles.xml'),
    ),
  );
  yield part('_rels/.rels', relations(relation('rId1', 'officeDocument', 'xl/workbook.xml')));
  yield part(
    '[Content_Types].xml',
    `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${typed('workbook', 'sheet.main')}${typed('styles', 'styles')}${each((_, number) => typed(`worksheets/sheet${number}`, 'worksheet'))}</Types>`,
  );
}

/** Text is written in its cell, since a table of shared strings would have to be held in memory. */
export function writeWorkbook(path: string, sheets: Sheet[], maxRows = MAX_SHEET_ROWS): Promise<void> {
  async function* parts() {
    const tabs: Tab[] = [];
    for (const sheet of sheets) yield* worksheets(sheet, tabs, maxRows);
    yield* framework(tabs);
  }
  return writeZip(path, parts(), { zip64: false });
}
