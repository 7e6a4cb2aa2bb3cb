import { parse } from 'csv-parse/sync';
import { parseCsv } from '../../src-shared/import/csv.ts';
import { ParseBudget, type Row, type TableOptions } from '../../src-shared/import/table.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { decodeUserText } from './decode-text.ts';
import { readWorkbook, WORKBOOK_PATH } from './workbook.ts';
import { listZipEntries } from './zip-archive.ts';

interface FileOptions extends TableOptions {
  /** Of a text file, or of the text files in a ZIP file. The default is UTF-8. */
  encoding?: string;
}

const ZIP_SIGNATURE = Buffer.from('PK\x03\x04', 'latin1');
/** Of .xls files, and of .xlsx files that have a password. */
const COMPOUND_FILE_SIGNATURE = Buffer.from('d0cf11e0', 'hex');

function readTextSheet(bytes: Uint8Array, options: FileOptions, budget: ParseBudget): Row[] {
  const text = decodeUserText(bytes, options.noun, options.encoding);
  // The size in UTF-8 counts, where decoding makes that larger than the size of `bytes`.
  budget.consume('textBytes', Math.max(0, Buffer.byteLength(text) - bytes.length));
  return parseCsv(text, options, budget, parse);
}

async function* readZippedSheets(bytes: Uint8Array, options: FileOptions, budget: ParseBudget): AsyncGenerator<Row[]> {
  try {
    const entries = await listZipEntries(bytes, budget);
    if (entries.has(WORKBOOK_PATH)) return yield* readWorkbook(entries, budget);
    const textEntries = [...entries.values()].filter(({ filename }) =>
      /^(?!__MACOSX\/).*\.(csv|tsv|txt)$/i.test(filename),
    );
    if (textEntries.length === 0) throw new Error('it has no .csv, .tsv or .txt file');
    budget.consume('sheets', textEntries.length);
    for (const entry of textEntries) {
      budget.consume('textBytes', entry.uncompressedSize);
      yield readTextSheet(new Uint8Array(await entry.arrayBuffer()), options, budget);
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = messageOf(error).slice(0, 200).replace(/\.$/, '');
    throw new UserError(
      `${options.noun} is a ZIP file, but no Excel workbook or set of CSV files that can be read (${cause}).`,
    );
  }
}

/** Yields the tables of a text, CSV, XLSX or ZIP file that hold an address. Each is parsed only when it is requested. */
export async function* readSheets(bytes: Uint8Array, options: FileOptions): AsyncGenerator<Row[]> {
  const { noun, isAddress } = options;
  const signature = bytes.subarray(0, 4);
  if (COMPOUND_FILE_SIGNATURE.equals(signature))
    throw new UserError(`${noun} is an .xls workbook or has a password; save it as .xlsx or CSV with no password.`);
  const budget = new ParseBudget(noun);
  const isZip = ZIP_SIGNATURE.equals(signature);
  if (!isZip) budget.consume('textBytes', bytes.length);
  for await (const rows of isZip ? readZippedSheets(bytes, options, budget) : [readTextSheet(bytes, options, budget)])
    if (rows.some(({ cells }) => cells.some((cell) => cell !== '' && isAddress(String(cell))))) yield rows;
}

export async function readFirstSheet(bytes: Uint8Array, options: FileOptions): Promise<Row[]> {
  for await (const rows of readSheets(bytes, options)) return rows;
  return [];
}
