import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';

const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';

export async function createZip(files: Record<string, string | Uint8Array>): Promise<Buffer> {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, zip64: false });
  for (const [name, content] of Object.entries(files))
    await zip.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))));
  return Buffer.from(await zip.close());
}

/** Returns the content of each file in the archive, by path. */
export async function extractZip(bytes: Uint8Array): Promise<Record<string, Buffer>> {
  const files: Record<string, Buffer> = {};
  const reader = new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes)), { useWebWorkers: false, checkCrc32: true });
  for (const entry of await reader.getEntries())
    if (!entry.directory) files[entry.filename] = Buffer.from(await entry.arrayBuffer());
  return files;
}

export const formatTextCell = (reference: string, text: string): string =>
  `<c r="${reference}" t="inlineStr"><is><t>${text}</t></is></c>`;

export const formatRows = (rows: string[][]): string =>
  rows
    .map((cells, index) => {
      const xml = cells.map((cell, column) => formatTextCell(`${'ABCDEF'[column]}${index + 1}`, cell));
      return `<row r="${index + 1}">${xml.join('')}</row>`;
    })
    .join('');

interface WorkbookParts {
  sharedStrings?: string;
  styles?: string;
  /** How many tabs name the one sheet. */
  tabCount?: number;
}

/** Each string is the inner XML of its part. */
export function createWorkbook(
  sheetData: string,
  { sharedStrings = '', styles = '', tabCount = 1 }: WorkbookParts = {},
) {
  const formatRelationship = (type: string) =>
    `<Relationship Id="${type}" Type="${RELATIONSHIPS}/${type}" Target="${type}.xml"/>`;
  const tabs = '<sheet name="A" sheetId="1" r:id="worksheet"/>'.repeat(tabCount);
  return createZip({
    'xl/workbook.xml': `<workbook ${NAMESPACE} xmlns:r="${RELATIONSHIPS}"><sheets>${tabs}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${['worksheet', 'sharedStrings', 'styles'].map(formatRelationship).join('')}</Relationships>`,
    'xl/worksheet.xml': `<worksheet ${NAMESPACE}><sheetData>${sheetData}</sheetData></worksheet>`,
    'xl/sharedStrings.xml': `<sst ${NAMESPACE}>${sharedStrings}</sst>`,
    'xl/styles.xml': `<styleSheet ${NAMESPACE}>${styles}</styleSheet>`,
  });
}
