import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { WorkspaceNotice } from '../../src-shared/api/notices.ts';
import type { AppEvent } from '../../src-shared/contract.ts';
import type { Caller } from '../../src-shared/roles.ts';
import { openJsonFile, saveProperty } from '../store/json-file.ts';
import { damageEvents } from '../store/quarantine.ts';
import type { ApiPart } from './services.ts';

const MAX_NOTICES = 100;
const ADMIN_FILES = ['keys.json', 'server.json', 'alerts.secret'];

const Stored = z.object({ version: z.literal(1), notices: z.array(WorkspaceNotice) });

const isVisibleTo = ({ role }: Caller, { isAdminOnly }: WorkspaceNotice) => role !== 'user' || !isAdminOnly;

/** Logs each report of damage in `dataDirectory`, and stores it until it is dismissed: a server restarts unattended. */
export async function openNotices(dataDirectory: string, emit: (event: AppEvent) => void) {
  const file = await openJsonFile(join(dataDirectory, 'notices.json'), Stored, { version: 1, notices: [] });
  let lastWrite = Promise.resolve();

  function addNotice(message: string, isAdminOnly = false): void {
    console.error(message);
    const notice = { id: randomUUID(), createdAt: new Date().toISOString(), message, isAdminOnly };
    file.data.notices = [...file.data.notices.filter((other) => other.message !== message), notice].slice(-MAX_NOTICES);
    lastWrite = file.write().catch(console.error);
    emit({ type: 'notices' });
  }

  function onDamage(path: string, describe: (name: string) => string): void {
    const name = relative(dataDirectory, path);
    if (!name.startsWith('..')) addNotice(describe(name), ADMIN_FILES.includes(name));
  }
  damageEvents.on('damage', onDamage);

  const api: ApiPart<'notices'> = {
    'notices.list': async (_, caller) => file.data.notices.filter((notice) => isVisibleTo(caller, notice)),

    async 'notices.dismiss'({ ids }, caller) {
      const remaining = file.data.notices.filter((notice) => !ids.includes(notice.id) || !isVisibleTo(caller, notice));
      await saveProperty(file, 'notices', remaining);
      emit({ type: 'notices' });
    },
  };

  return {
    api,
    addNotice,
    async [Symbol.asyncDispose](): Promise<void> {
      damageEvents.off('damage', onDamage);
      await lastWrite;
    },
  };
}
