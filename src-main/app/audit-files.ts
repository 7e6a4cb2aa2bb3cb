import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { AuditPlan, Credentials } from '../../src-shared/projects.ts';
import { Access, Settings } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Host } from './host.ts';
import { readSecret, writeSecret } from './secret-file.ts';

const NO_ACCESS = Access.parse({});
const LOGIN = /^([a-z]+:\/\/)?[^/?#]*@/i;
const Plan = z.object({ settings: Settings, needsAccess: z.boolean() });

/** What one audit keeps on disk: its file, and beside it the settings and secrets needed to run it again. */
export async function openAuditFiles({ dataDir, cipher }: Host) {
  const folder = join(dataDir, 'audits');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const pathOf = (id: string, ending: string) => join(folder, `${id}.${ending}`);
  const removeAll = async (wanted: (name: string) => boolean) => {
    const names = (await readdir(folder)).filter(wanted);
    await Promise.all(names.map((name) => rm(join(folder, name), { recursive: true, force: true })));
  };
  await removeAll((name) => name.endsWith('.part'));
  const readPlan = (id: string) => readSecret(pathOf(id, 'plan'), Plan, cipher);

  const files = {
    audit: (id: string) => pathOf(id, 'sitewalk'),
    /** An audit file on its way in. One that never arrived whole is removed at the next start. */
    partial: (id: string) => pathOf(id, 'part'),

    /** Where the keychain refuses, nothing is kept, and resuming asks for the credentials again. */
    async saveAccess(id: string, access: Access): Promise<void> {
      const path = pathOf(id, 'secret');
      const isKept = !isDeepStrictEqual(access, NO_ACCESS) && (await writeSecret(path, access, cipher));
      if (!isKept) await rm(path, { force: true });
    },

    access: async (id: string): Promise<Access> =>
      (await readSecret(pathOf(id, 'secret'), Access, cipher)) ?? NO_ACCESS,

    /** As `access`, but refuses an unreadable file: going ahead would bypass the proxy that it may hold. */
    async requireAccess(id: string): Promise<Access> {
      const access = await files.access(id);
      if (access !== NO_ACCESS || !existsSync(pathOf(id, 'secret'))) return access;
      throw new UserError(
        'The stored credentials or proxy of this audit can no longer be read: give the credentials again, or set up a new audit.',
        { kind: 'give-credentials' },
      );
    },

    /** All that it takes to start an audit later. `id` may also be a schedule's. */
    async savePlan(id: string, { settings, access }: AuditPlan): Promise<void> {
      const needsAccess = !isDeepStrictEqual(access, NO_ACCESS);
      await files.saveAccess(id, access);
      // Only a login in a typed address makes settings secret, and other audits should not wake the keychain.
      const hasLogin = [settings.address, settings.sitemaps, settings.list].flat().some((url) => LOGIN.test(url));
      const isKept = await writeSecret(pathOf(id, 'plan'), { settings, needsAccess }, hasLogin ? cipher : undefined);
      if (!isKept) await rm(pathOf(id, 'plan'), { force: true });
    },

    askedSettings: async (id: string) => (await readPlan(id))?.settings,

    async plan(id: string): Promise<AuditPlan> {
      const [asked, access] = [await readPlan(id), await files.access(id)];
      // Going ahead without the login or the proxy would audit something else than was asked for.
      if (!asked || (asked.needsAccess && access === NO_ACCESS)) {
        throw new UserError('The settings or credentials of this audit can no longer be read, so set it up again.');
      }
      return { settings: asked.settings, access };
    },

    /** The audit's access, with credentials that the user has just given, which are then kept. */
    async accessWith(id: string, credentials: Credentials | undefined): Promise<Access> {
      if (!credentials) return files.requireAccess(id);
      const access = { ...(await files.access(id)), ...credentials };
      await files.saveAccess(id, access);
      return access;
    },

    remove: (id: string) => removeAll((name) => name.startsWith(`${id}.`)),
  };
  return files;
}
export type AuditFiles = Awaited<ReturnType<typeof openAuditFiles>>;
