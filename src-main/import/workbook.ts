// A streaming XLSX reader. Libraries build each sheet as a dense matrix, so one value in XFD1048576 exhausts memory.
import { posix } from 'node:path';
import type { FileEntry } from '@zip.js/zip.js';
import { SaxesParser } from 'saxes';
import {
  type Cell,
  MAX_COLUMN_COUNT,
  MAX_RECORD_LENGTH,
  normalizeCell,
  type ParseBudget,
  type Row,
} from '../../src-shared/import/table.ts';
import type { ZipEntries } from './zip-archive.ts';

export const WORKBOOK_PATH = 'xl/workbook.xml';
const RELATIONSHIPS_PATH = 'xl/_rels/workbook.xml.rels';
const MAX_XML_DEPTH = 100;
/** Excel allows 65,490. */
const MAX_FORMAT_COUNT = 100_000;

interface XmlHandlers {
  /** Names have no namespace prefix. */
  onOpen?(name: string, attributes: Record<string, string>): void;
  /** `text` joins the `t` and `v` elements that have closed since the last `c` or `si` opened. */
  onClose?(name: string, text: string): void;
}

const stripPrefix = (name: string) => name.slice(name.indexOf(':') + 1);

/** Streams one part of the workbook, holding at most `MAX_RECORD_LENGTH` characters of it. */
async function parseXml(entry: FileEntry | undefined, { onOpen, onClose }: XmlHandlers): Promise<void> {
  if (!entry) return;
  const parser = new SaxesParser({ position: false, xmlns: false });
  const openNames: string[] = [];
  let text = '';
  let bufferedLength = 0;
  const appendText = (part: string) => {
    const name = openNames.at(-1);
    // rPh holds the phonetic reading of Japanese text, which the cell does not show.
    if ((name === 't' || name === 'v') && openNames.at(-2) !== 'rPh') text += part;
    if (text.length > MAX_RECORD_LENGTH) throw new Error(`a cell has over ${MAX_RECORD_LENGTH} characters`);
  };
  parser.on('text', appendText);
  parser.on('cdata', appendText);
  parser.on('opentag', (tag) => {
    const name = stripPrefix(tag.name);
    if (openNames.push(name) > MAX_XML_DEPTH) throw new Error(`its XML is nested over ${MAX_XML_DEPTH} levels deep`);
    if (name === 'c' || name === 'si') text = '';
    bufferedLength = 0;
    onOpen?.(name, tag.attributes);
  });
  parser.on('closetag', () => {
    const name = openNames.pop() as string;
    onClose?.(name, text);
  });
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const bytes of entry.createReadable()) {
    const chunk = decoder.decode(bytes, { stream: true });
    bufferedLength += chunk.length;
    parser.write(chunk);
    if (bufferedLength > MAX_RECORD_LENGTH) throw new Error(`an XML element has over ${MAX_RECORD_LENGTH} characters`);
  }
  parser.close();
}

function parseCellText(text: string): string {
  // ECMA-376 22.9.2.19: characters that XML forbids are written as _xHHHH_.
  const unescaped = text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  // Copied, because a substring keeps its whole chunk of XML in memory.
  return Buffer.from(normalizeCell(unescaped)).toString();
}

async function readSharedStrings(entry: FileEntry | undefined, budget: ParseBudget): Promise<string[]> {
  const strings: string[] = [];
  await parseXml(entry, {
    onClose(name, text) {
      if (name !== 'si') return;
      budget.consume('sharedStrings');
      budget.consume('sharedStringBytes', Buffer.byteLength(text));
      strings.push(parseCellText(text));
    },
  });
  return strings;
}

/** ECMA-376 18.8.30. */
const isBuiltInDateFormat = (id: number) =>
  (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 58 && id !== 48 && id !== 49);
const isDateFormatCode = (code: string) =>
  /[dhmsy]/i.test(code.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|general|standard/gi, ''));

/** For each cell format, whether it shows a date or a time. Such a number is not a metric. */
async function readDateStyles(entry: FileEntry | undefined): Promise<boolean[]> {
  const customFormats = new Map<number, boolean>();
  const dateStyles: boolean[] = [];
  let section = '';
  await parseXml(entry, {
    onOpen(name, { numFmtId, formatCode = '' }) {
      const id = Number(numFmtId);
      if (name === 'numFmts' || name === 'cellXfs') section = name;
      else if (name === 'numFmt' && section === 'numFmts') customFormats.set(id, isDateFormatCode(formatCode));
      else if (name === 'xf' && section === 'cellXfs')
        dateStyles.push(customFormats.get(id) ?? isBuiltInDateFormat(id));
      if (customFormats.size + dateStyles.length > MAX_FORMAT_COUNT)
        throw new Error(`it has over ${MAX_FORMAT_COUNT} cell formats`);
    },
    onClose(name) {
      if (name === section) section = '';
    },
  });
  return dateStyles;
}

