import { existsSync } from 'node:fs';
import { constants, copyFile, open, realpath, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Settings } from '../../src-shared/settings.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { replaceFile } from './atomic-write.ts';
import { Database } from './database.ts';
import { checkWritable, createDamageError, fileError, isDamage, LOCKED_REASON } from './files.ts';
import { type Notes, readNotes, writeNotes } from './notes.ts';
import { FORMAT_VERSION, SCHEMA } from './schema.ts';
import { createTemporaryPath, removeStaleTemporaryFiles } from './temporary-files.ts';

export interface AuditFile {
  path: string;
  db: Database;
  notes: Notes;
}

/** A DuckDB file starts with three headers of 4 KB. The first has the magic bytes, after an 8-byte checksum. */
const HEADER_BYTES = 3 * 4_096;

const createNotAnAuditError = (path: string) => new UserError(`${path} is not a Sitewalk audit.`);

/** Given any other file, DuckDB would try to read it as CSV, JSON or SQLite. */
async function checkHeader(path: string): Promise<void> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0);
  const hasMagicBytes = buffer.toString('latin1', 8, 12) === 'DUCK';
  const isComplete = bytesRead === HEADER_BYTES;
  if (hasMagicBytes && isComplete) return;
  if (hasMagicBytes || (isComplete && buffer.subarray(0, 64).every((byte) => byte === 0)))
    throw createDamageError(path);
  if (bytesRead === 0)
    throw new UserError(`${path} is empty, so it is not a Sitewalk audit, or a damaged copy of one.`);
  throw isComplete
    ? new UserError(`${path} is not a Sitewalk audit, or its header is damaged.`)
    : createNotAnAuditError(path);
}

async function readAuditNotes(db: Database, path: string): Promise<Notes> {
  const notes = await readNotes(db).catch((error: unknown) => {
    if (error instanceof UserError) throw error;
    return null;
  });
  if (typeof notes?.format !== 'number') {
    // Until the first checkpoint, even the tables exist only in the write-ahead log.
    if (await db.one('FROM duckdb_tables() LIMIT 1')) throw createNotAnAuditError(path);
    throw new UserError(
      existsSync(`${path}.wal`)
        ? `${path} is incomplete, and its write-ahead log ${path}.wal is damaged; copy both again.`
        : `${path} is incomplete: its crawl was interrupted, and the pages are in ${path}.wal, which is missing. Copy that file too.`,
    );
  }
  if (notes.format > FORMAT_VERSION) {
    throw new UserError(`${path} was made by a newer Sitewalk; update Sitewalk to open it.`);
  }
  if (!notes.origin || !notes.state || !notes.rules) throw createDamageError(path);
  // A setting that the file predates has its default.
  notes.origin.settings = { ...Settings.parse({}), ...notes.origin.settings };
  return notes;
}

export async function openAudit(path: string, mode: 'READ_ONLY' | 'READ_WRITE'): Promise<AuditFile> {
  await removeStaleTemporaryFiles(dirname(path));
  let db: Database | undefined;
  try {
    await checkHeader(path);
    db = await Database.open(path, mode);
    return { path, db, notes: await readAuditNotes(db, path) };
  } catch (error) {
    db?.close();
    if (/replaying WAL|Corrupt WAL|WAL checkpoint iteration/.test(messageOf(error))) {
      throw new UserError(
        `${path}.wal is damaged or belongs to another copy of the audit; copy both files again, or move it away to open the audit without its last pages.`,
      );
    }
    throw isDamage(error) ? createDamageError(path) : fileError('read', path, error);
  }
}

/** Reads no more than the notes, where opening the results would first analyse an interrupted audit. */
export async function notesIn(path: string): Promise<Notes> {
  const { db, notes } = await openAudit(path, 'READ_ONLY');
  db.close();
  return notes;
}

/** Moves a killed crawl's write-ahead log into its file, which can then be copied alone. Fails if the audit is in use. */
export async function checkpointAudit(path: string): Promise<Notes> {
  const { db, notes } = await openAudit(path, 'READ_WRITE');
  await db.run('CHECKPOINT').finally(() => db.close());
  return notes;
}

async function getFileVersion(path: string): Promise<string> {
  const { ino, size, mtimeMs } = await stat(path);
  return `${ino} ${size} ${mtimeMs} ${existsSync(`${path}.wal`)}`;
}

/** Locks the audit and copies it to `draftPath`. Returns the database that holds the lock. */
async function lockAndCopy(path: string, draftPath: string): Promise<AuditFile> {
  // The copy precedes the lock: Windows refuses to read a locked file, and on POSIX closing the source releases the lock.
  await checkpointAudit(path);
  const version = await getFileVersion(path);
  await copyFile(path, draftPath, constants.COPYFILE_FICLONE).catch((error: unknown) => {
    throw fileError('write', path, error);
  });
  const original = await openAudit(path, 'READ_WRITE');
  if (version === (await getFileVersion(path).catch(() => null))) return original;
  original.db.close();
  throw new UserError(`Another process changed ${path} just now; try again.`);
}

/**
 * Applies `change` to a copy, which replaces the audit only on success. An analysis spans many transactions, so in
 * place a full disk or a kill would leave it half applied.
 */
export async function editAudit<Value>(path: string, change: (file: AuditFile) => Promise<Value>): Promise<Value> {
  const targetPath = await realpath(path).catch(() => path);
  const draftPath = createTemporaryPath(dirname(targetPath), 'edit');
  try {
    let value: Value;
    {
      using databases = new DisposableStack();
      const original = await lockAndCopy(path, draftPath);
      databases.defer(() => original.db.close());
      const db = await Database.open(draftPath, 'READ_WRITE', path);
      databases.defer(() => db.close());
      value = await change({ ...original, db });
      await db.run('CHECKPOINT');
    }
    await replaceFile(draftPath, targetPath).catch((error: unknown) => {
      throw fileError('write', path, error);
    });
    return value;
  } finally {
    await Promise.allSettled([draftPath, `${draftPath}.wal`].map((name) => rm(name, { force: true })));
  }
}

/** Runs one transaction in place. Once that is committed the change is durable, even if closing cannot checkpoint it. */
export async function commitToAudit(path: string, change: (db: Database) => Promise<unknown>): Promise<void> {
  const { db } = await openAudit(path, 'READ_WRITE');
  await db.transaction(() => change(db)).finally(() => db.close());
}

/** Asked before the site is, so that a mistake in the path costs no crawl. */
export async function checkNewAudit(path: string, overwrite: boolean): Promise<void> {
  if (!(await checkWritable(path))) return;
  if (!overwrite) throw new UserError(`${path} exists already.`, { kind: 'overwrite' });
  // Removing a file that another process is filling would lose that crawl.
  await openAudit(path, 'READ_WRITE').then(
    ({ db }) => db.close(),
    (error: UserError) => {
      if (error.message.includes(LOCKED_REASON)) throw error;
    },
  );
}

export async function createAudit(path: string, first: Pick<Notes, 'origin' | 'state' | 'rules'>): Promise<AuditFile> {
  const notes = { format: FORMAT_VERSION, ...first };
  await removeStaleTemporaryFiles(dirname(path));
  try {
    await Promise.all([path, `${path}.wal`].map((old) => rm(old, { force: true })));
    const db = await Database.open(path, 'READ_WRITE');
    await db.transaction(() => db.run(SCHEMA).then(() => writeNotes(db, notes)));
    return { path, db, notes };
  } catch (error) {
    throw fileError('write', path, error);
  }
}
