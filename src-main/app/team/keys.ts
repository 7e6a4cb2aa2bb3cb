import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../../src-shared/user-error.ts';
import { openJsonFile } from '../../store/json-file.ts';
import type { ApiPart } from '../services.ts';

/** A server that restarts unwatched prints keys that nobody ever uses. */
const MAX_UNUSED_ADMIN_KEYS = 5;
const ADMIN = { name: 'Admin', role: 'admin' } as const;

const Key = z.object({
  id: z.uuid(),
  name: z.string(),
  role: z.enum(['admin', 'user']),
  hash: z.string(),
  createdAt: z.iso.datetime(),
  usedAt: z.iso.datetime().nullable(),
});
export type Key = z.infer<typeof Key>;
const Stored = z.object({ version: z.literal(1), keys: z.array(Key) });

export const newToken = () => randomBytes(24).toString('base64url');

/** A key is 192 random bits, so there is no dictionary for a salt or a slow hash to hold off. */
const hashOf = (key: string) => createHash('sha256').update(key).digest('hex');

/** The keys to a server. Only their hashes are stored. */
export async function openKeys(dataDir: string) {
  const file = await openJsonFile(
    join(dataDir, 'keys.json'),
    Stored,
    { version: 1, keys: [] },
    { resetsWhenDeleted: true },
  );
  const { data } = file;
  const events = new EventEmitter<{ revoked: [id: string] }>();

  function add(owner: Pick<Key, 'name' | 'role'>, key = newToken(), usedAt: string | null = null) {
    const id = randomUUID();
    data.keys.push({ id, ...owner, hash: hashOf(key), createdAt: new Date().toISOString(), usedAt });
    return { id, key };
  }

  const api: ApiPart<'keys'> = {
    'keys.list': async () =>
      data.keys
        .filter(({ role }) => role === 'user')
        .map(({ id, name, createdAt, usedAt }) => ({ id, name, createdAt, usedAt })),

    async 'keys.create'({ name }) {
      if ([ADMIN, ...data.keys].some((other) => other.name.toLowerCase() === name.toLowerCase())) {
        throw new UserError(`There is a key named “${name}” already.`);
      }
      const created = add({ name, role: 'user' });
      await file.write().catch((error: unknown) => {
        data.keys = data.keys.filter(({ id }) => id !== created.id);
        throw error;
      });
      return created;
    },

    async 'keys.revoke'({ id }) {
      const key = data.keys.find((other) => other.id === id && other.role === 'user');
      if (!key) throw new UserError('This key no longer exists.');
      data.keys = data.keys.filter((other) => other !== key);
      events.emit('revoked', id);
      await file.write();
    },
  };

  return {
    api,
    events,

    /** Comparing hashes tells an observer of the timing nothing about a key. */
    find(key: string): Key | undefined {
      const hash = hashOf(key);
      return data.keys.find((other) => other.hash === hash);
    },

    noteUse(key: Key): void {
      key.usedAt = new Date().toISOString();
      file.write().catch(console.error);
    },

    /** A hash cannot be printed, so each start has a key of its own. Earlier ones keep bookmarks and open tabs working. */
    async issueAdminKey(revokeEarlier: boolean): Promise<string> {
      // A workspace from before there were teams holds its one key as it is.
      const plainFile = join(dataDir, 'key');
      const plain = (await readFile(plainFile, 'utf8').catch(() => '')).trim();
      if (plain) add(ADMIN, plain, new Date().toISOString());
      const earlier = data.keys.filter(({ role }) => role === 'admin');
      const stale = revokeEarlier ? earlier : earlier.filter(({ usedAt }) => !usedAt).slice(0, -MAX_UNUSED_ADMIN_KEYS);
      data.keys = data.keys.filter((key) => !stale.includes(key));
      const { key } = add(ADMIN);
      await file.write();
      await rm(plainFile, { force: true });
      return key;
    },
  };
}
export type Keys = Awaited<ReturnType<typeof openKeys>>;