/** Returns the index of a reference's column: 0 for `A1`. */
function parseColumnIndex(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    column = column * 26 + (reference.charCodeAt(index) & 31);
  return column - 1;
}

interface SheetContext {
  sharedStrings: string[];
  dateStyles: boolean[];
  budget: ParseBudget;
}

function parseCell({ t: type, s: style }: Record<string, string>, text: string, context: SheetContext): Cell {
  if (text === '' || type === 'e') return '';
  if (type === 's') return context.sharedStrings[Number(text)] ?? '';
  if (type === 'b') return String(text === '1');
  if ((type !== undefined && type !== 'n') || !Number.isFinite(Number(text))) return parseCellText(text);
  return context.dateStyles[Number(style ?? 0)] ? '(date)' : Number(text);
}

async function readSheet(entry: FileEntry, context: SheetContext): Promise<Row[]> {
  const { budget } = context;
  const rows: Row[] = [];
  let cells: Cell[] = [];
  let cellAttributes: Record<string, string> = {};
  let line = 0;
  let column = -1;
  await parseXml(entry, {
    onOpen(name, attributes) {
      if (name === 'row') {
        line = Number(attributes.r) || line + 1;
        column = -1;
      } else if (name === 'c') {
        cellAttributes = attributes;
        column = attributes.r ? parseColumnIndex(attributes.r) : column + 1;
      } else return;
      budget.consume('cells');
    },
    onClose(name, text) {
      if (name === 'c') {
        const cell = parseCell(cellAttributes, text, context);
        if (cell === '') return;
        if (column < 0 || column >= MAX_COLUMN_COUNT)
          throw new Error(`row ${line} has a cell outside columns A to XFD`);
        // A shared string counts at each use, since the result is copied to the main thread.
        if (typeof cell === 'string') budget.consume('textBytes', Buffer.byteLength(cell));
        budget.consume('cells', Math.max(0, column - cells.length));
        while (cells.length < column) cells.push('');
        cells[column] = cell;
      } else if (name === 'row' && cells.length > 0) {
        budget.consume('rows');
        // The copy drops the spare capacity that `push` reserves.
        rows.push({ line, cells: cells.slice() });
        cells = [];
      }
    },
  });
  return rows;
}

/** Yields the sheets in the order of their tabs. Throws a plain `Error` with the cause if the workbook is malformed. */
export async function* readWorkbook(entries: ZipEntries, budget: ParseBudget): AsyncGenerator<Row[]> {
  const partsById = new Map<string, FileEntry>();
  const partsByType = new Map<string, FileEntry>();
  await parseXml(entries.get(RELATIONSHIPS_PATH), {
    onOpen(_, { Id = '', Type = '', Target = '' }) {
      const entry = entries.get(posix.resolve('/xl', Target).slice(1));
      if (!entry) return;
      budget.consume('zipEntries');
      partsById.set(Id, entry);
      partsByType.set(posix.basename(Type), entry);
    },
  });
  // A set, so that a part which many tabs name is inflated once.
  const sheetEntries = new Set<FileEntry>();
  await parseXml(entries.get(WORKBOOK_PATH), {
    onOpen(name, attributes) {
      if (name !== 'sheet') return;
      budget.consume('sheets');
      const [, id = ''] = Object.entries(attributes).find(([key]) => stripPrefix(key) === 'id') ?? [];
      const entry = partsById.get(id);
      if (!entry) throw new Error(`the sheet “${attributes.name?.slice(0, 40)}” is missing`);
      sheetEntries.add(entry);
    },
  });
  const sharedStringsEntry = partsByType.get('sharedStrings') ?? entries.get('xl/sharedStrings.xml');
  const sharedStrings = await readSharedStrings(sharedStringsEntry, budget);
  const dateStyles = await readDateStyles(partsByType.get('styles'));
  for (const entry of sheetEntries) yield await readSheet(entry, { sharedStrings, dateStyles, budget });
}
