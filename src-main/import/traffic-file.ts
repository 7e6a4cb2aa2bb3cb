import { isUrlOrPath, URL_HEADING } from '../../src-shared/import/addresses.ts';
import { type Cell, countAddresses, type Row } from '../../src-shared/import/table.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { isAverage, isCount, isDimension } from './metrics.ts';
import { type DecimalMark, isNumber, markShownBy, readNumber } from './numbers.ts';
import { readSheets } from './sheets.ts';

export interface TrafficFile {
  columns: { heading: string; isAverage: boolean }[];
  rows: { address: string; values: (number | null)[] }[];
  /** What was left out, in sentences. */
  remarks: string[];
}

const MAX_COLUMNS = 30;
const NO_VALUE = /^([-–—]*|n\/?a|#n\/a|null|none|nan|\(not set\))$/i;

const isNumeric = (cell: Cell) => typeof cell === 'number' || (cell !== '' && isNumber(cell));
const isBlank = (cell: Cell | undefined) => cell === undefined || NO_VALUE.test(String(cell));
const mostAddresses = (rows: Row[]) => Math.max(...countAddresses(rows, isUrlOrPath));

/** Finds the table among titles, comments and totals: its headings, its column of pages and the rows that name one. */
function findTable(sheetRows: Row[], remarks: string[]) {
  const sheet = sheetRows.map(({ cells }) => cells);
  const counts = countAddresses(sheetRows, isUrlOrPath);
  const most = Math.max(...counts);
  const isNamed = (at: number) => sheet.slice(0, 50).some((row) => URL_HEADING.test(String(row[at])));
  const candidates = counts.flatMap((count, at) => (count * 2 > most ? at : []));
  const column = candidates.find(isNamed) ?? counts.indexOf(most);
  const namesPage = (cells: Cell[]) => isUrlOrPath(String(cells[column]));
  const first = sheet.findIndex((cells) => namesPage(cells) && cells.some(isNumeric));
  if (first < 0) throw new UserError('The file names pages, but has no numbers beside them.');
  const isHeader = (cells: Cell[]) => cells.filter(Boolean).length > 1 && !cells.some(isNumeric) && !namesPage(cells);
  // A row of units or segments may lie next to the headings, and gives the column of pages no name.
  const namesColumn = (cells: Cell[]) =>
    isHeader(cells) && /^[^([]/.test(String(cells[column] ?? '')) && !isBlank(cells[column]);
  const above = sheet.slice(0, first);
  const headerAt = above.findLastIndex(above.some(namesColumn) ? namesColumn : isHeader);
  if (headerAt < 0)
    throw new UserError('The file has no row of headings above its pages; add one, such as URL, Clicks.');

  const rows: Row[] = [];
  let others = 0;
  for (let at = headerAt + 1; at < sheet.length; at++) {
    const cells = sheet[at] as Cell[];
    // GA4 writes a second date range as a second table, which must not be added to the first.
    if (cells[0] === '#' && rows.length > 0 && sheet.slice(at + 1, at + 12).some(isHeader)) {
      if (sheet.slice(at).some(namesPage)) remarks.push('Only the first table of pages was read.');
      break;
    }
    if (namesPage(cells)) rows.push(sheetRows[at] as Row);
    else if (cells.some(isNumeric)) others++;
  }
  if (others > 0)
    remarks.push(`Rows that name no page, such as totals, were left out: ${others.toLocaleString('en')}.`);
  const headings = (sheet[headerAt] as Cell[]).map((cell) => String(cell).replace(/\s+/g, ' '));
  const overlong = rows.find(({ cells }) => cells.slice(headings.length).some((cell) => cell !== ''));
  if (overlong) {
    throw new UserError(
      `Row ${overlong.line} has more cells than there are headings; put quotation marks round any that holds the separator.`,
    );
  }
  return { headings, column, rows };
}

type Marks = Set<ReturnType<typeof markShownBy>>;

function findMarks(rows: Row[], column: number): Marks {
  const marks: Marks = new Set();
  for (const { cells } of rows) {
    const cell = cells[column];
    if (typeof cell === 'string' && isNumber(cell)) marks.add(markShownBy(cell));
  }
  return marks;
}

const onlyMark = (marks: Marks) => (marks.has('.') === marks.has(',') ? undefined : marks.has('.') ? '.' : ',');

function readColumn(rows: Row[], at: number, heading: string, mark: DecimalMark | undefined): (number | null)[] {
  const isCountColumn = isCount(heading);
  return rows.map(({ line, cells }) => {
    const cell = cells[at] ?? '';
    if (typeof cell === 'number') return cell;
    if (isBlank(cell)) return null;
    const shown = markShownBy(cell);
    if (shown === 'either' && isCountColumn) return readNumber(cell.replace(/[.,]/, ''), '.');
    const describeCell = () => `Row ${line} has “${cell.slice(0, 40)}” under “${heading}”`;
    if (shown === 'either' && !mark && isNumber(cell))
      throw new UserError(`${describeCell()}, which may be over a thousand or a decimal.`, {
        kind: 'name-decimal-mark',
      });
    const value = readNumber(cell, mark ?? (shown === ',' ? ',' : '.'));
    if (!Number.isFinite(value)) throw new UserError(`${describeCell()}, which is not a number like the others.`);
    return value;
  });
}

/** Reads the pages and their numbers from an export of Search Console or GA4, or from any table like one. */
export async function readTrafficFile(
  bytes: Uint8Array,
  { decimalMark, encoding }: { decimalMark?: DecimalMark; encoding?: string } = {},
): Promise<TrafficFile> {
  const sheets = await Array.fromAsync(readSheets(bytes, { noun: 'The file', isAddress: isUrlOrPath, encoding }));
  // In Search Console's export a query may look like a URL too, but most never do.
  const share = (rows: Row[]) => mostAddresses(rows) ** 2 / Math.min(rows.length, 5_000);
  const [sheet] = sheets
    .filter((rows) => rows.some(({ cells }) => cells.some(isNumeric)))
    .sort((a, b) => share(b) - share(a));
  if (!sheet)
    throw new UserError('The file has no column of URLs or paths with numbers beside it; export a report of pages.');
  const remarks: string[] = [];
  const { headings, column, rows } = findTable(sheet, remarks);

  const holdsNumbers = (heading: string, at: number) => {
    const filled = rows.slice(0, 1_000).flatMap(({ cells }) => (isBlank(cells[at]) ? [] : (cells[at] as Cell)));
    return heading !== '' && !isDimension(heading) && filled.filter(isNumeric).length * 2 > filled.length;
  };
  const numeric = headings.flatMap((heading, at) => (at !== column && holdsNumbers(heading, at) ? at : []));
  if (numeric.length === 0) throw new UserError('The file names pages, but has no column of numbers with a heading.');
  if (numeric.length > MAX_COLUMNS)
    throw new UserError(`The file is over the limit of ${MAX_COLUMNS} columns of numbers.`);
  const unused = headings.filter((heading, at) => heading && at !== column && !numeric.includes(at));
  if (unused.length > 0) remarks.push(`Columns that hold no measure were left out: ${unused.join(', ')}.`);

  const marksByColumn = numeric.map((column) => findMarks(rows, column));
  const fileMark = onlyMark(new Set(marksByColumn.flatMap((marks) => [...marks])));
  const values = numeric.map((at, index) =>
    readColumn(rows, at, headings[at] as string, decimalMark ?? onlyMark(marksByColumn[index] as Marks) ?? fileMark),
  );
  return {
    columns: numeric.map((at) => ({
      heading: headings[at] as string,
      isAverage: isAverage(headings[at] as string) || rows.some(({ cells }) => String(cells[at]).includes('%')),
    })),
    rows: rows.map(({ cells }, index) => ({
      address: String(cells[column]),
      values: values.map((list) => list[index] ?? null),
    })),
    remarks,
  };
}
