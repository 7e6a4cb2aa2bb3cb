import { MAX_LIST_URLS } from '../defaults.ts';
import { UserError } from '../user-error.ts';
import { figure } from '../words.ts';
import { FULL, URL_HEADING } from './addresses.ts';
import { countAddresses, type Row, type TableOptions } from './table.ts';

type AddressTest = TableOptions['isAddress'];

/** Splits addresses that stand side by side in `cell`. Other whitespace is part of an address, as in `/my photo.jpg`. */
function splitAddresses(cell: string, isAddress: AddressTest): string[] {
  if (!/\s/.test(cell)) return [cell];
  const parts: string[] = [];
  let isInPath = false;
  for (const [spacedWord] of cell.matchAll(/\s*\S+/g)) {
    const word = spacedWord.trimStart();
    const startsAddress: boolean = isAddress(word) && (!isInPath || /^www\.|[/:]./i.test(word) || word.endsWith('/'));
    const previous = parts.pop();
    if (previous === undefined) parts.push(word);
    else if (startsAddress && word !== '/') parts.push(previous.replace(/(?<![\s,;])[\s,;]+$/, ''), word);
    else parts.push(previous + spacedWord);
    isInPath = (isInPath && !startsAddress) || word.replace(FULL, '').includes('/');
  }
  return parts;
}

/** Extends `isAddress` to a cell of several addresses, such as `a.test b.test`, which is not one as a whole. */
export const createCellTest =
  (isAddress: AddressTest): AddressTest =>
  (cell) =>
    isAddress(cell) || cell.split(/\s+/, 2).every(isAddress);

/**
 * The addresses of a table, in order: those of the column headed URL, else of the column with the most.
 * `skippedRowCount` counts the rows below the header that have none in that column.
 */
export function extractAddresses(
  rows: Row[],
  isAddress: AddressTest,
): { addresses: string[]; skippedRowCount: number } {
  const counts = countAddresses(rows, createCellTest(isAddress));
  const findHeading = (row?: Row) =>
    row?.cells.findIndex((cell, index) => URL_HEADING.test(String(cell)) && (counts[index] ?? 0) > 0) ?? -1;
  const headerIndex = rows.slice(0, 50).findIndex((row) => findHeading(row) >= 0);
  const column = headerIndex >= 0 ? findHeading(rows[headerIndex]) : counts.indexOf(Math.max(...counts));
  let skippedRowCount = 0;
  let addressCount = 0;
  const addresses = rows.slice(headerIndex + 1).flatMap(({ cells }) => {
    // In a table of one row, the addresses stand side by side.
    const candidates = rows.length === 1 ? cells : [cells[column] ?? ''];
    const found = candidates.flatMap((cell) => splitAddresses(String(cell), isAddress)).filter(isAddress);
    if (found.length === 0) skippedRowCount++;
    addressCount += found.length;
    if (addressCount > MAX_LIST_URLS)
      throw new UserError(`The list is over the limit of ${figure(MAX_LIST_URLS)} URLs.`);
    return found;
  });
  return { addresses, skippedRowCount };
}
