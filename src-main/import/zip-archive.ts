import { type FileEntry, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import type { ParseBudget } from '../../src-shared/import/table.ts';

/** Real workbooks compress less than this. The allowance lets a small file of any ratio through. */
const MAX_COMPRESSION_RATIO = 100;
const ALLOWANCE_BYTES = 50_000_000;

export type ZipEntries = Map<string, FileEntry>;

/**
 * Lists the files of an archive by path, and inflates none. The declared sizes count against `budget`;
 * zip.js fails the stream of an entry that inflates to more than it declares.
 */
export async function listZipEntries(bytes: Uint8Array, budget: ParseBudget): Promise<ZipEntries> {
  const entries: ZipEntries = new Map();
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true });
  let unpackedBytes = 0;
  for await (const entry of reader.getEntriesGenerator()) {
    budget.consume('zipEntries');
    budget.consume('unpackedBytes', entry.uncompressedSize);
    unpackedBytes += entry.uncompressedSize;
    if (unpackedBytes > ALLOWANCE_BYTES + MAX_COMPRESSION_RATIO * bytes.length)
      throw new Error(`it unpacks to over ${MAX_COMPRESSION_RATIO} times its size`);
    if (!entry.directory) entries.set(entry.filename, entry);
  }
  return entries;
}
