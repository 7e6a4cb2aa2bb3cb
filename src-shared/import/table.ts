import { MAX_LIST_URLS } from '../defaults.ts';
import { UserError } from '../user-error.ts';
import { figure } from '../words.ts';

/** Only a workbook has numbers; in a text file they are still as someone wrote them. */
export type Cell = string | number;

/** A row with at least one value. Empty rows are never stored. */
export interface Row {
  /** From 1, as a spreadsheet counts, empty rows included. */
  line: number;
  cells: Cell[];
}

export interface TableOptions {
  /** How errors name the input, such as `The list`. */
  noun: string;
  isAddress(cell: string): boolean;
}

/** Excel's limit, column XFD. */
export const MAX_COLUMN_COUNT = 16_384;
/** Of one line of a text file, one CSV record, or one XML token of a workbook. */
export const MAX_RECORD_LENGTH = 1_000_000;
const MAX_TEXT_BYTES = 150_000_000;
const MAX_UNPACKED_BYTES = 500_000_000;
const SAMPLE_ROW_COUNT = 5_000;

/** Totals over all sheets of one file. Together they bound the memory and time that parsing it takes. */
const LIMITS = {
  // The allowance is for titles, headings and totals.
  rows: { max: MAX_LIST_URLS + 100, label: `${figure(MAX_LIST_URLS)} rows` },
  cells: { max: 20_000_000, label: '20,000,000 cells' },
  sheets: { max: 1_000, label: '1,000 sheets' },
  zipEntries: { max: 10_000, label: '10,000 ZIP entries' },
  // Percent-encoding at most triples this, which keeps a reply below V8's maximum string length.
  textBytes: { max: MAX_TEXT_BYTES, label: `${MAX_TEXT_BYTES / 1e6} MB of text` },
  sharedStrings: { max: 5_000_000, label: '5,000,000 distinct texts' },
  sharedStringBytes: { max: MAX_TEXT_BYTES, label: `${MAX_TEXT_BYTES / 1e6} MB of text` },
  unpackedBytes: { max: MAX_UNPACKED_BYTES, label: `${MAX_UNPACKED_BYTES / 1e6} MB unpacked` },
};

/** Counts what one file has consumed. Call `consume` before allocating: it throws once a limit is exceeded. */
export class ParseBudget {
  private readonly totals = new Map<keyof typeof LIMITS, number>();

  constructor(private readonly noun: string) {}

  consume(resource: keyof typeof LIMITS, amount = 1): void {
    const total = (this.totals.get(resource) ?? 0) + amount;
    this.totals.set(resource, total);
    const { max, label } = LIMITS[resource];
    if (total > max) throw new UserError(`${this.noun} is over the limit of ${label}.`);
  }
}

/** macOS may store é as e and a combining accent, which would be a different URL. */
export const normalizeCell = (cell: string): string => cell.trim().normalize();

/** For each column, how many of the first `SAMPLE_ROW_COUNT` rows hold an address there. */
export function countAddresses(rows: Row[], isAddress: TableOptions['isAddress']): number[] {
  const counts: number[] = [];
  for (const { cells } of rows.slice(0, SAMPLE_ROW_COUNT))
    for (const [index, cell] of cells.entries())
      counts[index] = (counts[index] ?? 0) + Number(cell !== '' && isAddress(String(cell)));
  return counts;
}
