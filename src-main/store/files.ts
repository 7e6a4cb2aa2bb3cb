import { access, constants, readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { messageOf, UserError } from '../../src-shared/user-error.ts';

export const LOCKED_REASON = 'another Sitewalk process has it open; close that first';

const DAMAGE = /Could not read enough bytes|Data Corruption Error|Corrupt (database|WAL) file|Serialization Error/;

const REASONS: [RegExp, string][] = [
  [/ENOENT|No such file/, 'there is no such file or folder'],
  [/ENOTDIR|Not a directory/, 'part of its path is not a folder'],
  [/EISDIR|Is a directory/, 'it is a folder'],
  // DuckDB's own words. The operating system's part of the message is localised on Windows.
  [/Could not set lock|File is already open in|used by another process/, LOCKED_REASON],
  [/EBUSY/, 'another program has it open; close it first'],
  // Windows gives this error for replacing a workbook that is open in Excel.
  [/EPERM.*rename/, 'permission is denied; if another program has it open, close it first'],
  [/EACCES|EPERM|Permission denied/, 'permission is denied'],
  [/EROFS|Read-only file system/, 'the disk is read-only'],
  [/ENOSPC|EDQUOT|EFBIG|No space left|quota exceeded|File too large|not enough space/, 'the disk is full'],
];

/** Words a failure of the file system or of DuckDB as one sentence. */
export function fileError(action: 'read' | 'write', path: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const message = messageOf(error);
  const reason = REASONS.find(([pattern]) => pattern.test(message))?.[1] ?? message.split('\n')[0];
  return new UserError(`Cannot ${action} ${path}: ${reason}.`);
}

export const createDamageError = (path: string): UserError =>
  new UserError(`${path} is damaged or incomplete; copy it again from the original or a backup.`);

export const isDamage = (error: unknown): boolean => DAMAGE.test(messageOf(error));

/** Words DuckDB's failures of storage, and leaves any other error as it is. */
export function writeError(path: string, error: unknown): unknown {
  if (isDamage(error)) return createDamageError(path);
  const message = messageOf(error);
  const isStorageFailure =
    /IO Error|Failed to (commit|create checkpoint)|Could not (write|fsync) file/.test(message) &&
    !message.includes('Out of Memory Error');
  return isStorageFailure ? fileError('write', path, error) : error;
}

/** The error to show, if `error` is one that the user can act on. A full disk is one wherever it strikes. */
export function toUserError(error: unknown): UserError | undefined {
  if (error instanceof UserError) return error;
  const { code = '', path = 'a file' } = (error ?? {}) as NodeJS.ErrnoException;
  return ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS'].includes(code) ? fileError('write', path, error) : undefined;
}

/** Fails before any work is done if a file could not be put there. Returns whether one is there already. */
export async function checkWritable(path: string): Promise<boolean> {
  try {
    await access(`${dirname(resolve(path))}/`, constants.W_OK);
    const found = await stat(path).catch(() => null);
    if (found?.isDirectory()) throw new Error('EISDIR');
    return found !== null;
  } catch (error) {
    throw fileError('write', path, error);
  }
}

export async function readInput(path: string, maxBytes: number): Promise<Buffer> {
  try {
    if ((await stat(path)).size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 1e6} MB`);
    return await readFile(path);
  } catch (error) {
    throw fileError('read', path, error);
  }
}
