import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileError } from './files.ts';
import { createTemporaryPath } from './temporary-files.ts';

const MAX_RENAME_RETRIES = process.platform === 'win32' ? 10 : 0;
const RENAME_RETRY_MS = 100;

/** On Windows a rename fails for as long as a virus scanner or an indexer has either file open. */
export async function replaceFile(draftPath: string, path: string): Promise<void> {
  for (let retryCount = 0; ; retryCount++) {
    try {
      return await rename(draftPath, path);
    } catch (error) {
      if (retryCount === MAX_RENAME_RETRIES) throw error;
      await sleep(RENAME_RETRY_MS);
    }
  }
}

/**
 * Writes `content` to each of `paths`, readable by the owner only. Every draft is flushed before the first rename, so
 * a full disk changes no file and a power cut leaves none empty. The files are replaced in the order given.
 */
export async function writeFilesAtomically(paths: string[], content: string | Uint8Array): Promise<void> {
  const drafts = paths.map((path) => ({ path, draftPath: createTemporaryPath(dirname(path), 'edit') }));
  try {
    for (const { draftPath } of drafts) await writeFile(draftPath, content, { mode: 0o600, flush: true });
    for (const { path, draftPath } of drafts) await replaceFile(draftPath, path);
  } catch (error) {
    await Promise.allSettled(drafts.map(({ draftPath }) => rm(draftPath, { force: true })));
    throw fileError('write', paths.at(-1) as string, error);
  }
}
