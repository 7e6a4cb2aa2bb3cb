import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, rename } from 'node:fs/promises';
import { z } from 'zod';
import type { AuditRecord } from '../../src-shared/projects.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { capitalised } from '../../src-shared/words.ts';
import { checkpointAudit } from '../store/audit-file.ts';
import { fileError, toUserError } from '../store/files.ts';
import type { Notes } from '../store/notes.ts';
import { checkRules } from './judge.ts';
import type { Services } from './services.ts';

/** What the workspace takes over from a file that anyone may have written, and must be able to read again. */
const Heading = z.object({
  siteUrl: z.url({ protocol: /^https?$/ }),
  startedAt: z.iso.datetime(),
  ending: z.object({
    kind: z.enum(['finished', 'blocked', 'time-budget', 'stopped', 'paused', 'safeguard', 'interrupted']),
  }),
});

async function withFile({ shelf }: Services, id: string, job: () => Promise<void>): Promise<void> {
  const release = await shelf.take(id);
  await job().finally(release);
}

/** The record and rules of the audit file at `path`, from its metadata alone. */
export function createAuditRecord(id: string, path: string, { origin, state, rules }: Notes) {
  const { siteUrl, startedAt, isSample } = origin;
  if (!Heading.safeParse({ siteUrl, startedAt, ending: state.ending }).success) {
    throw new UserError(`${path} is not a Sitewalk audit.`);
  }
  const record: AuditRecord = { id, siteUrl, startedAt, sample: isSample === true, state: state.ending, summary: null };
  return { record, rules: checkRules(rules) };
}

/** Files an audit that has arrived whole at `files.partial(id)` under its site's project. */
export async function adoptAudit(services: Services, id: string): Promise<void> {
  const { files, shelf, projects, judgements } = services;
  await rename(files.partial(id), files.audit(id));
  try {
    const { record, rules } = await shelf.read(id, async ({ path, notes, overview }) => {
      // Damage beyond the metadata must show before the audit is listed.
      await overview();
      return createAuditRecord(id, path, notes);
    });
    await projects.add({ ...record, sample: false }, rules);
  } catch (error) {
    await withFile(services, id, () => files.remove(id));
    // The name under which it was stored here would mean nothing to the user.
    const message = messageOf(error).replaceAll(`${files.audit(id)}.wal`, 'its .wal file');
    throw new UserError(capitalised(message.replaceAll(files.audit(id), 'this file')));
  }
  await judgements.bringUpToDate(id);
  await services.launcher.labelAudit(id);
}

export async function removeAudit(services: Services, id: string): Promise<void> {
  const { projects, runs, files, launcher } = services;
  projects.audit(id);
  await launcher.queue.withdraw(id);
  await runs.forget(id);
  await withFile(services, id, async () => {
    await files.remove(id);
    await projects.remove(id);
  });
}

export async function copyAuditIn(services: Services, path: string): Promise<string> {
  // The last batches of a killed crawl lie in a log beside its file, which a copy would lose.
  if (existsSync(`${path}.wal`)) await checkpointAudit(path);
  const id = randomUUID();
  await copyFile(path, services.files.partial(id)).catch(async (error: NodeJS.ErrnoException) => {
    await services.files.remove(id);
    throw toUserError(error) ? fileError('write', `a copy of ${path}`, error) : fileError('read', path, error);
  });
  await adoptAudit(services, id);
  return id;
}
