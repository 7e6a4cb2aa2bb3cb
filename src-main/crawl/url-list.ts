import { FULL, isUrl } from '../../src-shared/import/addresses.ts';
import { createCellTest, extractAddresses } from '../../src-shared/import/url-column.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { readFirstSheet } from '../import/sheets.ts';
import { resolveUrl } from '../page/references.ts';

/** The URLs of a text, CSV or XLSX file, in order and each once. One with no scheme is returned as written. */
export async function readUrlList(bytes: Uint8Array, { encoding }: { encoding?: string } = {}): Promise<string[]> {
  const rows = await readFirstSheet(bytes, { noun: 'The list', isAddress: createCellTest(isUrl), encoding });
  const { addresses } = extractAddresses(rows, isUrl);
  if (addresses.length === 0)
    throw new UserError('The list has no URLs; each needs its host, as in https://example.com/page.');
  return [...new Set(addresses.map((address) => (FULL.test(address) ? (resolveUrl(address) ?? address) : address)))];
}
