import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, UserError } from '../../src-shared/user-error.ts';

const SQLITE_BUSY = 5;
const SQLITE_NOTADB = 26;

const getSqliteCode = (error: unknown) => (error as { errcode?: number }).errcode;

/** Node has no file-locking API. An exclusive SQLite transaction is an `fcntl` or `LockFileEx` lock on an empty file. */
function acquireFileLock(path: string): DatabaseSync {
  const database = new DatabaseSync(path);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return database;
  } catch (error) {
    database.close();
    if (getSqliteCode(error) !== SQLITE_NOTADB) throw error;
    // SQLite could read the file, so no other process holds it.
    writeFileSync(path, '');
    return acquireFileLock(path);
  }
}

function describeHolder(pidPath: string): string {
  try {
    return `Another Sitewalk (process ${Number(readFileSync(pidPath, 'utf8'))})`;
  } catch {
    return 'Another Sitewalk';
  }
}

/**
 * Keeps other processes out of `directory`, where they would overwrite this one's projects. The operating system
 * releases the lock with the process, so it cannot go stale. Returns the function that releases it earlier.
 */
export function lockWorkspace(directory: string): () => void {
  const pidPath = join(directory, 'lock');
  let lock: DatabaseSync;
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    lock = acquireFileLock(join(directory, 'lock.sqlite'));
  } catch (error) {
    throw new UserError(
      getSqliteCode(error) === SQLITE_BUSY
        ? `${describeHolder(pidPath)} is using ${directory}; close it first.`
        : `Sitewalk cannot keep its data in ${directory}: ${messageOf(error)}.`,
    );
  }
  try {
    writeFileSync(pidPath, String(process.pid));
  } catch {
    // The id only serves `describeHolder`, and a full disk must not keep the user from starting to delete audits.
  }
  return () => {
    if (!lock.isOpen) return;
    rmSync(pidPath, { force: true });
    lock.close();
  };
}
