import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { writeFilesAtomically } from './atomic-write.ts';

/** Reports of damaged files. `describe` words the report, given the name under which `path` is shown. */
export const damageEvents = new EventEmitter<{ damage: [path: string, describe: (name: string) => string] }>();

/** Copies a file to where nothing overwrites it. The copy is named by its content, so that repeating this adds none. */
export async function quarantineFile(path: string): Promise<{ copyName: string; isNew: boolean }> {
  const content = await readFile(path);
  const copyPath = `${path}.damaged-${createHash('sha256').update(content).digest('hex').slice(0, 8)}`;
  const isNew = !existsSync(copyPath);
  if (isNew) await writeFilesAtomically([copyPath], content);
  return { copyName: basename(copyPath), isNew };
}
