import { createWriteStream } from 'node:fs';
import { mkdir, open, rm, rmdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../src-shared/user-error.ts';
import { replaceFile } from '../store/atomic-write.ts';
import { checkWritable, fileError } from '../store/files.ts';
import { createTemporaryPath, removeStaleTemporaryFiles } from '../store/temporary-files.ts';

export type Content = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

export interface NamedContent {
  name: string;
  content: Content;
}

export interface SaveOptions {
  /** Files that are being read, which no export may replace under any name. */
  audits?: string[];
  signal?: AbortSignal;
}

/** Lets the next rows be made while the disk takes the last. */
const WRITE_AHEAD_BYTES = 1 << 22;

export const writeContent = (path: string, content: Content): Promise<void> =>
  pipeline(content, createWriteStream(path, { highWaterMark: WRITE_AHEAD_BYTES }));

async function checkTarget(path: string, audits: string[]): Promise<void> {
  if (!(await checkWritable(path))) return;
  for (const audit of audits) {
    const [target, original] = await Promise.all([stat(path), stat(audit)]);
    if (target.ino === original.ino && target.dev === original.dev) throw new UserError(`${path} is the audit itself.`);
  }
  // Windows cannot replace a file that is open in Excel. Finding out now keeps a set of files from being half replaced.
  if (process.platform !== 'win32') return;
  await open(path, 'r+').then(
    (file) => file.close(),
    (error: unknown) => {
      throw fileError('write', path, error);
    },
  );
}

export interface Draft {
  path: string;
  write(draft: string): Promise<unknown>;
}

/** Writes each file beside its place, and moves them there only once all are complete. */
export async function save(files: Draft[], { audits = [], signal }: SaveOptions = {}): Promise<void> {
  for (const { path } of files) await checkTarget(path, audits);
  for (const directory of new Set(files.map(({ path }) => dirname(path)))) await removeStaleTemporaryFiles(directory);
  const drafts = files.map((file) => ({ ...file, draft: createTemporaryPath(dirname(file.path), 'export') }));
  const blame = (path: string) => (error: unknown) => {
    signal?.throwIfAborted();
    throw fileError('write', path, error);
  };
  try {
    for (const { path, draft, write } of drafts) await write(draft).catch(blame(path));
    signal?.throwIfAborted();
    for (const { path, draft } of drafts) await replaceFile(draft, path).catch(blame(path));
  } finally {
    await Promise.all(drafts.map(({ draft }) => rm(draft, { force: true })));
  }
}

export const draftsIn = (folder: string, files: NamedContent[]): Draft[] =>
  files.map(({ name, content }) => ({ path: join(folder, name), write: (draft) => writeContent(draft, content) }));

/** Makes the folder if it is not there, and touches nothing else that it holds. */
export async function saveFolder(folder: string, files: NamedContent[], options?: SaveOptions): Promise<void> {
  const isNew = await mkdir(folder).then(
    () => true,
    (error: NodeJS.ErrnoException) => {
      if (error.code === 'EEXIST') return false;
      throw fileError('write', folder, error);
    },
  );
  await save(draftsIn(folder, files), options).catch(async (error: unknown) => {
    if (isNew) await rmdir(folder);
    throw error;
  });
}
