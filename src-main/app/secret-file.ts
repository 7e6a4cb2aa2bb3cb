import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import { writeFilesAtomically } from '../store/atomic-write.ts';
import { damageEvents, quarantineFile } from '../store/quarantine.ts';
import type { Cipher } from './host.ts';

/** Readable by the owner only, and encrypted where there is a keychain. False if the keychain refuses. */
export async function writeSecret(path: string, value: unknown, cipher?: Cipher): Promise<boolean> {
  const text = JSON.stringify(value);
  const content = cipher ? await cipher.encrypt(text).catch(() => null) : text;
  if (content === null) return false;
  await writeFilesAtomically([path], content);
  return true;
}

/**
 * Null if the file does not exist or cannot be read. An unreadable file is reported once and quarantined. It also stays
 * in place, since a locked keychain may decrypt it later. A file that was written without a cipher is read without.
 */
export async function readSecret<Value>(
  path: string,
  schema: z.ZodType<Value>,
  cipher?: Cipher,
): Promise<Value | null> {
  const parse = (text: string) => schema.parse(JSON.parse(text));
  try {
    const bytes = await readFile(path);
    try {
      return parse(bytes.toString());
    } catch (error) {
      if (!cipher) throw error;
      return parse(await cipher.decrypt(bytes));
    }
  } catch {
    if (!existsSync(path)) return null;
    const copy = await quarantineFile(path).catch(() => null);
    if (copy?.isNew === false) return null;
    const cause = cipher ? 'is damaged, or the keychain cannot decrypt it' : 'is damaged or unreadable';
    const kept = copy ? ` A copy is kept as ${copy.copyName}.` : '';
    damageEvents.emit('damage', path, (name) => `${name} ${cause}, so its settings must be entered again.${kept}`);
    return null;
  }
}
