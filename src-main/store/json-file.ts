import { readFile, rm } from 'node:fs/promises';
import { Low } from 'lowdb';
import pLimit from 'p-limit';
import { z } from 'zod';
import { UserError } from '../../src-shared/user-error.ts';
import { writeFilesAtomically } from './atomic-write.ts';
import { fileError } from './files.ts';
import { damageEvents, quarantineFile } from './quarantine.ts';
import { salvageValidData } from './salvage.ts';

const Versioned = z.object({ version: z.int() });

export interface JsonFileOptions {
  /** For a file that grants access: deleting it may be meant to revoke that, so the backup must not undo it. */
  resetsWhenDeleted?: boolean;
}

export interface JsonFile<Data> extends Low<Data> {
  /** Set if the file was damaged or missing. `text` is what the damaged file and a damaged backup held. */
  recovery?: { text: string };
}

/** One queue for all files, so that no open reads a file while another open repairs it or a write replaces it. */
const runExclusively = pLimit(1);

const getBackupPath = (path: string) => `${path}.bak`;

/** Null if the file does not exist. `data` is undefined if it is damaged. */
async function readJson<Data>(path: string, schema: z.ZodType<Data>, maxVersion: number) {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null;
    throw fileError('read', path, error);
  });
  if (!bytes) return null;
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    // No schema accepts undefined.
  }
  if ((Versioned.safeParse(value).data?.version ?? 0) > maxVersion) {
    throw new UserError(`${path} was written by a newer Sitewalk, and was left as it is: update Sitewalk to use it.`);
  }
  // Parsing fills in the defaults of fields that the file predates.
  return { bytes, value, data: schema.safeParse(value).data };
}

/** The backup is replaced first, so it is never older than the file, and restoring it revives no revoked key. */
const writeJson = (path: string, data: unknown) =>
  writeFilesAtomically([getBackupPath(path), path], JSON.stringify(data, null, 2));

async function loadJson<Data extends { version: number }>(
  path: string,
  schema: z.ZodType<Data>,
  initial: Data,
  { resetsWhenDeleted }: JsonFileOptions,
): Promise<Pick<JsonFile<Data>, 'data' | 'recovery'>> {
  const backupPath = getBackupPath(path);
  const file = await readJson(path, schema, initial.version);
  if (file?.data) {
    const isBackedUp = await readFile(backupPath).then(
      (bytes) => bytes.equals(file.bytes),
      () => false,
    );
    // A full disk must not keep the user from starting Sitewalk to delete audits.
    if (!isBackedUp) await writeFilesAtomically([backupPath], file.bytes).catch(console.error);
    return { data: file.data };
  }

  const backup = await readJson(backupPath, schema, initial.version);
  if (!file && !backup) return { data: initial };
  const restored = file || !resetsWhenDeleted ? backup?.data : undefined;
  const salvage = (value: unknown) =>
    salvageValidData({ ...initial, ...z.looseObject({}).safeParse(value).data, version: initial.version }, schema);
  const salvaged = !restored && file?.value !== undefined ? salvage(file.value) : undefined;
  const data = restored ?? salvaged ?? initial;

  const copyNames: string[] = [];
  if (file) copyNames.push((await quarantineFile(path)).copyName);
  if (backup && !restored) copyNames.push((await quarantineFile(backupPath)).copyName);
  await writeJson(path, data);

  const outcome = restored
    ? 'was restored from its backup'
    : salvaged
      ? 'had no usable backup, so only its valid entries were kept'
      : file
        ? 'had no usable backup, so it was reset'
        : 'was reset';
  const kept = copyNames.length > 0 ? ` The previous content is kept as ${copyNames.join(' and ')}.` : '';
  damageEvents.emit('damage', path, (name) => `${name} was ${file ? 'damaged' : 'missing'} and ${outcome}.${kept}`);
  return { data, recovery: { text: restored ? '' : `${file?.bytes ?? ''}\n${backup?.bytes ?? ''}` } };
}

/**
 * Opens a small file of the workspace, which is mirrored in a backup at each write. A damaged file is quarantined,
 * recovered as far as possible and reported. One with a version above that of `initial` is refused and left as it is.
 */
export async function openJsonFile<Data extends { version: number }>(
  path: string,
  schema: z.ZodType<Data>,
  initial: Data,
  options: JsonFileOptions = {},
): Promise<JsonFile<Data>> {
  const { data, recovery } = await runExclusively(loadJson<Data>, path, schema, initial, options);
  let queuedWrite: Promise<void> | undefined;
  const file: Low<Data> = new Low(
    {
      read: async () => data,
      // Calls that arrive before a queued write starts share it.
      write: () =>
        (queuedWrite ??= runExclusively(() => {
          queuedWrite = undefined;
          return writeJson(path, file.data);
        })),
    },
    data,
  );
  return Object.assign(file, { recovery });
}

/** Sets one property of the file's data and writes it. If that fails, the property has its previous value again. */
export async function saveProperty<Data, Key extends keyof Data>(
  file: Low<Data>,
  key: Key,
  value: Data[Key],
): Promise<void> {
  const previous = file.data[key];
  file.data[key] = value;
  await file.write().catch((error: unknown) => {
    if (file.data[key] === value) file.data[key] = previous;
    throw error;
  });
}

export async function removeJsonFile(path: string): Promise<void> {
  for (const name of [getBackupPath(path), path]) await rm(name, { force: true });
}
